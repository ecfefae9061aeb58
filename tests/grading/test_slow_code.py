"""The one rule for slow code, and that an endless loop is never taken for it."""

import re

import pytest

from stringlab.assignment import Group, Problem
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.grading.report import Cause
from stringlab.running.backend import Limits
from tests.grading.helpers import mentions
from tests.helpers import graded

SMALL = Limits(call_steps=200_000, problem_steps=600_000, call_seconds=5)
HUGE = 10**9 + 7


def result_of(body, numbers=(*range(20), HUGE), **options):
    """Grade a function that should return its argument."""
    cases = [(n,) for n in numbers]
    problem = Problem(lambda n: n, 10, name="f", examples=[(8,)], cases=cases, **options)
    source = "def f(n):\n" + "".join(f"    {line}\n" for line in body.split("|"))
    report = graded(source, assignment=LoadedAssignment("Sample", "a.py", [problem]), limits=SMALL)
    return report.problems["f"], report.notes


COUNTING = "return sum(1 for _ in range(n))"
SLOW = [
    COUNTING,
    "i = 0|while i < n: i += 1|return i",
    "i = 0|while True:|    if i == n: return i|    i += 1",
    "i, found = -1, False|while not found:|    i += 1|    if i == n: found = True|return i",
    "i = hits = 0|while hits < 1:|    if i * i == n * n: hits += 1|    i += 1|return i - 1",
    "def g(k): return k if k < 2 else g(k // 2) + g(k - k // 2)|return g(n)",
    "import itertools|for i in itertools.count():|    if i == n: return i",
]


@pytest.mark.parametrize("body", SLOW)
@pytest.mark.parametrize("numbers", [(0, 1, HUGE), (*(4**k for k in range(15)), HUGE)])
def test_slow_code_passes_with_a_note_however_the_cases_are_spaced(body, numbers):
    result, [note] = result_of(body, numbers)
    assert (result.points, result.cases + result.not_run) == (10, len(numbers) + 1)
    assert result.not_run > 0
    assert note.cause is Cause.SLOW
    # It counts them, names the first, and then the loop or the function that took the steps.
    [call] = re.findall(r"f\(\d+\)", note)
    assert any(mentions(note, result.not_run, call, busiest) for busiest in (2, 3, "g"))


@pytest.mark.parametrize(
    "loop",
    [
        "while True: pass",
        "i = 0|while True: i += 1",
        "i = count = 0|while i < n: count += 1",
        "i = 0|while i < n: i -= 1",
        "i = 7|while i != 0: i -= 2",
        "i = 0|while i < n: i = (i + 1) % 100",
        "i = 0|while i < n:|    for j in range(5): print(j)",
        "i, s = 0, ''|while i < n: s += 'a long line of text, once in each round'",
        "items = [1]|while items: items.append(items.pop())",
        "import time|while True: time.sleep(0.01)",
    ],
)
def test_an_endless_loop_fails_even_on_a_case_that_need_not_finish(loop):
    result, _ = result_of(f"if n < 99: return n|{loop}")
    assert (result.points, result.failure.args) == (0, (HUGE,))


def test_a_loop_that_shows_no_progress_fails_on_a_case_as_small_as_an_example():
    result, _ = result_of("i = 0|while n == 3 and i % 2 != 1: i += 2|return n")
    assert (result.points, result.failure.args) == (0, (3,))


def test_a_groups_cases_must_finish():
    groups = [Group("huge", 6, [(HUGE,)]), Group("small", 3, [(2,), (3,)])]
    result, _ = result_of(COUNTING, groups=groups)
    assert (result.points, result.groups) == (3, {"huge": False, "small": True})
    assert result.failure.cause is Cause.TOO_SLOW


def test_a_groups_cases_run_after_a_slow_function_has_used_its_steps():
    body = f"if n > 10**6: return 'too big'|{COUNTING}"
    result, _ = result_of(body, range(3000), groups=[Group("huge", 6, [(HUGE,)])])
    assert (result.points, result.failure.args) == (0, (HUGE,))


def test_a_slow_function_still_meets_the_largest_case():
    result, _ = result_of(f"if n > 10**6: return 0|{COUNTING}", (*range(3000), HUGE))
    assert result.failure.args == (HUGE,)


def test_the_author_can_demand_speed_or_give_more_steps():
    numbers = (1, 2, 2_000_000)
    assert result_of(COUNTING, numbers)[0].points == 10
    assert result_of(COUNTING, numbers, allow_slow=False)[0].points == 0
    result, notes = result_of(COUNTING, numbers, allow_slow=False, steps=3_000_000)
    assert (result.points, result.not_run, notes) == (10, 0, ())


@pytest.mark.parametrize(("total", "count"), [(10, 3), (100, 7), (20, 3)])
def test_fractions_of_points_add_up_to_full_marks(total, count):
    names = [f"f{number}" for number in range(count)]
    problems = [Problem(lambda n: n, total / count, name=name, examples=[(1,)]) for name in names]
    source = "".join(f"def {name}(n): return n\n" for name in names)
    report = graded(source, assignment=LoadedAssignment("Sample", "a.py", problems))
    assert (report.score, report.max_score, report.ok) == (total, total, True)
    assert not any(result.is_forfeit for result in report.problems.values())


def test_a_group_that_fails_only_on_cases_that_it_did_not_name_says_so():
    groups = [Group("small", 2, [(1,)]), Group("large", 8, [(HUGE,)])]
    unnamed, _ = result_of("return n + (n == 3)", groups=groups)
    named, _ = result_of("return n + (n > 99)", groups=groups)
    assert unnamed.groups == named.groups == {"small": True, "large": False}
    assert mentions(unnamed.failure.hint, "'large'")
    assert not mentions(named.failure.hint, "'large'")
