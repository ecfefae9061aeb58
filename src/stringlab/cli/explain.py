"""`stringlab explain`."""

import json
from pathlib import Path

import click

from ..explaining.explanation import Explanation
from ..explaining.explanation import explain as explain_file
from ..explaining.search.helpers import Helpers
from ..reports.explanation_json import explanation_data
from ..reports.explanation_text import explanation_text, trace_text, where_text
from ..running.process import child_processes, core_count
from .finding import learners_assignment, work_at, work_for
from .options import UserPath, assignment_option, confine_option, format_option, seed_option
from .terminal import paint, progress_bar, show


@click.command()
@click.argument("file", type=UserPath(), required=False)
@click.option("--problem", metavar="NAME", help="Explain this one, not the first that fails.")
@click.option("--call", metavar="CALL", help="Trace a call of your own, with literal arguments.")
@click.option("--reveal", is_flag=True, help="Show the change that makes every case pass.")
@assignment_option
@format_option
@confine_option
@seed_option
def explain(
    file: Path | None,
    problem: str | None,
    call: str | None,
    reveal: bool,
    assignment_file: Path | None,
    as_data: bool,
    confine: bool,
    seed: int | None,
) -> None:
    """Step through a failing call, and find the line at fault.

    Exits with 1 if it shows something to mend, 0 if not, and 2 if it could not run FILE.

    \b
    Examples:
      stringlab explain
      stringlab explain week3/hw3b.py --problem playPoker --reveal
      stringlab explain --call "playPoker('QD-JS', 1)"
    """
    if problem and call is not None:
        raise click.UsageError("give --problem or --call, not both")
    source = learners_assignment(file, assignment_file, seed)
    assignment, path = work_for(source, file, assignment_file)
    work = work_at(assignment, path)
    backend = child_processes(confine)
    is_trace_shown = False

    def show_trace(so_far: Explanation) -> None:
        nonlocal is_trace_shown
        if not as_data:
            show(trace_text(so_far, paint) + "\n")
            is_trace_shown = True

    with (
        Helpers(source, confine, core_count()) as helpers,
        progress_bar("Looking for the line at fault", after_seconds=0.5) as update,
    ):
        explanation = explain_file(
            assignment,
            work.name,
            work.files,
            backend,
            problem,
            call,
            on_traced=show_trace,
            on_progress=lambda share: update(round(100 * share), 100),
            helpers=helpers,
        )
    if as_data:
        show(json.dumps(explanation_data(explanation, reveal), indent=2))
    elif is_trace_shown:
        show(where_text(explanation, reveal, paint))
    else:
        show(explanation_text(explanation, reveal, paint))
    if explanation.failure or explanation.shown_outcome.error:
        raise click.exceptions.Exit(1)
