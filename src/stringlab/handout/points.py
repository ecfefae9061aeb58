"""The graded functions and what each is worth."""

from collections.abc import Mapping

POINTS = {
    "mastermindScore": 30.0,
    "playPoker": 30.0,
    "topLevelFunctionNames": 1.5,
    "funDecode1": 0.5,
    "funDecode2": 0.5,
    "funDecode3": 0.5,
}
STANDARD = ("mastermindScore", "playPoker")
BONUS = tuple(name for name in POINTS if name not in STANDARD)


def total(points: Mapping[str, float]) -> float:
    """The score: doing both standard problems earns no more than doing one."""
    return max(points[name] for name in STANDARD) + sum(points[name] for name in BONUS)


MAX_SCORE = total(POINTS)
