"""Propose cases that catch the small edits which a problem's own cases miss."""

import ast
import copy
import doctest
import inspect
import re
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from random import Random
from typing import Any, NamedTuple

from ..assignment.answers import Cases, holds, simpler_inputs, size_of
from ..assignment.model import in_authors_folder
from ..core.cases import TESTS, Call, Case, Doctest, Input, Script, Way
from ..core.observing import Raised
from ..core.shrinking import shrunk
from ..core.values import NotPlainError, leaves
from ..core.variations import Variations
from ..explaining.edits import edited
from ..grading.examiner import Examiner
from ..grading.grader import callable_program
from ..grading.submission import Submission
from ..running.outcome import CallError, Outcome
from ..running.runner import Program
from ..source.nodes import names_in
from .mutation import MissedEdit

_DRAWS = 600
_MOST_SEEDS = 60
_MOST_PROPOSALS = 5
_LONGEST_CASE = 400
_LONGEST_ANSWER = 10_000
_MODEL_STEPS = 20_000
_MUTANT_STEPS = 200_000
_MOST_HANGS = 20
"""After this many in one run, the rest of its cases are passed over."""
_SHRINKING_ROUNDS = 25
_SHRINKING_TRIES = 100
_SECONDS = 20
"""For one problem. Only a slow model, or a great many missed edits, should come near this."""


class Proposal(NamedTuple):
    """A case to add."""

    code: str
    """As an author writes it."""
    catches: list[MissedEdit]
    needs_a_test: bool = False
    """If so it is plain Python, as a model that is a whole file can be given no calls."""


class _Candidate(NamedTuple):
    case: Case
    answer: Any


def propose_cases(
    examiner: Examiner, model: Submission, missed: list[MissedEdit]
) -> list[Proposal]:
    """Return a few small cases, each of which catches edits that no earlier one does."""
    return _Search(examiner, model).proposals(missed) if missed else []


