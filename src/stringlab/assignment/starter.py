"""Write the file that a learner starts from: stubs, and tests that run under plain Python."""

import inspect
import re
import textwrap
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any

from ..core.cases import Way
from ..core.values import leaves, literal
from ..source.layout import WIDTH, wrapped
from ..source.outline import outline_of
from ..source.reading import decode_leniently
from ..source.stubs import PLACEHOLDER, stub_of_definition
from .answers import Cases
from .comparing import any_order, equal
from .loaded import LoadedAssignment
from .model import WholeFile, namespace_of
from .problem import Problem
from .signatures import UNWRITABLE, defaults_of, methods_of, parameter_list

# Every name starts with test, since one of the learner's own above it would be replaced.
_TEST_HELPERS = f"""\
def testExamples(name, *examples, exact=True):
    function = testExamples.__globals__.get(name)
    if not function:
        print(f'{{name}} is not in this file, so it is not tested.')
        return
    for args, expected in examples:
        call = name + '(' + ', '.join(repr(arg) for arg in args) + ')'
        got = function(*args)
        words = (f'  {{call}}\\n  should return {{expected!r}}\\n'
                 f'  and returned  {{got!r}}')
        if got == {PLACEHOLDER} and expected != {PLACEHOLDER}:
            print(f'{{name}} is not started: it still returns {PLACEHOLDER}.')
            return
        if got != expected and exact:
            raise SystemExit(f'{{name}} fails this example:\\n{{words}}')
        if got != expected:
            print(f'{{name}} may be right all the same; compare:\\n{{words}}')
    print(f'{{name}} gets through its examples.')"""
# This keeps to what courses seldom ban: it has no recursion, and names no type outside a string.
_TYPE_TEST = """\
def testTypes(call, got, expected, alsoFine):
    # Python says that 6.0 == 6 and True == 1, but the grader tells them apart.
    pairs = [(got, expected)]
    for one, other in pairs:
        found, wanted = one.__class__.__name__, other.__class__.__name__
        if wanted in ('list', 'tuple'):
            pairs += [(one[i], other[i]) for i in range(len(other))]
        if wanted in ('set', 'frozenset', 'dict'):
            pairs += [(a, b) for a in one for b in other if a == b]
        if wanted == 'dict':
            pairs += [(one[key], other[key]) for key in other]
        isNumber = wanted in ('bool', 'int', 'float')
        if isNumber and found != wanted and (found, wanted) not in alsoFine:
            raise SystemExit(f'{call} fails: it gives the {found} {one!r} '
                             f'in place of the {wanted} {other!r}.')"""
_TYPED_TEST_HELPERS = (
    _TEST_HELPERS.replace("exact=True", "exact=True, alsoFine=None").replace(
        "        if got != expected and exact:\n",
        "        if got == expected and alsoFine:\n"
        "            testTypes(call, got, expected, alsoFine)\n"
        "        if got != expected and exact:\n",
    )
    + f"\n\n\n{_TYPE_TEST}"
)
"""Only for an assignment whose answers hold numbers."""
_CLOSING = """\
def main():
    testAll()


if __name__ == '__main__':
    main()"""


def starter(assignment: LoadedAssignment) -> str:
    """Return the text of the main starter file."""
    return decode_leniently(starter_files(assignment)[assignment.file], assignment.file)[0]


def starter_files(assignment: LoadedAssignment) -> dict[str, bytes]:
    """Return each file that learners start from: the author's, or one made from the problems."""
    own = assignment.starter
    assert not isinstance(own, Path)
    if isinstance(own, str):
        own = {assignment.file: own.encode()} if own else {}
    files = {}
    for file in assignment.wanted_files:
        if file in own:
            files[file] = own[file]
        elif file.endswith(".py"):
            files[file] = _made_starter(assignment, file).encode()
    return files


def starter_work(assignment: LoadedAssignment) -> bytes | dict[str, bytes]:
    """Return the starter as a learner would hand it in: the one file, or each by its path."""
    files = starter_files(assignment)
    return files if len(assignment.wanted_files) > 1 else files[assignment.file]


