"""Run the cases of several problems side by side, each on a fresh top level."""

import threading
from collections.abc import Sequence
from contextlib import suppress

from ..running.runner import Runner
from .trials import Examiner, Run


def run_side_by_side(examiners: Sequence[Examiner], runners: Sequence[Runner]) -> list[Run]:
    """Each examiner's run on all its cases. Which runner made it has no bearing on the result."""
    waiting = list(enumerate(examiners))
    runs: dict[int, Run] = {}
    errors: list[Exception] = []

    def work(runner: Runner) -> None:
        while waiting and not errors:
            with suppress(IndexError):  # Another lane has just taken the last.
                index, examiner = waiting.pop(0)
                try:
                    runner.forget()
                    runs[index] = examiner.on(runner).run_cases()
                except Exception as error:
                    errors.append(error)

    helpers = [threading.Thread(target=work, args=[r]) for r in runners[1 : len(examiners)]]
    try:
        for thread in helpers:
            thread.start()
        work(runners[0])
        for thread in helpers:
            while thread.is_alive():
                thread.join(0.1)  # On Windows, Ctrl-C does not end a wait.
    except BaseException:
        for runner in runners:
            runner.give_up()
        for thread in filter(threading.Thread.is_alive, helpers):
            thread.join()
        raise
    if errors:
        raise errors[0]
    return [runs[index] for index in range(len(examiners))]
