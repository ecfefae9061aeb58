"""Write the file that a learner starts from: stubs, and tests that run under plain Python."""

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
    """Return the text of the starter file: the author's own, or one made from the problems."""
    if assignment.starter:
        return assignment.starter
    blocks = [header(assignment) + "\n\n" + _rules_comment(assignment)]
    last_title = ""
    for problem in assignment.problems:
        title = _section_title(problem, assignment)
        if title != last_title:
            blocks.append(banner(title))
            last_title = title
        if problem.starter:
            blocks.append(problem.starter.strip())
        blocks.append(_stub(problem))
    tests = {name_of_test(problem): _test(problem, assignment) for problem in assignment.problems}
    return with_tests(blocks, tests, _TEST_HELPERS, "'stringlab check' tries many more cases.")


def header(assignment: Assignment) -> str:
    """Return the comment at the top of the file, with blanks for the learner to fill in."""
    lines = [f"# {assignment.file}"]
    if assignment.header:
        lines.append("#")
    for label in assignment.header:
        lines.append(f"# Your {label}:")
    return "\n".join(lines)


def banner(text: str) -> str:
    """Return the text as a comment between two rows of #, to head a section."""
    border = "#" * WIDTH
    comments = [_comment(line) or "#" for line in text.splitlines()]
    return "\n".join([border, *comments, border])


def with_tests(blocks: list[str], tests: dict[str, str], helpers: str, last_words: str) -> str:
    """Return a whole file: these blocks of code, then the tests, and a main that runs them.

    `tests` has each test function's code by its name. `last_words` are printed after them all.
    """
    calls = "".join(f"    {name}()\n" for name in tests)
    test_all = f"def testAll():\n{calls}    print({last_words!r})"
    blocks = [*blocks, banner("Tests"), *tests.values(), helpers, test_all, _CLOSING]
    return "\n\n\n".join(block for block in blocks if block) + "\n"


def name_of_test(problem: Problem) -> str:
    """Return the name of a problem's test function, in the style of the problem's own name."""
    name = problem.name
    if "_" in name:
        return f"test_{name}"
    return f"test{name[0].upper()}{name[1:]}"


def statement_file(assignment: Assignment) -> str:
    """Return the name of the Markdown file that is written beside the starter."""
    return assignment.file.removesuffix(".py") + ".md"


def _comment(text: str, indent: str = "") -> str:
    prefix = indent + "# "
    return textwrap.fill(text, WIDTH, initial_indent=prefix, subsequent_indent=prefix)


def _rules_comment(assignment: Assignment) -> str:
    rules = assignment.rules
    sentences = ["The statement has the problems and the rules in full."]
    if not rules.allow_lists:
        sentences.append("Do not use lists.")
    if not rules.allow_recursion:
        sentences.append("Do not use recursion.")
    if rules.bans:
        tokens = " ".join(sorted(rules.bans))
        sentences.append(f"Do not use these, even as names of your own: {tokens}")
    return _comment(" ".join(sentences))


def _section_title(problem: Problem, assignment: Assignment) -> str:
    title = "Bonus problems" if problem.bonus else "Problems"
    choice = assignment.choices[problem.one_of or problem.name]
    if len(choice) > 1:
        names = ", ".join(alternative.name for alternative in choice)
        return f"{title}: do one of {names}"
    return title


def _stub(problem: Problem) -> str:
    """Return the function for the learner to fill in, with the start of its statement."""
    first_paragraph = problem.statement.partition("\n\n")[0]
    summary = " ".join(first_paragraph.replace("`", "").split())
    lines = [f"def {problem.signature}:"]
    if summary:
        lines.append(_comment(summary, indent="    "))
    lines.append(f"    return {PLACEHOLDER}")
    return "\n".join(lines)


def _test(problem: Problem, assignment: Assignment) -> str:
    """Return a function that tests a problem's examples or, without any, its smallest case."""
    cases = assignment.cases[problem.name]
    lines = [f"def {name_of_test(problem)}():", "    testExamples(", f"        {problem.name!r},"]
    for index in cases.examples or [0]:
        args = literal(cases.calls[index])
        expected = literal(cases.answers[index])
        lines += wrapped("        (", f"{args}, {expected}", "),", tail=expected)
    if problem.compare or cases.has_floats:  # The starter has only ==, which would be too strict.
        lines.append("        exact=False,")
    lines.append("    )")
    return "\n".join(lines)
