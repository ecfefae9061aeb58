import ast
import json
import random
import warnings
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stringlab import topLevelFunctionNames

pytestmark = pytest.mark.varies
CASES = json.loads((Path(__file__).parents[1] / "data/function_names.json").read_text())
QUOTES = ["'", '"', "'''", '"""']
TEXT = [*QUOTES, "#", "\\", "\\\\", "\\\n", "\n", "\ndef s():0\n", "a", ":", "{{", "}}", "(", "]"]
BLANKS = ["", "", "", " ", "\t", "\f", "\\\n", " \\\n", " \f"]


def names_by_ast(code):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        body = ast.parse(code).body
    kinds = (ast.FunctionDef, ast.AsyncFunctionDef)
    return ".".join(dict.fromkeys(node.name for node in body if isinstance(node, kinds)))


def random_string(rng, depth):
    prefix, quote = (
        rng.choice(["", "r", "b", "f", "f", "F", "rf", "fR", "t", "Tr", "rt"]),
        rng.choice(QUOTES),
    )
    parts = [
        random_field(rng, depth - 1) if depth and rng.random() < 0.5 else rng.choice(TEXT)
        for _ in range(rng.randrange(4))
    ]
    return prefix + quote + "".join(parts) + quote


def random_field(rng, depth):
    inner = random_string(rng, depth)
    code = rng.choice(["x", inner, f"x[1:{inner}]", f" {{1:{inner}}} ", "1#'\"\n", "x!=1", "x!r"])
    spec = rng.choice(["", "", ":" + rng.choice(TEXT), ":#{w}", f":{{{inner}}}#", ":a\n#}'\n"])
    return rng.choice(["{" + code + spec + "}"] * 9 + ["\\N{DIGIT ONE}"])


def random_statement(rng):
    def blank():
        return rng.choice(BLANKS) + rng.choice(BLANKS)

    header = f"{blank()}{rng.choice(['', '', 'async' + blank()])}def {blank()}"
    definition = f"{header}{rng.choice(['f', 'fg', 'g', 'undef', 'ﬁ', 'fi'])}{blank()}():0"
    text = random_string(rng, 2)
    return rng.choice(
        [definition, definition, "class C:\n" + definition, text, text, f"1 if{text}else 2"]
        + ["#" + rng.choice(TEXT), "default=1", "asyncdef if 1 else 2", f"0 or{text}"]
        + [f"not{text}", f"assert{text}"]
    )


def random_valid_programs(seed, count):
    rng = random.Random(seed)
    while count:
        code = "\n".join(random_statement(rng) for _ in range(rng.randint(1, 3))) + "\ndef z():0"
        code = code.replace("\n", rng.choice(["\n", "\n", "\r\n", "\r"]))
        try:
            yield code, names_by_ast(code)
        except (SyntaxError, ValueError):
            continue
        count -= 1


@pytest.mark.parametrize("case", CASES, ids=[ascii(case["code"]) for case in CASES])
def test_case_that_breaks_simple_scanners(case):
    assert topLevelFunctionNames(case["code"]) == case["expected"]


def test_agrees_with_ast_on_generated_programs():
    for code, expected in random_valid_programs(seed=1, count=4000):
        assert topLevelFunctionNames(code) == expected, code


@given(st.lists(st.sampled_from([*TEXT, *BLANKS, "f", "{", "}", "def", "async"])).map("".join))
def test_invalid_code_after_a_function_does_not_lose_it(junk):
    assert topLevelFunctionNames("def first():0\n" + junk).split(".")[0] == "first"


@pytest.mark.parametrize("prefix", ["t", "T", "tr", "Rt"])
def test_t_strings_are_read_on_every_python(prefix):
    code = f'''x = {prefix}"{{"#"}}" + """\ndef fake(): pass\n"""\ndef real(): pass\n'''
    assert topLevelFunctionNames(code) == "real"


def test_200_000_distinct_names():
    names = [f"f{i}" for i in range(200_000)]
    assert topLevelFunctionNames("".join(f"def {n}():0\n" for n in names)) == ".".join(names)
