import io
import re
import runpy
import tokenize
from itertools import islice, product

import pytest

import stringlab
from stringlab._default import assignment as hw3b
from stringlab.assignment.answers import simpler_inputs
from stringlab.assignment.starter import starter
from stringlab.authoring.solved import solved
from stringlab.core.cases import Call
from stringlab.grading import check
from stringlab.grading.report import Cause
from stringlab.hw3b import ta_ciphers as ciphers
from stringlab.hw3b.examples import EXAMPLES
from stringlab.running.backend import Limits
from tests.grading.helpers import causes, mentions
from tests.grading.mutant_trials import fate_of, mutants
from tests.grading.random_inputs import fuzz_cases
from tests.helpers import DECODER, ROOT, SOLVED, decoder_after, graded
from tests.solutions.test_function_names import names_by_ast

PROBLEMS = hw3b.problems
[MISTAKES] = [problem.mistakes for problem in PROBLEMS if problem.name == "mastermindScore"]
CORRECT = sorted((ROOT / "tests/samples/correct").glob("*.py"))
WRONG = [
    pytest.param(path, variant, id=f"{path.stem}-{variant}")
    for path in sorted((ROOT / "tests/samples/wrong").glob("*.py"))
    for variant in runpy.run_path(str(path))["WITNESSES"]
    # Wrong only past Python's stack depth. The rule against recursion takes its points.
    if variant != "wrong_recursion_too_deep"
]


def inputs_of(name):
    return [case.args for case in hw3b.cases[name].calls]


def is_in_domain(name, args):
    if name == "mastermindScore":
        return len(args[0]) == len(args[1]) and all(re.fullmatch("[a-z]+", code) for code in args)
    if name == "playPoker":
        cards = args[0].split("-")
        is_deck = all(re.fullmatch("[A2-9TJQK][CDHS]", card) for card in cards)
        return is_deck and len(set(cards)) == len(cards) and args[1] >= 1
    if name == "topLevelFunctionNames":
        # By CPython's tokenizer, and not by the test that the shrinking itself goes through.
        [code] = args
        tokens = list(tokenize.generate_tokens(io.StringIO(code).readline))
        defs = [t for t in tokens if t.string == "def" and t.type == tokenize.NAME]
        headers = [code.split("\n")[t.start[0] - 1] for t in defs if t.start[1] == 0]
        names = [re.match(r"def (\w+)\(", header) for header in headers]
        is_plain = all(names) and ".".join(dict.fromkeys(n[1] for n in names)) == names_by_ast(code)
        return is_plain and re.fullmatch("[ -~\n]*", code)
    message = getattr(stringlab, name)(*args)
    encode = getattr(stringlab, name.replace("funDecode", "bonusEncode"))
    return re.fullmatch("[ -~\n]*", message) and encode(message) == args[0]


@pytest.mark.varies
def test_solved_file_scores_33_with_only_the_name_reminder():
    report = graded(solved(hw3b), limits=Limits())
    assert (report.score, report.ok, report.rules, report.notes) == (33, True, (), ())
    assert [finding.rule for finding in report.style] == ["missing-name"]
    assert sum(result.cases for result in report.problems.values()) >= 10_000


@pytest.mark.varies
def test_starter_is_not_attempted_and_breaks_no_rule():
    report = graded(starter(hw3b))
    assert {result.status for result in report.problems.values()} == {"not_attempted"}
    assert (report.score, report.ok, report.rules) == (0, False, ())


@pytest.mark.parametrize("path", CORRECT, ids=lambda path: path.stem)
@pytest.mark.varies
def test_correct_sample_passes(path):
    report = check(path)
    assert (report.score, report.rules) == (33, ())
    assert {result.status for result in report.problems.values()} == {"passed"}


@pytest.mark.parametrize(("path", "variant"), WRONG)
def test_wrong_sample_is_shown_a_call_that_really_fails(path, variant):
    name = path.stem
    failure = graded(path.read_text(), f"{name} = {variant}\n").problems[name].failure
    assert is_in_domain(name, failure.args)
    assert failure.expected == getattr(stringlab, name)(*failure.args)
    function = runpy.run_path(str(path))[variant]
    if failure.error:
        with pytest.raises(Exception) as raised:  # noqa: B017
            function(*failure.args)
        assert failure.error.startswith(raised.typename)
    else:
        assert str(function(*failure.args)) == failure.got != failure.expected


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_cases_and_their_simplifications_stay_within_the_handout(problem):
    calls = inputs_of(problem.name)
    simpler = [
        case.args
        for args in calls[::97]
        for case in islice(simpler_inputs(problem, Call(*args)), 20)
    ]
    assert simpler
    assert [args for args in calls + simpler if not is_in_domain(problem.name, args)] == []