def _made_starter(assignment: LoadedAssignment, file: str) -> str:
    problems = [each for each in assignment.problems if assignment.file_of(each) == file]
    if not problems:
        return ""
    blocks = [header(assignment, file) + "\n\n" + _rules_comment(assignment)]
    if imports := _imports(problems):
        blocks[0] += "\n\n" + imports
    taken = {problem.name for problem in assignment.problems}
    for problem in problems:
        taken.update(re.findall(r"(?:def|class) (\w+)", problem.starter))
    written: set[str] = set()
    last_title = ""
    for problem in problems:
        title = _section_title(problem, assignment)
        if title != last_title:
            blocks.append(banner(title))
            last_title = title
        if problem.starter:
            blocks.append(problem.starter.strip())
        stubs = stubs_of(problem, assignment.cases[problem.name], taken)
        blocks += [stub for name, stub in stubs.items() if name not in written]
        written.update(stubs)
    # Running the file must run the learner's program, so then it can hold no tests.
    if any(Way.PROGRAM in assignment.cases[each.name].ways for each in problems):
        return joined([*blocks, main_guard("main")])
    tests = {}
    helpers = _TEST_HELPERS
    for problem in problems:
        cases = assignment.cases[problem.name]
        if indexes := simple_calls(problem, cases, cases.examples or [0][: len(cases.calls)]):
            tests[name_of_test(problem)] = _test(problem, cases, indexes)
            if types_matter(problem, cases):
                helpers = _TYPED_TEST_HELPERS
    if not tests:
        return joined(blocks)
    return with_tests(blocks, tests, helpers, "A check of this file tries many more cases.")


def simple_calls(problem: Problem, cases: Cases, indexes: list[int]) -> list[int]:
    """Keep the cases that plain Python can test with ==: calls without keywords or effects."""
    if problem.effects:
        return []
    return [index for index in indexes if type(cases.calls[index].data) is tuple]


def main_guard(function: str) -> str:
    """Return the lines that call a function when the file is run as a program."""
    return f"if __name__ == '__main__':\n    {function}()"


def joined(blocks: list[str]) -> str:
    """Return a whole file of these blocks of code."""
    return "\n\n\n".join(block for block in blocks if block) + "\n"


def types_matter(problem: Problem, cases: Cases) -> bool:
    """Tell whether the grader refuses some numbers that == takes, such as 6.0 for 6."""
    if problem.compare not in (None, any_order):
        return False
    return any(type(leaf) in (bool, int, float) for leaf in leaves(cases.answers))


def header(assignment: LoadedAssignment, file: str = "") -> str:
    """Return the comment at the top of the file, with blanks for the learner to fill in."""
    lines = [f"# {file or assignment.file}"]
    if assignment.header:
        lines.append("#")
    for label in assignment.header:
        lines.append(f"# Your {label}:")
    return "\n".join(lines)


def banner(text: str) -> str:
    """Return the text as a comment between two rows of #, to head a section."""
    border = "#" * WIDTH
    comments = [comment(line) or "#" for line in text.splitlines()]
    return "\n".join([border, *comments, border])


def with_tests(blocks: list[str], tests: dict[str, str], helpers: str, last_words: str) -> str:
    """Return a whole file: these blocks of code, then the tests, and a main that runs them.

    `tests` has each test function's code by its name. `last_words` are printed after them all.
    """
    calls = "".join(f"    {name}()\n" for name in tests)
    test_all = f"def testAll():\n{calls}    print({last_words!r})"
    return joined([*blocks, banner("Tests"), *tests.values(), helpers, test_all, _CLOSING])


def name_of_test(problem: Problem) -> str:
    """Return the name of a problem's test function, in the style of the problem's own name."""
    name = problem.name
    if "_" in name:
        return f"test_{name}"
    return f"test{name[0].upper()}{name[1:]}"


def statement_file(assignment: LoadedAssignment) -> str:
    """Return the name of the Markdown file that is written beside the starter."""
    return Path(assignment.file).stem + ".md"


def _imports(problems: list[Problem]) -> str:
    """Return the import lines that the defaults of the stubs need."""
    modules: set[str] = set()
    for problem in problems:
        for function in functions_of(problem.model):
            modules.update(default.module for default in defaults_of(function).values())
    return "\n".join(f"import {module}" for module in sorted(modules) if module)


def _rules_comment(assignment: LoadedAssignment) -> str:
    rules = assignment.rules
    sentences = ["The statement has the problems and the rules in full."]
    if not rules.allow_lists:
        sentences.append("Do not use lists.")
    if not rules.allow_recursion:
        sentences.append("Do not use recursion.")
    if rules.bans:
        tokens = " ".join(sorted(rules.bans))
        sentences.append(f"Do not use these, even as names of your own: {tokens}")
    return comment(" ".join(sentences))


def _section_title(problem: Problem, assignment: LoadedAssignment) -> str:
    title = "Bonus problems" if problem.bonus else "Problems"
    choice = assignment.choices[problem.one_of or problem.name]
    if len(choice) > 1:
        names = ", ".join(alternative.name for alternative in choice)
        return f"{title}: do one of {names}"
    return title


