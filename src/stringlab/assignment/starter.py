"""The file that a learner starts from: stubs, and tests that run under plain Python."""

import textwrap

from .assignment import Assignment
from .layout import WIDTH, literal, wrapped
from .problem import PLACEHOLDER, Problem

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
_CLOSING = """\
def main():
    testAll()


if __name__ == '__main__':
    main()"""


def starter(assignment: Assignment) -> str:
    if assignment.starter:
        return assignment.starter
    parts, last_title = [header(assignment) + _rules_comment(assignment)], ""
    for problem in assignment.problems:
        if (title := _section_title(problem, assignment)) != last_title:
            parts.append(banner(last_title := title))
        parts += [problem.starter.strip()] * bool(problem.starter) + [_stub(problem)]
    tests = {name_of_test(problem): _test(problem, assignment) for problem in assignment.problems}
    return with_tests(parts, tests, _TEST_HELPERS, "'stringlab check' tries many more cases.")


def header(assignment: Assignment) -> str:
    blanks = [f"# Your {label}:" for label in assignment.header]
    return "\n".join([f"# {assignment.file}", *["#"] * bool(blanks), *blanks])


def banner(text: str) -> str:
    rule = "#" * WIDTH
    return "\n".join([rule, *(_comment(line) or "#" for line in text.splitlines()), rule])


def with_tests(parts: list[str], tests: dict[str, str], helpers: str, last_words: str) -> str:
    """A whole file: these parts, the test functions by their names, and a main that runs them."""
    calls = "".join(f"    {name}()\n" for name in tests)
    test_all = f"def testAll():\n{calls}    print({last_words!r})"
    blocks = [*parts, banner("Tests"), *tests.values(), helpers, test_all, _CLOSING]
    return "\n\n\n".join(filter(None, blocks)) + "\n"


def name_of_test(problem: Problem) -> str:
    name = problem.name
    return f"test_{name}" if "_" in name else f"test{name[0].upper()}{name[1:]}"


def _comment(text: str, indent: str = "") -> str:
    prefix = indent + "# "
    return textwrap.fill(text, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def _rules_comment(assignment: Assignment) -> str:
    rules = assignment.rules
    lines = ["The statement has the problems and the rules in full."]
    lines += ["Do not use lists."] * (not rules.allow_lists)
    lines += ["Do not use recursion."] * (not rules.allow_recursion)
    if rules.bans:
        lines.append("Do not use these, even as names of your own: " + " ".join(sorted(rules.bans)))
    return "\n\n" + _comment(" ".join(lines))


def statement_file(assignment: Assignment) -> str:
    return assignment.file.removesuffix(".py") + ".md"


def _section_title(problem: Problem, assignment: Assignment) -> str:
    title = "Bonus problems" if problem.bonus else "Problems"
    rivals = assignment.choices[problem.one_of or problem.name]
    if len(rivals) > 1:
        return f"{title}: do one of {', '.join(rival.name for rival in rivals)}"
    return title


def _stub(problem: Problem) -> str:
    summary = " ".join(problem.statement.partition("\n\n")[0].replace("`", "").split())
    comment = _comment(summary, "    ") + "\n" if summary else ""
    return f"def {problem.signature}:\n{comment}    return {PLACEHOLDER}"


def _test(problem: Problem, assignment: Assignment) -> str:
    cases = assignment.cases[problem.name]
    lines = [f"def {name_of_test(problem)}():", "    testExamples(", f"        {problem.name!r},"]
    for place in cases.examples or [0]:
        args, expected = literal(cases.calls[place]), literal(cases.answers[place])
        lines += wrapped("        (", f"{args}, {expected}", "),", tail=expected)
    lines += ["        exact=False,"] * bool(problem.compare or cases.has_floats)
    return "\n".join([*lines, "    )"])