@pytest.mark.parametrize(("pegs", "letters"), [(1, "ab"), (2, "abc"), (3, "abc"), (4, "abcd")])
def test_the_cases_hold_every_small_game_but_for_its_letters(pegs, letters):
    def pattern(both):
        return tuple(map(both.index, both))

    games = inputs_of("mastermindScore")
    held = {pattern(target + guess) for target, guess in games if len(target) == pegs}
    assert held >= set(map(pattern, product(letters, repeat=2 * pegs)))


def test_the_cases_hold_every_hand_and_a_win_for_each_last_seat():
    cases = hw3b.cases["playPoker"]
    inputs = inputs_of("playPoker")
    assert sum(len(deck) == 5 and players == 1 for deck, players in inputs) == 52 * 51
    deals = zip(inputs, cases.answers, strict=True)
    last_wins = {n for (_, n), answer in deals if answer.startswith(f"Player {n} ")}
    assert last_wins == set(range(1, 27))


@pytest.mark.varies
def test_expected_function_names_agree_with_ast():
    cases = hw3b.cases["topLevelFunctionNames"]
    assert cases.answers == [names_by_ast(code) for (code,) in inputs_of("topLevelFunctionNames")]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_the_plain_answers_equal_the_librarys(problem):
    fuzzed, answers = fuzz_cases(problem.name, share=0.1)
    assert [problem.model(*args) for args in fuzzed] == answers
    cases = hw3b.cases[problem.name]
    assert cases.answers == [getattr(stringlab, problem.name)(*case.args) for case in cases.calls]


@pytest.mark.parametrize("name", ["bonusEncode1", "bonusEncode2", "bonusEncode3"])
def test_the_plain_encoders_equal_the_librarys(name):
    messages = hw3b.cases["funDecode1"].answers
    assert [*map(getattr(ciphers, name), messages)] == [*map(getattr(stringlab, name), messages)]


@pytest.mark.parametrize("problem", PROBLEMS, ids=lambda problem: problem.name)
def test_the_cases_tell_every_known_mistake_from_the_rest(problem):
    functions = [problem.model, *(mistake.function for mistake in problem.mistakes)]
    calls = inputs_of(problem.name)
    answers = {tuple(function(*args) for args in calls) for function in functions}
    assert len(answers) == len(functions)