def _test(problem: Problem, cases: Cases, indexes: list[int]) -> str:
    """Return a function that tests these of a problem's cases."""
    lines = [f"def {name_of_test(problem)}():", "    testExamples(", f"        {problem.name!r},"]
    for index in indexes:
        args = cases.calls[index].written()
        expected = literal(cases.answers[index])
        lines += wrapped("        (", f"{args}, {expected}", "),", tail=expected)
    if _is_equality_too_strict(problem, cases):
        lines.append("        exact=False,")
    if types_matter(problem, cases):
        # Each pair is a type, and the type that it will do for.
        also_fine = [("int", "float"), ("float", "int")] if cases.has_floats else [("int", "float")]
        lines.append(f"        alsoFine={also_fine},")
    lines.append("    )")
    return "\n".join(lines)


def _is_equality_too_strict(problem: Problem, cases: Cases) -> bool:
    """Tell whether the grader takes some answers that the starter's == would refuse."""
    if problem.compare is equal:
        return any(leaf != leaf for leaf in leaves(cases.answers))  # Only NaN.
    return bool(problem.compare) or cases.has_floats


# Write the empty functions and classes of a starter file. None gives away an answer.

_INDENT = "    "
_EMPTY_INIT = f"{_INDENT}def __init__(self):\n{_INDENT * 2}pass"


def comment(text: str, indent: str = "") -> str:
    """Return the text as a comment, in lines that fit."""
    prefix = indent + "# "
    return textwrap.fill(text, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def stubs_of(problem: Problem, cases: Cases, taken: Collection[str]) -> dict[str, str]:
    """Return, by name, the stubs of a problem and of all else that its scripts need.

    Of the latter, those whose names are `taken` are left out.
    """
    stubs = {}
    if isinstance(problem.model, WholeFile):
        wanted = cases.words.difference(taken)
        solution = outline_of(problem.model.path.name, problem.model.text)
        for name in filter(wanted.__contains__, solution.definitions):
            stubs[name] = stub_of_definition(solution, name)
    elif cases.ways != {Way.PROGRAM}:
        for name, value in _companions(problem, cases, taken).items():
            stubs[name] = _stub(name, value, value.__doc__ or "")
        stubs[problem.name] = _stub(problem.name, problem.model, problem.statement)
    if Way.PROGRAM in cases.ways:
        lines = ["def main():", *_summary(problem.statement, _INDENT), f"{_INDENT}pass"]
        stubs["main"] = "\n".join(lines)
    return stubs


def functions_of(model: Callable[..., object]) -> list[Callable[..., object]]:
    """List the functions whose parameters a model's stub shows: itself, or its methods."""
    if inspect.isclass(model):
        return [function for _, _, function in methods_of(model)]
    return [] if isinstance(model, WholeFile) else [model]


def _companions(problem: Problem, cases: Cases, taken: Collection[str]) -> dict[str, Any]:
    """Find the author's other functions and classes that a problem's scripts name."""
    statements = {statement for case in cases.calls for statement in case.statements}
    scripts = outline_of("a script", "\n".join(statements))
    read = {name for part in scripts.parts for name in part.global_names_read()}
    bound = {*taken, *scripts.binders}
    companions = {}
    for name, value in namespace_of(problem.model).items():
        is_definition = inspect.isfunction(value) or inspect.isclass(value)
        if name in read - bound and is_definition and value.__module__ == problem.model.__module__:
            companions[name] = value
    return companions


def _stub(name: str, model: Callable[..., object], statement: str) -> str:
    if not inspect.isclass(model):
        return _function_stub(name, model, statement, f"return {PLACEHOLDER}")
    methods = []
    for decorator, method_name, function in methods_of(model):
        stub = _function_stub(method_name, function, function.__doc__ or "", "pass", _INDENT)
        methods.append(f"{_INDENT}@{decorator}\n{stub}" if decorator else stub)
    return _class_stub(name, statement, methods)


def _class_stub(name: str, statement: str, methods: list[str]) -> str:
    # A class with no method at all might be an answer, and so would count as an attempt.
    body = "\n\n".join([*_summary(statement, _INDENT), *(methods or [_EMPTY_INIT])])
    return f"class {name}:\n{body}"


def _function_stub(
    name: str, function: Callable[..., object], statement: str, body: str, indent: str = ""
) -> str:
    inner = indent + _INDENT
    lines = [f"{indent}def {name}{parameter_list(function)}:", *_summary(statement, inner)]
    for parameter, default in defaults_of(function).items():
        if default == UNWRITABLE:
            lines.append(comment(f"Replace the ... with a default for {parameter}.", inner))
    return "\n".join([*lines, inner + body])


def _summary(statement: str, indent: str) -> list[str]:
    """Return a list of the statement's first paragraph as a comment, or an empty list."""
    first_paragraph = statement.partition("\n\n")[0]
    summary = " ".join(first_paragraph.replace("`", "").split())
    return [comment(summary, indent)] if summary else []
