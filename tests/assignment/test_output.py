"""Authors can loosen the comparison of what is printed, and a pack keeps that."""

import pytest

from stringlab.assignment import AssignmentError, Input, Output, Problem, any_order
from stringlab.assignment.loaded import LoadedAssignment
from stringlab.assignment.packs import pack, unpack
from stringlab.assignment.statement import statement
from tests.helpers import graded


def main():
    print("Mean: 12.5\nOf 3 items")


def assignment_of(is_program, **options):
    case = {"examples": [Input()]} if is_program else {"examples": [()], "effects": ["output"]}
    return LoadedAssignment("Means", "means.py", [Problem(main, 1, **case, **options)])


def result_of(text, assignment):
    source = f"def main():\n    print({text!r})\nif __name__ == '__main__':\n    main()\n"
    return graded(source, assignment=assignment).problems["main"]


@pytest.mark.parametrize("is_program", [True, False])
@pytest.mark.parametrize(
    ("options", "right", "wrong", "words"),
    [
        ({"output": Output(ignore_case=True)}, "MEAN: 12.5\nof 3 items", "mean: 12.5", "case"),
        (
            {"output": Output(ignore_spacing=True)},
            " Mean:\t12.5 Of 3  items",
            "Mean: 1 2.5 Of 3 items",
            "run of spaces",
        ),
        (
            {"output": Output(numbers=True)},
            "Mean: 12.50\nOf 3.0 items",
            "Mean: 12.51\nOf 3 items",
            "off by 1e-06",
        ),
        ({"tolerance": 0.1}, "Mean: 12.4\nOf 3 items", "Mean: 12.3\nOf 3 items", "off by 0.1"),
        (
            {"output": Output(contains=True)},
            "Hi! Mean: 12.5\nOf 3 items\nBye",
            "Mean: 12.55\nOf 3 items",
            "more before and after",
        ),
        ({"output": Output(pattern=r"[\d.]+")}, "12.5 for 3", "12.5 for 3 or 4", r"`[\d.]+`"),
        ({"compare": any_order}, "Of 3 items\nMean: 12.5", "Of 3 items", "any order"),
        (
            {"compare": any_order, "output": Output(ignore_case=True), "tolerance": 0.1},
            "of 3 items\nmean: 12.45",
            "of 3 items\nmean: 12.45\nof 3 items",
            "any order",
        ),
    ],
)
def test_an_option_forgives_only_what_it_says(is_program, options, right, wrong, words):
    assignment = unpack(pack(assignment_of(is_program, **options)), "means.pack")
    assert [result_of(text, assignment).points for text in (right, wrong)] == [1, 0]
    assert result_of(right, assignment_of(is_program)).points == 0
    assert words in " ".join(statement(assignment).split())


@pytest.mark.parametrize("is_program", [True, False])
def test_an_authors_comparison_is_given_what_is_printed(is_program):
    assignment = assignment_of(is_program, compare=lambda got, expected: got[:4] == expected[:4])
    assert [result_of(text, assignment).points for text in ("Mean", "Mode")] == [1, 0]


def test_the_line_that_is_shown_is_one_that_matters():
    assignment = assignment_of(True, output=Output(ignore_case=True))
    [comparison] = result_of("MEAN: 12.5\nOf 4 items", assignment).failure.comparisons
    assert (comparison.what, comparison.expected) == ("line 2 of the output", "'Of 3 items'")


def test_lines_in_any_order_are_not_blamed_for_their_order():
    failure = result_of("Of 3 items\nMean: 1", assignment_of(True, compare=any_order)).failure
    assert (failure.comparisons[0].expected, failure.comparisons[0].got) == (
        "'Mean: 12.5'",
        "'Mean: 1'",
    )


def test_a_number_or_a_word_is_not_found_inside_another():
    assert Output(contains=True).accepts("It is valid.", "valid", 0)
    assert not Output(contains=True).accepts("invalid", "valid", 0)
    assert not Output(contains=True).accepts("invalid 1", "valid 1", 0)
    assert Output(contains=True).accepts("It is 12.", "12", 0)
    assert not any(Output(contains=True).accepts(text, "12", 0) for text in ("120", "-12", "1.12"))


@pytest.mark.parametrize(
    ("options", "words"),
    [
        (
            {"examples": [()], "effects": ["exception"], "output": Output()},
            "nothing printed is compared",
        ),
        ({"examples": [Input()], "output": Output(pattern="total")}, "finds nothing"),
    ],
)
def test_an_option_with_no_effect_is_refused(options, words):
    with pytest.raises(AssignmentError, match=words):
        LoadedAssignment("Means", "means.py", [Problem(main, 1, **options)]).cases["main"]
