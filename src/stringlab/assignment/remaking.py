"""Make an assignment's cases again in a fresh Python, out of the user's sight."""

import marshal
import os
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import Any

from .._support.case import TEST_KINDS, Case, kind_of
from .._support.errors import InputError
from .._support.plain import copied
from .._support.scratch import scratch_folder
from . import loading
from .assignment import Assignment
from .cases import Cases, dump_cases, load_cases
from .folder import in_authors_folder
from .loading import Source
from .model import Model

LaterAnswers = dict[str, list[tuple[int, Any]]]
"""For each problem, the index of a case and what the model gave for it, call by call."""
_CLOCK_STEP_SECONDS = 401 * 86_400 + 3_723
"""Changes every field of a date and time, so that no use of the clock is missed by luck."""
_SECONDS = 5 * loading.MAKING_SECONDS
"""More than the first making had, as several run at once."""
_MOST_REPEATED_CALLS = 200
# The path is set first, so that a learner's string.py in this folder is not imported.
# os._exit skips the author's atexit handlers.
_BOOTSTRAP = f"""\
import marshal, os, sys
sys.path[:], request = marshal.load(sys.stdin.buffer)
from {__name__} import serve
serve(**request)
os._exit(0)
"""


class RemakingError(InputError):
    """An assignment that loaded once did not load again."""


def cases_made_afresh(source: Source, hash_seed: int, clock_steps: int) -> dict[str, Cases]:
    """Make the cases with this order of sets, and with `time.time` moved on by some steps."""
    return load_cases(_ask(source, hash_seed, clock_steps, None))


def answers_in_another_order(source: Source, cases: dict[str, Cases]) -> LaterAnswers:
    """Put the cases to fresh models from last to first, and then some of them a second time."""
    answers: LaterAnswers = marshal.loads(_ask(source, 0, 0, dump_cases(cases)))
    return answers


def _ask(source: Source, hash_seed: int, clock_steps: int, cases: bytes | None) -> bytes:
    """Run `serve` in a fresh Python, and return its reply."""
    with scratch_folder() as folder:
        reply_file = Path(folder, "reply")  # Not stdout, which the author's code may write to.
        request = {
            "source": tuple(source),
            "clock_steps": clock_steps,
            "cases": cases,
            "reply_file": str(reply_file),
        }
        try:
            process = subprocess.run(
                [sys.executable, "-c", _BOOTSTRAP],
                input=marshal.dumps(([str(entry) for entry in sys.path], request)),
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=os.environ | {"PYTHONHASHSEED": str(hash_seed)},
                timeout=_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise RemakingError(f"it was still running after {_SECONDS:g} seconds") from None
        if process.returncode or not reply_file.exists():
            raise RemakingError(f"Python stopped early, with status {process.returncode}")
        reply: bytes | str = marshal.loads(reply_file.read_bytes())
    if isinstance(reply, str):
        raise RemakingError(reply)
    return reply


def serve(source: tuple[Any, ...], clock_steps: int, cases: bytes | None, reply_file: str) -> None:
    """Answer a request, in the fresh Python. The reply is bytes, or the text of an error."""
    loading.MAKING_SECONDS = _SECONDS
    true_time = time.time
    time.time = lambda: true_time() + clock_steps * _CLOCK_STEP_SECONDS
    reply: bytes | str
    try:
        if cases is None:
            reply = dump_cases(Source(*source).load().cases)
        else:
            reply = marshal.dumps(_later_answers(Source(*source).load(load_cases(cases))))
    except InputError as error:
        reply = str(error)
    Path(reply_file).write_bytes(marshal.dumps(reply))


def _later_answers(assignment: Assignment) -> LaterAnswers:
    answers: LaterAnswers = {}
    with in_authors_folder(assignment.folder):
        for key, problem in assignment.problems_with_cases().items():
            with assignment.model_of(problem) as model:
                calls = assignment.cases[key].calls if problem.check_order else []
                answers[key] = _answers_backwards(model, calls)
    return answers


def _answers_backwards(model: Model, calls: list[Case]) -> list[tuple[int, Any]]:
    answers = []
    indexes = range(len(calls))
    repeated = indexes[:: len(calls) // _MOST_REPEATED_CALLS + 1]
    for index in *reversed(indexes), *repeated:
        # An error does not show that an answer is wrong: a sound cache can overflow the stack
        # when it meets its largest case first.
        with suppress(Exception):
            if kind_of(calls[index]) not in TEST_KINDS:
                answers.append((index, copied(model.answer(calls[index]))))
    return answers
