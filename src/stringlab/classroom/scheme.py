"""The part of an assignment that a class's results need."""

from typing import NamedTuple

from ..assignment.loaded import LoadedAssignment


class Scheme(NamedTuple):
    """An assignment's title, problems and points, stored so that results open without its file."""

    title: str
    file: str
    problems: list[str]
    max_score: float
    max_bonus: float
    max_style: float | None
    """The most that style can cost, or None if the assignment has no style guide."""
    hand_marked: tuple[tuple[str, float], ...] = ()
    """The name and the most points of each problem that a person marks."""

    @property
    def full_marks(self) -> float:
        """What a final grade is out of: `max_score`, and the problems that a person marks."""
        return round(self.max_score + sum(points for _, points in self.hand_marked), 6)

    @classmethod
    def of(cls, assignment: LoadedAssignment) -> "Scheme":
        """Return the scheme of an assignment."""
        style = assignment.rules.style
        return cls(
            title=assignment.title,
            file=assignment.file,
            problems=[problem.name for problem in assignment.problems],
            max_score=assignment.most_points(bonus=False),
            max_bonus=assignment.most_points(bonus=True),
            max_style=style.most if style else None,
            hand_marked=tuple((each.name, each.points) for each in assignment.hand_marked),
        )

    def is_same_homework(self, other: "Scheme") -> bool:
        """Tell whether both have one title and file name, whatever their problems and points."""
        return self.title == other.title and self.file == other.file
