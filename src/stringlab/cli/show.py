"""`stringlab show`."""

from pathlib import Path

import click

from ..assignment.statement import (
    hand_marked_statement,
    problem_statement,
    rules_statement,
    statement,
)
from ..core.text import printable
from .finding import learners_assignment
from .options import assignment_option


@click.command()
@click.argument("problem", required=False)
@assignment_option
def show(problem: str | None, assignment_file: Path | None) -> None:
    """Print the homework, or one PROBLEM with the rules, as Markdown.

    \b
    Examples:
      stringlab show
      stringlab show playPoker
    """
    assignment = learners_assignment(None, assignment_file).load()
    by_hand = {each.name: each for each in assignment.hand_marked}
    if problem and problem in by_hand:
        text = hand_marked_statement(by_hand[problem])
    elif problem:
        text = problem_statement(assignment[problem], assignment)
        text += "\n\n" + rules_statement(assignment)
    else:
        text = statement(assignment)
    click.echo(printable(text.rstrip(), keep="\n\t"))
