def letter(score):
    if score < 80:
        return "C"
    elif score < 90:
        return "B"
    return "A"
