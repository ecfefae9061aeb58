"""Samples: deliberately wrong funDecode1 solutions for testing the grader."""

import string


def back(c, first="a"):
    return chr(ord(first) + (ord(c) - ord(first) - 1) % 26)


def decode(msg, applies=str.islower, shift=back):
    return "".join(shift(c) if applies(c) else c for c in msg)


def wrong_no_wraparound(msg):
    return decode(msg, shift=lambda c: chr(ord(c) - 1))


def wrong_z_left_alone(msg):
    return decode(msg, applies=lambda c: ord(c) in range(ord("a"), ord("z")))


def wrong_uppercase_shifted_too(msg):
    return decode(msg, str.isalpha, lambda c: back(c, "a" if c.islower() else "A"))


def wrong_range_includes_open_brace(msg):
    return decode(msg, applies=lambda c: 97 <= ord(c) <= 97 + 26)


def wrong_wrap_repaired_by_replacing_backtick(msg):
    return decode(msg, shift=lambda c: chr(ord(c) - 1)).replace("`", "z")


def wrong_chained_replace_shifts_twice(msg):
    for c in string.ascii_lowercase:
        msg = msg.replace(c, back(c))
    return msg


def wrong_final_newline_lost(msg):
    return "\n".join(decode(line) for line in msg.splitlines())


def wrong_empty_message_gives_none(msg):
    if msg:
        return decode(msg)
    return None


WITNESSES = {
    "wrong_no_wraparound": ("a",),
    "wrong_z_left_alone": ("z",),
    "wrong_uppercase_shifted_too": ("Hj",),
    "wrong_range_includes_open_brace": ("{",),
    "wrong_wrap_repaired_by_replacing_backtick": ("`",),
    "wrong_chained_replace_shifts_twice": ("ajq",),
    "wrong_final_newline_lost": ("ij\n",),
    "wrong_empty_message_gives_none": ("",),
}
