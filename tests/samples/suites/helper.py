from pathlib import Path

TOTALS = [([], 0), ([1], 1), ([1, 2], 3)]


def defines(file, name):
    return f"def {name}(" in Path(file).read_text("utf-8")
