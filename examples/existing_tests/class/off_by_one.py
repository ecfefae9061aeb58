def letter(score):
    if score < 80:
        return "C"
    elif score <= 90:
        return "B"
    return "A"


def average(scores):
    if len(scores) == 0:
        raise ValueError
    total = 0
    for score in scores:
        total += score
    return total / len(scores)
