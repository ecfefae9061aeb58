"""`stringlab show`."""

from pathlib import Path

import click

from .._support.text import printable
from ..assignment.statement import problem_statement, rules_statement, statement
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
    if problem:
        text = problem_statement(assignment[problem], assignment)
        text += "\n\n" + rules_statement(assignment)
    else:
        text = statement(assignment)
    click.echo(printable(text.rstrip(), keep="\n\t"))