class _Search:
    """Looks for one problem's new cases. The model and its mutants run only in the runner."""

    def __init__(self, examiner: Examiner, model: Submission) -> None:
        self._examiner = examiner
        self._assignment = examiner.assignment
        self._problem = examiner.problem
        self._submission = model
        self._deadline = time.monotonic() + _SECONDS
        self._model = callable_program(model, self._assignment)
        self._target = examiner.target._replace(longest_expected=_LONGEST_ANSWER)
        self._mutants: dict[MissedEdit, Program] = {}
        inputs = [case for case in examiner.cases.calls if isinstance(case, Input)]
        inputs = [case for case in inputs if case.input.strip() != "0"]  # 0 fits either count.
        self._counts = set.intersection(*map(_counts_in, inputs)) if inputs else set()
        """Where every input of the author's says how much follows, new ones must say so too."""
        self._known_errors = set()
        """The exceptions that the author's own cases expect. Any other is taken for an accident."""
        for case, answer in zip(examiner.cases.calls, examiner.cases.answers, strict=True):
            if not case.is_bare(self._problem.effects):
                self._known_errors.update(_errors_in(answer))

    def proposals(self, missed: list[MissedEdit]) -> list[Proposal]:
        """Draw candidates, and choose among them until no more of the edits can be caught."""
        seeds = self._seeds()
        candidates = self._answered(self._drawn(seeds))
        caught_by: dict[int, list[MissedEdit]] = {}
        for edit in missed:
            for index in self._catching(edit, candidates):
                caught_by.setdefault(index, []).append(edit)
        # Where no case has a negative number, the statement may well allow none.
        avoids_negatives = not self._problem.valid and not any(map(_has_negative, seeds))
        left = set(missed)

        def rank(index: int) -> tuple[bool, int, int]:
            is_doubtful = avoids_negatives and _has_negative(candidates[index].case)
            return is_doubtful, -len(left.intersection(caught_by[index])), index

        proposals: list[Proposal] = []
        while len(proposals) < _MOST_PROPOSALS:
            useful = [index for index, edits in caught_by.items() if left.intersection(edits)]
            if not useful:
                break
            best = min(useful, key=rank)
            edits = [edit for edit in caught_by.pop(best) if edit in left]
            # It was run after other cases, and must do as well alone.
            alone = self._answered([candidates[best].case])
            edits = [edit for edit in edits if self._catching(edit, alone)]
            if edits:
                proposals.append(self._proposal(self._shrunk(alone[0].case, edits), edits))
                left.difference_update(edits)
        return proposals

    def _proposal(self, case: Case, edits: list[MissedEdit]) -> Proposal:
        if not self._problem.is_whole_file or case.way is Way.PROGRAM:
            return Proposal(case.written(), edits)
        code = case.shown(self._problem.name, self._assignment.file).replace("\n", "; ")
        return Proposal(code, edits, needs_a_test=True)

    def _seeds(self) -> list[Case]:
        """Return the cases to vary. Hidden ones are left out, as a proposal may be published."""
        cases = self._examiner.cases
        seeds = [case for case in cases.calls if case.way not in TESTS]
        if self._problem.is_whole_file and (seeds or not self._problem.is_one_definition):
            seeds = [case for case in seeds if case.way is Way.PROGRAM]
        else:
            module = self._assignment.file_of(self._problem).removesuffix(".py").replace("/", ".")
            found = cases_in_tests(cases, self._problem.name, module)
            if inspect.isclass(self._problem.model):
                found = [case for case in found if isinstance(case, Script)]
            seeds += self._without_failing_steps(found[:_MOST_SEEDS])
        seeds = list(filter(_is_short, seeds))
        return seeds[:: len(seeds) // _MOST_SEEDS + 1]

    def _without_failing_steps(self, cases: list[Case]) -> list[Case]:
        """Drop the steps of scripts that need something which only their test file has."""
        kept = []
        for index, outcome in self._outcomes(self._model, cases, _MODEL_STEPS).items():
            case = cases[index]
            if isinstance(case, Script) and type(outcome) is list:
                pairs = zip(case.statements, outcome, strict=True)
                steps = [code for code, seen in pairs if "raised" not in seen]
                case = case.with_fields(steps=steps)
                if self._problem.name not in case.code:
                    continue
            kept.append(case)
        return kept

    def _drawn(self, seeds: list[Case]) -> list[Case]:
        """Return new cases that the problem allows, smallest first."""
        problem = self._problem
        constants = []
        parts = self._examiner.parts_run(self._submission.outline)
        for part in sorted(parts, key=lambda part: part.first_line):
            values = [node.value for node in part.all(ast.Constant)]
            constants += [each for each in values if len(str(each)) < 20]  # Not docstrings.
        variations = Variations(seeds, constants, Random(self._assignment.seed))
        drawn: list[Case | None] = [variations.varied() for _ in range(_DRAWS if seeds else 0)]
        takes_calls = any(isinstance(case, Call) for case in seeds) or not seeds
        if takes_calls and inspect.isfunction(inspect.unwrap(problem.model)):
            drawn += [variations.from_hints(problem.model) for _ in range(_DRAWS // 3)]
        distinct = {case.key: case for case in drawn if case is not None}
        cases = list(filter(_is_short, distinct.values()))
        if problem.valid:
            with in_authors_folder(self._assignment.folder):
                cases = [case for case in cases if holds(problem.valid, case)]
        return sorted(cases, key=size_of)

    def _answered(self, cases: list[Case]) -> list[_Candidate]:
        """Keep the cases that the model answers soon, with no accident, and twice alike."""
        first = self._outcomes(self._model, cases, _MODEL_STEPS)
        candidates = [_Candidate(cases[index], answer) for index, answer in first.items()]
        candidates = [each for each in candidates if self._is_sound(each)]
        backwards = candidates[::-1]
        again = self._outcomes(self._model, [each.case for each in backwards], _MODEL_STEPS)
        steady = [
            backwards[i] for i in again if not self._examiner.judge(*backwards[i], again[i]).failed
        ]
        return steady[::-1]

    def _is_sound(self, candidate: _Candidate) -> bool:
        case, answer = candidate
        if isinstance(answer, CallError):
            return False
        if case.is_bare(self._problem.effects):
            return True
        if isinstance(case, Input):
            if not self._problem.valid and not self._counts <= _counts_in(case):
                return False
            # A learner may rightly read input that the model leaves.
            typed = [text for who, text in answer[0]["dialogue"] if who == "typed"]
            if 0 < len(typed) < len(case.input.splitlines()):
                return False
        return bool(answer) and self._known_errors.issuperset(_errors_in(answer))

    def _catching(self, edit: MissedEdit, candidates: Sequence[_Candidate]) -> list[int]:
        """List the indexes of the candidates on which an edited model is wrong."""
        if edit not in self._mutants:
            text = edited(self._submission.text, (edit.edit,))
            self._mutants[edit] = callable_program(self._submission.edited(text), self._assignment)
        cases = [candidate.case for candidate in candidates]
        indexes = []
        for index, outcome in self._outcomes(self._mutants[edit], cases, _MUTANT_STEPS).items():
            result = self._examiner.judge(*candidates[index], outcome)
            may_be_slow = result.is_fatal and outcome.hang_kind != "endless"
            if result.failed and not may_be_slow:
                indexes.append(index)
        return indexes

    def _shrunk(self, case: Case, edits: list[MissedEdit]) -> Case:
        """Return the simplest case found that still catches all of these edits."""
        problem = self._problem
        if not (problem.valid or problem.smaller):  # Then the author judges what comes of it.
            problem = problem.replace(valid=lambda *args, **kwargs: True)

        def one_batch(best: Case) -> list[list[Case]]:
            with in_authors_folder(self._assignment.folder):
                return [list(islice(simpler_inputs(problem, best), _SHRINKING_TRIES))]

        def first_to_catch_all(batch: list[Case]) -> Case | None:
            candidates = self._answered(batch)
            for edit in edits:
                candidates = [candidates[index] for index in self._catching(edit, candidates)]
            alone = self._answered([each.case for each in candidates[:1]])
            return alone[0].case if all(self._catching(edit, alone) for edit in edits) else None

        return shrunk(case, one_batch, first_to_catch_all, _SHRINKING_ROUNDS)

    def _outcomes(self, program: Program, cases: list[Case], steps: int) -> dict[int, Outcome]:
        """Run cases on a fresh top level, and go on past those that hang, while there is time."""
        self._examiner.runner.use(program)
        outcomes: dict[int, Outcome] = {}
        start = 0
        for _ in range(_MOST_HANGS):
            if start >= len(cases) or time.monotonic() > self._deadline:
                break
            by_index = self._examiner.runner.run(self._target, cases[start:], steps).by_index
            outcomes |= {start + index: outcome for index, outcome in by_index.items()}
            start = max(outcomes) + 1
        return outcomes


def _is_short(case: Case) -> bool:
    return len(case.written()) <= _LONGEST_CASE


def _errors_in(observation: Iterable[dict[str, Any]]) -> list[str]:
    """List the exceptions of an observation, and any exit status but 0."""
    errors = []
    for seen in observation:
        if "raised" in seen:
            errors.append(Raised(*seen["raised"]).types[0])
        elif seen.get("exit status"):
            errors.append(f"exit status {seen['exit status']}")
    return errors


def _counts_in(case: Input) -> set[str]:
    """Say what the number that starts a program's input may be a count of: lines, or words."""
    first, *others = [line.split() for line in case.input.splitlines()] or [[]]
    if not first or not others:
        return set()
    counts = {"lines": len(others), "words": len(others[0])}
    return {what for what, count in counts.items() if first[0] == str(count)}


def _has_negative(case: Case) -> bool:
    if not isinstance(case, Call):
        return bool(re.search(r"-\d", str(case.arguments)))
    return any(type(value) in (int, float) and value < 0 for value in leaves(case.values))


# Read calls and scripts out of existing tests, as a start for drawing new cases.


def cases_in_tests(cases: Cases, function: str, module: str) -> list[Case]:
    """Return the literal calls of a function in a problem's tests and doctests.

    Where there are none, as for a class, each test that names it gives a script of its simple
    statements. `module` is the name under which tests import the learner's file.
    """
    bodies = [[_Unqualified(module).visit(each) for each in body] for body in _test_bodies(cases)]
    calls = [call for body in bodies for call in _literal_calls(body, function)]
    if calls and not any(_is_used_as_object(body, function) for body in bodies):
        return calls
    scripts = []
    for body in bodies:
        steps = [ast.unparse(step) for statement in body for step in _steps(statement)]
        if re.search(rf"\b{function}\b", "\n".join(steps)):
            scripts.append(Script(*steps))
    return [*calls, *scripts]


class _Unqualified(ast.NodeTransformer):
    """Turns `leap.f` into `f`, and `self.stack` into `stack`, as a script would have them."""

    def __init__(self, module: str) -> None:
        self._owners = module, "self"

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        """Drop the owner's name, if it is one of the two."""
        if isinstance(node.value, ast.Name) and node.value.id in self._owners:
            return ast.copy_location(ast.Name(node.attr, node.ctx), node)
        return self.generic_visit(node)


def _test_bodies(cases: Cases) -> Iterator[list[ast.stmt]]:
    """Yield the statements of each doctest, and of each function in the files of the tests."""
    for case in cases.calls:
        if isinstance(case, Doctest):
            with suppress(SyntaxError, ValueError):
                examples = doctest.DocTestParser().get_examples(case.text)
                yield ast.parse("".join(example.source for example in examples)).body
    for file, text in cases.test_sources.items():
        for owner in ast.walk(ast.parse(text if file.endswith(".py") else "")):
            if not isinstance(owner, ast.Module | ast.ClassDef):
                continue
            functions = [each for each in owner.body if isinstance(each, ast.FunctionDef)]
            set_up = [line for each in functions if each.name == "setUp" for line in each.body]
            for function in functions:
                for body in _bodies_with_values(function):
                    yield [*set_up, *body]
            if isinstance(owner, ast.Module):
                yield [each for each in owner.body if isinstance(each, ast.Assert)]


def _bodies_with_values(function: ast.FunctionDef) -> Iterator[list[ast.stmt]]:
    """Yield a test's body once for each row of its `parametrize`, or else as it is."""
    for decorator in function.decorator_list:
        match decorator:
            case ast.Call(
                ast.Attribute(attr="parametrize") | ast.Name("parametrize"),
                [names, ast.List(rows) | ast.Tuple(rows)],
            ):
                words = re.findall(r"\w+", ast.unparse(names))
                for row in rows:
                    values = getattr(row, "elts", []) if len(words) > 1 else [row]
                    filling = _Filled(dict(zip(words, values, strict=False)))
                    yield [filling.visit(each) for each in copy.deepcopy(function.body)]
                return
    yield function.body


class _Filled(ast.NodeTransformer):
    """Puts values in the place of a test's parameters."""

    def __init__(self, values: dict[str, ast.expr]) -> None:
        self._values = values

    def visit_Name(self, node: ast.Name) -> ast.AST:
        """Return the value of a parameter that is read."""
        return self._values.get(node.id, node) if isinstance(node.ctx, ast.Load) else node


def _literal_calls(body: list[ast.stmt], function: str) -> Iterator[Case]:
    for node in ast.walk(ast.Module(body, [])):
        if isinstance(node, ast.Call) and _is_call_of(node, function):
            if any(each.arg is None for each in node.keywords):  # As in f(**options).
                continue
            with suppress(ValueError, TypeError, NotPlainError):
                args = [ast.literal_eval(arg) for arg in node.args]
                kwargs = {each.arg or "": ast.literal_eval(each.value) for each in node.keywords}
                yield Call(*args, **kwargs).copy()


def _is_call_of(node: ast.AST, function: str) -> bool:
    return isinstance(node, ast.Call) and getattr(node.func, "id", "") == function


def _is_used_as_object(body: list[ast.stmt], function: str) -> bool:
    """Tell whether a test keeps what the function returns, or goes on to call a method of it."""
    for node in ast.walk(ast.Module(body, [])):
        if isinstance(node, ast.Assign | ast.Attribute) and _is_call_of(node.value, function):
            return True
    return False


def _steps(statement: ast.stmt) -> list[ast.AST]:
    """Return what a test's statement does, without its assertion."""
    match statement:
        case ast.Assert(ast.Compare(left, _, others)):
            checked = [left, *others]
        case ast.Assert(ast.UnaryOp(ast.Not(), test) | test):
            checked = [test]
        case ast.Expr(ast.Call(ast.Name(name), args)) if name.startswith("assert"):
            checked = [] if name.startswith("assertRaises") else args[:2]
        case ast.Expr(value):
            checked = [value]
        case ast.Assign() | ast.AugAssign():
            return [statement]
        case _:
            return []
    return [each for each in checked if names_in(each)]
