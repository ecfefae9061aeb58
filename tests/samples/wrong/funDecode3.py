"""Samples: deliberately wrong funDecode3 solutions for testing the grader."""

from itertools import accumulate


def fields(msg):
    return msg.split(",") if msg else []


def decode(parts, character=chr):
    return "".join(character(total) for total in accumulate(int(part) for part in parts))


def wrong_empty_message_crashes(msg):
    return decode(msg.split(","))


def wrong_no_comma_taken_for_empty(msg):
    return decode(fields(msg)) if "," in msg else ""


def wrong_zero_difference_skipped(msg):
    return decode(part for part in fields(msg) if int(part))


def wrong_sign_missed_after_line_break(msg):
    return decode(
        (-1 if part.startswith("-") else 1) * int(part.strip("\n-")) for part in fields(msg)
    )


def wrong_negatives_have_at_most_two_digits(msg):
    return decode(part.strip()[:3] for part in fields(msg))


def wrong_newlines_removed_after_decoding(msg):
    return decode(fields(msg)).replace("\n", "")


def wrong_printable_range_stops_before_tilde(msg):
    return decode(fields(msg), lambda n: chr(n) if n in range(32, 126) or n == 10 else "")


def wrong_result_stripped(msg):
    return decode(fields(msg)).strip()


WITNESSES = {
    "wrong_empty_message_crashes": ("",),
    "wrong_no_comma_taken_for_empty": ("97",),
    "wrong_zero_difference_skipped": ("97,0",),
    "wrong_sign_missed_after_line_break": ("97" + ",1" * 13 + ",\n-1",),
    "wrong_negatives_have_at_most_two_digits": ("122,-112",),
    "wrong_newlines_removed_after_decoding": ("97,-87,88",),
    "wrong_printable_range_stops_before_tilde": ("126",),
    "wrong_result_stripped": ("97,-65",),
}
