"""Samples: deliberately wrong topLevelFunctionNames solutions for testing the grader."""

import re
import string

QUOTES = ('"""', "'''", '"', "'")


def opening_quote(code, i, quotes=QUOTES):
    return next((quote for quote in quotes if code.startswith(quote, i)), "")


def string_end(code, i, quote):
    """Return the index just past the string whose contents start at i."""
    while i < len(code) and not code.startswith(quote, i):
        i += 2 if code[i] == "\\" else 1
    return i + len(quote)


def comment_end(code, i):
    end = code.find("\n", i)
    return len(code) if end == -1 else end


def starts_def(code, i):
    return (i == 0 or code[i - 1] == "\n") and code.startswith("def ", i)


def read_name(code, i):
    return code[i + 4:code.find("(", i)]


def scan(code, opener=opening_quote, closer=string_end, comment=comment_end,
         is_def=starts_def, name=read_name):
    """List every top-level definition correctly, except for the steps the caller replaces."""
    names, i = [], 0
    while i < len(code):
        quote = opener(code, i)
        if quote:
            i = closer(code, i + len(quote), quote)
        elif code[i] == "#":
            i = comment(code, i)
        else:
            if is_def(code, i):
                names.append(name(code, i))
            i += 1
    return names


def join(names):
    return ".".join(dict.fromkeys(names))


def join_unless(names, seen):
    result = ""
    for name in names:
        if not seen(name, result):
            result += name + "."
    return result[:-1]


def wrong_duplicate_test_is_substring(code):
    return join_unless(scan(code), lambda name, result: name in result)


def wrong_duplicate_test_matches_suffix(code):
    return join_unless(scan(code), lambda name, result: name + "." in result)


def wrong_duplicate_test_matches_prefix(code):
    return join_unless(scan(code), lambda name, result: "." + name in "." + result)


def wrong_duplicate_test_ignores_case(code):
    return join_unless(scan(code), lambda name, result: name.lower() in result.lower().split("."))


def wrong_duplicate_test_misses_latest_name(code):
    return join_unless(scan(code), lambda name, result: f".{name}." in "." + result[:-1])


def wrong_backslashes_ignored(code):
    def closer(text, i, quote):
        end = text.find(quote, i)
        return len(text) if end == -1 else end + len(quote)
    return join(scan(code, closer=closer))


def wrong_escaped_backslash_escapes_quote(code):
    def closer(text, i, quote):
        while i < len(text) and not (text.startswith(quote, i) and text[i - 1] != "\\"):
            i += 1
        return i + len(quote)
    return join(scan(code, closer=closer))


def wrong_escape_looks_back_only_two(code):
    def closer(text, i, quote):
        while i < len(text):
            escaped = text[i - 1] == "\\" and text[i - 2] != "\\"
            if text.startswith(quote, i) and not escaped:
                break
            i += 1
        return i + len(quote)
    return join(scan(code, closer=closer))


def wrong_raw_strings_have_no_escapes(code):
    def closer(text, i, quote):
        if text[:i - len(quote)].endswith(("r", "R")) and quote in text[i:]:
            return text.find(quote, i) + len(quote)
        return string_end(text, i, quote)
    return join(scan(code, closer=closer))


def wrong_short_string_ends_at_newline(code):
    def closer(text, i, quote):
        end = string_end(text, i, quote)
        return end if len(quote) == 3 else min(end, comment_end(text, i))
    return join(scan(code, closer=closer))


def wrong_either_triple_quote_closes(code):
    def closer(text, i, quote):
        choices = QUOTES[:2] if len(quote) == 3 else (quote,)
        return min(string_end(text, i, choice) for choice in choices)
    return join(scan(code, closer=closer))


def wrong_opening_triple_overlaps_closing(code):
    return join(scan(code, closer=lambda text, i, quote: string_end(
        text, i - len(quote) + 1, quote)))


def wrong_closing_triple_swallows_more_quotes(code):
    def closer(text, i, quote):
        end = string_end(text, i, quote)
        while len(quote) == 3 and text.startswith(quote[0], end):
            end += 1
        return end
    return join(scan(code, closer=closer))


