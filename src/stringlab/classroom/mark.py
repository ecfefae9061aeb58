"""What the instructor adds to one learner's automatic score."""

from typing import NamedTuple


class Mark(NamedTuple):
    """One learner's marks. None means that no mark was given, which is not a mark of 0."""

    style: float | None = None
    late_points: float | None = None
    late_percent: float | None = None
    override: float | None = None
    comment: str = ""
    appeal: float | None = None
    """Points that are added, after the deductions. The comment says what they are for."""
    by_hand: tuple[tuple[str, float], ...] = ()
    """The name and the points of each problem that a person has marked."""

    @property
    def has_late_penalty(self) -> bool:
        """Whether the instructor has decided on lateness, even if that it costs nothing."""
        return self.late_points is not None or self.late_percent is not None

    @property
    def has_points(self) -> bool:
        """Whether there is any mark but a comment."""
        return self._replace(comment="") != Mark()

    @property
    def hand_points(self) -> float:
        """The points of all the problems that a person has marked."""
        return sum(points for _, points in self.by_hand)

    def late_penalty(self, score: float) -> float:
        """Return the points that lateness takes off this automatic score and the hand's points."""
        earned = score + self.hand_points
        return round((self.late_points or 0) + earned * (self.late_percent or 0) / 100, 2)

    def adjusted(self, score: float) -> float:
        """Return what an automatic score comes to with all these marks but the override."""
        deductions = (self.style or 0) + self.late_penalty(score)
        left = max(0.0, score + self.hand_points - deductions)
        return round(left + (self.appeal or 0), 6)
