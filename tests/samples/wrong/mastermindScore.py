"""Samples: deliberately wrong mastermindScore solutions for testing the grader."""

import string


def leftovers(target, guess):
    pairs = [(t, g) for t, g in zip(target, guess) if t != g]
    return "".join(t for t, _ in pairs), "".join(g for _, g in pairs)


def count_exact(target, guess):
    return sum(t == g for t, g in zip(target, guess))


def count_common(first, second, letters=string.ascii_lowercase):
    return sum(min(first.count(c), second.count(c)) for c in letters)


def counts(target, guess):
    return count_exact(target, guess), count_common(*leftovers(target, guess))


def phrase(count, kind):
    return f"{count} {kind} match" + ("" if count == 1 else "es")


def describe(exact, partial):
    parts = [phrase(n, kind) for n, kind in ((exact, "exact"), (partial, "partial")) if n]
    return ", ".join(parts) or "No matches"


def report(target, guess, partial):
    return "You win!!!" if target == guess else describe(count_exact(target, guess), partial)


def wrong_target_letters_never_used_up(target, guess):
    rest, tried = leftovers(target, guess)
    return report(target, guess, sum(c in rest for c in tried))


def wrong_repeated_partial_counted_once(target, guess):
    rest, tried = leftovers(target, guess)
    return report(target, guess, len(set(rest) & set(tried)))


def wrong_exact_letter_removed_everywhere(target, guess):
    rest = target
    for t, g in zip(target, guess):
        if t == g:
            rest = rest.replace(t, "")
    return report(target, guess, count_common(rest, guess))


def wrong_partial_steals_later_exact(target, guess):
    rest, partial = target, 0
    for t, g in zip(target, guess):
        if t != g and g in rest:
            partial += 1
        rest = rest.replace(g, "", 1)
    return report(target, guess, partial)


def wrong_alphabet_stops_before_z(target, guess):
    letters = [chr(n) for n in range(ord("a"), ord("z"))]
    return report(target, guess, count_common(*leftovers(target, guess), letters))


def wrong_used_letters_marked_with_x(target, guess):
    rest, tried = leftovers(target, guess)
    partial = 0
    for c in tried:
        if c in rest:
            partial += 1
            rest = rest.replace(c, "x", 1)
    return report(target, guess, partial)


def wrong_singular_fixed_by_replace(target, guess):
    if target == guess:
        return "You win!!!"
    text = describe(*counts(target, guess))
    for kind in ("exact", "partial"):
        text = text.replace(f"1 {kind} matches", f"1 {kind} match")
    return text


def wrong_zero_partial_found_by_substring(target, guess):
    exact, partial = counts(target, guess)
    if target == guess or exact == 0:
        return report(target, guess, partial)
    text = phrase(exact, "exact") + ", " + phrase(partial, "partial")
    return text[:text.find(",")] if "0 partial" in text else text


def wrong_lone_partial_always_plural(target, guess):
    exact, partial = counts(target, guess)
    if exact == 0 and partial > 0:
        return f"{partial} partial matches"
    return report(target, guess, partial)


def wrong_both_plural_case_missing(target, guess):
    exact, partial = counts(target, guess)
    if exact > 1 and partial > 0:
        return f"{exact} exact matches, {partial} partial match"
    return report(target, guess, partial)


def wrong_anagram_wins(target, guess):
    exact, partial = counts(target, guess)
    return "You win!!!" if exact + partial == len(target) else describe(exact, partial)


def wrong_four_exact_wins(target, guess):
    exact, partial = counts(target, guess)
    return "You win!!!" if exact == 4 or target == guess else describe(exact, partial)


def wrong_win_compares_counts_with_is(target, guess):
    exact, partial = counts(target, guess)
    return "You win!!!" if exact is len(target) else describe(exact, partial)


def wrong_counts_packed_in_two_digits(target, guess):
    if target == guess:
        return "You win!!!"
    exact, partial = counts(target, guess)
    packed = 100 * exact + partial
    return describe(packed // 100, packed % 100)


def wrong_partial_search_does_not_restart(target, guess):
    rest, tried = leftovers(target, guess)
    start = partial = 0
    for c in tried:
        found = rest.find(c, start)
        if found != -1:
            partial += 1
            start = found + 1
    return report(target, guess, partial)


WITNESSES = {
    "wrong_target_letters_never_used_up": ("abcd", "eaaf"),
    "wrong_repeated_partial_counted_once": ("aabc", "deaa"),
    "wrong_exact_letter_removed_everywhere": ("aabc", "adae"),
    "wrong_partial_steals_later_exact": ("bacd", "aaef"),
    "wrong_alphabet_stops_before_z": ("zabc", "dzef"),
    "wrong_used_letters_marked_with_x": ("abcd", "eaxf"),
    "wrong_singular_fixed_by_replace": ("a" * 12, "a" * 11 + "b"),
    "wrong_zero_partial_found_by_substring": ("k" + "ab" * 5, "k" + "ba" * 5),
    "wrong_lone_partial_always_plural": ("abcd", "eafg"),
    "wrong_both_plural_case_missing": ("abcd", "abdc"),
    "wrong_anagram_wins": ("abcd", "dcba"),
    "wrong_four_exact_wins": ("abcde", "abcdf"),
    "wrong_win_compares_counts_with_is": ("a" * 257, "a" * 257),
    "wrong_counts_packed_in_two_digits": ("ab" * 50, "ba" * 50),
    "wrong_partial_search_does_not_restart": ("abcd", "baef"),
}
