"""Samples: deliberately wrong funDecode2 solutions for testing the grader."""

import string

ALPHABET = string.ascii_letters + string.digits


def forward(c, i):
    return ALPHABET[(ALPHABET.find(c) + i) % len(ALPHABET)]


def decode(msg, shift=forward, letters=ALPHABET):
    return "".join(shift(c, i) if c in letters else c for i, c in enumerate(msg))


def wrong_wraps_only_once(msg):
    def shift(c, i):
        index = ALPHABET.find(c) + i
        return ALPHABET[index - 62 if index >= 62 else index]
    return decode(msg, shift)


def wrong_alphabet_repeated_ten_times(msg):
    return decode(msg, lambda c, i: (ALPHABET * 10)[ALPHABET.find(c) + i])


def wrong_position_restarts_each_line(msg):
    return "\n".join(decode(line) for line in msg.split("\n"))


def wrong_find_result_zero_skipped(msg):
    return decode(msg, lambda c, i: forward(c, i) if ALPHABET.find(c) > 0 else c)


def wrong_underscore_treated_as_letter(msg):
    return decode(msg, letters=ALPHABET + "_")


def wrong_blank_lines_do_not_advance_position(msg):
    lines, start = [], 0
    for line in msg.split("\n"):
        lines.append(decode(line, lambda c, i, offset=start: forward(c, offset + i)))
        if line:
            start += len(line) + 1
    return "\n".join(lines)


def wrong_recursion_too_deep(msg):
    if not msg:
        return ""
    last = forward(msg[-1], len(msg) - 1) if msg[-1] in ALPHABET else msg[-1]
    return wrong_recursion_too_deep(msg[:-1]) + last


def wrong_message_stripped_first(msg):
    return decode(msg.strip())


WITNESSES = {
    "wrong_wraps_only_once": (" " * 70 + "9",),
    "wrong_alphabet_repeated_ten_times": ("b" * 621,),
    "wrong_position_restarts_each_line": ("b\nb",),
    "wrong_find_result_zero_skipped": ("aa",),
    "wrong_underscore_treated_as_letter": ("a_",),
    "wrong_blank_lines_do_not_advance_position": ("b\n\nb",),
    "wrong_recursion_too_deep": ("b" * 5000,),
    "wrong_message_stripped_first": (" b",),
}