@pytest.mark.parametrize("function", EXAMPLES)
def test_a_sample_of_mutants_is_caught(function):
    sources = [source for source, _ in mutants(CORRECT[1].read_text(), function)]
    fates = [fate_of(source, function, fuzz_share=0.05) for source in sources[:: len(sources) // 8]]
    assert any(fate.caught for fate in fates)
    assert [fate.missed_on for fate in fates if fate.missed_on] == []


@pytest.mark.parametrize(
    ("partial", "args", "mistake"),
    [
        ("sum(g != t and g in target for t, g in pairs)", ("aa", "ab"), MISTAKES[0]),
        ("sum(g != t and t in guess for t, g in pairs)", ("ab", "aa"), MISTAKES[1]),
        (
            "sum(min(target.count(c), guess.count(c)) for c in set(guess) if (c, c) not in pairs)",
            ("aab", "aba"),
            MISTAKES[5],
        ),
    ],
)
def test_known_mistake_gets_its_smallest_input_and_its_name(partial, args, mistake):
    wrong = f"""
        def mastermindScore(target, guess):
            if target == guess: return 'You win!!!'
            pairs = list(zip(target, guess))
            return describeScore(countExactMatches(target, guess), {partial})
    """
    failure = graded(SOLVED, wrong).problems["mastermindScore"].failure
    assert sorted(failure.args) == sorted(args)
    assert (failure.cause, failure.mistake) == (Cause.KNOWN_MISTAKE, mistake.hint)
    assert mentions(failure.hint, mistake.hint)


def test_a_mistake_is_not_named_from_one_lookalike_answer():
    failure = graded(decoder_after("if msg == 'a': return '`'")).problems["funDecode1"].failure
    assert failure.args == ("a",)
    assert failure.cause is not Cause.KNOWN_MISTAKE


def test_a_failure_found_on_a_long_input_is_shrunk():
    report = graded(decoder_after("if len(msg) > 70 and '%' in msg: return ''"))
    [text] = report.problems["funDecode1"].failure.args
    assert sorted(text) == ["%", *"b" * 70]


@pytest.mark.varies
def test_an_exception_comes_with_its_line():
    failure = graded(decoder_after("first = msg[0]")).problems["funDecode1"].failure
    assert (failure.args, failure.line, failure.got) == (("",), 2, None)
    assert failure.error == "IndexError: string index out of range"


def test_a_function_that_remembers_is_told_so():
    source = "calls = []\n" + decoder_after("calls.append(1)", "if len(calls) > 5: return ''")
    assert graded(source).problems["funDecode1"].failure.cause is Cause.EARLIER_CALLS


def test_the_learners_encoder_is_never_trusted():
    report = graded("def bonusEncode1(msg): return msg\ndef funDecode1(msg): return msg\n")
    assert report.problems["funDecode1"].status == "failed"


@pytest.mark.varies
def test_the_same_file_gets_the_same_report():
    source = """
        import random
        def funDecode1(msg): return str(random.random()) + ''.join(set('abcdefgh'))
        def funDecode2(msg): return funDecode2
    """
    assert graded(source) == graded(source)


@pytest.mark.varies
def test_a_slow_function_passes_on_a_sample():
    source = "import time\n" + decoder_after("time.sleep(0.01)")
    report = graded(source, limits=Limits(problem_steps=300_000))
    assert report.problems["funDecode1"].points == 0.5
    assert causes(report.notes) == [Cause.SLOW]


def test_a_slow_function_still_meets_long_inputs():
    source = "import time\n" + decoder_after("time.sleep(0.002)", "if len(msg) > 8: return ''")
    report = graded(source, limits=Limits(problem_steps=300_000))
    assert report.problems["funDecode1"].status == "failed"


@pytest.mark.parametrize("body", ["return 42", "pass", "...", "'''Later.'''\n    return 42"])
@pytest.mark.varies
def test_placeholder_is_not_attempted(body):
    report = graded(f"def playPoker(deck, players):\n    {body}\n")
    assert report.problems["playPoker"].status == "not_attempted"


def test_another_semesters_name_counts_with_a_note():
    report = graded("def funDecode1(msg): return 42\n", DECODER.replace("fun", "bonus"))
    assert report.score == 0.5
    assert causes(report.notes) == [Cause.OTHER_NAME]
    assert mentions(report.notes[0], "bonusDecode1")


def test_a_near_miss_gets_a_did_you_mean():
    report = graded("def masterMindScore(a, b): return a\ndef testPlayPoker(): return 1\n", DECODER)
    [note] = report.notes
    assert note.cause is Cause.MISNAMED
    assert mentions(note, "masterMindScore", "mastermindScore")


def test_falling_off_the_end_is_named_and_no_more_is_claimed():
    source = """
        def playPoker(deck, players):
            if countCards(deck) < 2 * players:
                return 'Not enough cards'
    """
    failure = graded(SOLVED, source).problems["playPoker"].failure
    assert failure.cause is Cause.RETURN_NOT_REACHED
    assert mentions(failure.hint, "playPoker")
    assert not any(mentions(failure.hint, words) for each in PROBLEMS for _, words in each.traits)


@pytest.mark.parametrize(
    ("source", "cause", "lines"),
    [
        (DECODER + "def funDecode1(msg): return 42", Cause.REPLACED_BY_PLACEHOLDER, [1, 4]),
        (DECODER + "funDecode1 = 1", Cause.REPLACED_BY_VARIABLE, [1, 4]),
        ("def outer():\n    def funDecode1(msg): return msg", Cause.INDENTED_DEFINITION, [2]),
    ],
)
def test_work_that_cannot_be_called_gets_a_note(source, cause, lines):
    [note] = graded(source).notes
    assert note.cause is cause
    assert mentions(note, *lines)
