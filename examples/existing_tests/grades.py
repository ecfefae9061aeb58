def letter(score):
    """Return "A" from 90, "B" from 80, and "C" below that."""
    if score >= 90:
        return "A"
    return "B" if score >= 80 else "C"


def average(scores):
    """Return the mean. Raise ValueError if there are no scores."""
    if not scores:
        raise ValueError("no scores")
    return sum(scores) / len(scores)
