import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import stringlab


@pytest.mark.parametrize("number", [1, 2, 3])
@given(st.text(st.characters(exclude_categories=[]) | st.sampled_from("azAZ09 \n"), max_size=200))
@example("")
@example("ég")
@example("a" * 62 + " " * 62)
def test_round_trip_on_any_unicode(number, msg):
    encoded = getattr(stringlab, f"bonusEncode{number}")(msg)
    assert getattr(stringlab, f"funDecode{number}")(encoded) == msg


def test_cipher_1_moves_only_a_to_z():
    assert stringlab.bonusEncode1("azé A") == "baé A"


def test_cipher_2_counts_every_character():
    assert stringlab.bonusEncode2("aé😀a") == "aé😀7"


@pytest.mark.parametrize("length", [*range(4998, 5004), 30_000])
def test_cipher_3_is_the_same_wherever_a_long_text_is_cut(length):
    steps = "9" + ",1" * (length - 1)
    assert stringlab.funDecode3(steps) == "".join(map(chr, range(9, 9 + length)))
    with pytest.raises(ValueError, match=f"'' at position {length + 1} is not a number"):
        stringlab.funDecode3(steps + ",")