def wrong_empty_string_skips_a_character(code):
    return join(scan(code, closer=lambda text, i, quote: string_end(text, i + 1, quote)))


def wrong_only_triple_quotes_tracked(code):
    return join(scan(code, opener=lambda text, i: opening_quote(text, i, QUOTES[:2])))


def wrong_triple_quotes_read_one_at_a_time(code):
    return join(scan(code, opener=lambda text, i: opening_quote(text, i, QUOTES[2:])))


def wrong_comments_stripped_before_strings(code):
    return join(scan(re.sub("#.*", "", code)))


def wrong_comment_needs_space_before_it(code):
    def comment(text, i):
        return comment_end(text, i) if i == 0 or text[i - 1].isspace() else i + 1
    return join(scan(code, comment=comment))


def wrong_backslash_continues_comment(code):
    return join(scan(code, comment=lambda text, i: string_end(text, i, "\n")))


def wrong_def_prefix_without_space(code):
    def is_def(text, i):
        line = text[i:comment_end(text, i)]
        return (i == 0 or text[i - 1] == "\n") and line.startswith("def") and "(" in line
    return join(scan(code, is_def=is_def))


def wrong_header_must_fit_on_one_line(code):
    return join(scan(code, is_def=lambda text, i: (
        starts_def(text, i) and ":" in text[i:comment_end(text, i)])))


def wrong_name_stops_at_digit(code):
    def name(text, i):
        end = i + 4
        while text[end] in string.ascii_letters + "_":
            end += 1
        return text[i + 4:end]
    return join(scan(code, name=name))


def wrong_def_removed_from_inside_name(code):
    return join(scan(code, name=lambda text, i: (
        text[i:text.find("(", i)].replace("def", "").strip())))


def wrong_unterminated_last_line_dropped(code):
    return join(scan(code[:code.rfind("\n") + 1]))


F = "def f(): pass\n"
G = "def g(): pass\n"

WITNESSES = {
    "wrong_duplicate_test_is_substring": ("def afb(): pass\n" + F,),
    "wrong_duplicate_test_matches_suffix": ("def half(): pass\n" + F,),
    "wrong_duplicate_test_matches_prefix": ("def foo(): pass\n" + F,),
    "wrong_duplicate_test_ignores_case": ("def F(): pass\n" + F,),
    "wrong_duplicate_test_misses_latest_name": (F + F,),
    "wrong_backslashes_ignored": ("s = 'it\\'s'\n" + F,),
    "wrong_escaped_backslash_escapes_quote": ("s = '\\\\'\n" + F,),
    "wrong_escape_looks_back_only_two": ("s = '\\\\\\''\n" + F,),
    "wrong_raw_strings_have_no_escapes": ("s = r'\\''\n" + F,),
    "wrong_short_string_ends_at_newline": ("s = 'a\\\ndef g(): pass'\n" + F,),
    "wrong_either_triple_quote_closes": ('s = """\'\'\'\n' + G + '"""\n' + F,),
    "wrong_opening_triple_overlaps_closing": ('s = """"a\n' + G + '"""\n' + F,),
    "wrong_closing_triple_swallows_more_quotes": ('s = """a""""b"\n' + F,),
    "wrong_empty_string_skips_a_character": ("s = ''\n" + F,),
    "wrong_only_triple_quotes_tracked": ("s = \"'''\"\n" + F,),
    "wrong_triple_quotes_read_one_at_a_time": ("s = '''it's'''\n" + F,),
    "wrong_comments_stripped_before_strings": ("s = '#'\n" + F,),
    "wrong_comment_needs_space_before_it": ("x = 1# it's one\n" + F,),
    "wrong_backslash_continues_comment": ("# C:\\\n" + F,),
    "wrong_def_prefix_without_space": ("default = int()\n" + F,),
    "wrong_header_must_fit_on_one_line": ("def f(a,\n      b): pass\n",),
    "wrong_name_stops_at_digit": ("def f2(): pass\n",),
    "wrong_def_removed_from_inside_name": ("def undefined(): pass\n",),
    "wrong_unterminated_last_line_dropped": (F + "def g(): pass",),
}
