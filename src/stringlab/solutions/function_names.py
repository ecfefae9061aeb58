"""Top-level function names: find each def that is real, unindented code.

The search jumps from one def at the margin to the next, and then catches up
on the strings and comments in between, to see whether one of them hides it.
"""

import unicodedata
from collections import OrderedDict
from collections.abc import Iterator


def topLevelFunctionNames(code: str) -> str:
    """Join the names of the top-level functions with dots, each name once."""
    if '\r' in code:
        code = code.replace('\r\n', '\n').replace('\r', '\n')
    # Searching the answer so far for each new name would take quadratic time.
    return '.'.join(OrderedDict.fromkeys(findDefinedNames(code)))


def findDefinedNames(code: str) -> 'Iterator[str]':
    """Yield the name of every top-level def, repeats included."""
    scanned = 0
    i = code.find('def')
    while i != -1:
        if isMargin(getLead(code, i)):
            scanned = skipStringsAndComments(code, scanned, i)
            name = readName(code, i + len('def'))
            if scanned == i and name != '':
                yield name
        i = code.find('def', findOrEnd(code, '\n', i))


def findOrEnd(code: str, text: str, start: int) -> int:
    """Find text from start on; text that is missing is at the very end."""
    i = code.find(text, start)
    return len(code) if i == -1 else i


def getLead(code: str, i: int) -> str:
    """Return what comes before index i on its line and lines joined to it."""
    start = code.rfind('\n', 0, i) + 1
    while code.endswith('\\\n', 0, start):
        above = code.rfind('\n', 0, start - 1) + 1
        if code[above:start].strip(' \t\f\\\n') not in ('', 'async'):
            break  # that backslash belongs to a comment or a string
        start = above
    return code[start:i]


def isMargin(lead: str) -> bool:
    """Tell whether a def after this lead is an unindented statement."""
    indent, keyword, gap = lead.partition('async')
    # A form feed cancels the indentation before it; a backslash settles it.
    indent += '\\'
    if ' \\' in indent or '\t\\' in indent:
        return False
    isOneWord = keyword != '' and gap == ''
    return (indent + gap).strip(' \t\f\\\n') == '' and not isOneWord


def readName(code: str, afterDef: int) -> str:
    """Return the name that follows def, or '' after a word like default."""
    blanks = ' \t\f\\\n'
    start = afterDef
    while start < len(code) and code[start] in blanks:
        start += 1
    if start == afterDef:
        return ''
    end, enders = start, blanks + '(['
    while end < len(code) and code[end] not in enders:
        end += 1
    # Python reads some look-alike letters as the same name.
    return unicodedata.normalize('NFKC', code[start:end])


def skipStringsAndComments(code: str, i: int, goal: int) -> int:
    """Go from i to goal, or past it to the end of the string that holds it."""
    comment = single = double = -1
    while i < goal:
        # Search again only for the marks that were passed.
        if comment < i:
            comment = findBefore(code, '#', i, goal)
        if single < i:
            single = findBefore(code, "'", i, goal)
        if double < i:
            double = findBefore(code, '"', i, goal)
        i = single if single < double else double
        if comment < i:
            i = findOrEnd(code, '\n', comment)
        elif i < goal and isFString(code, i):
            i = skipFString(code, i)
        elif i < goal:
            i = skipPlainString(code, i)
    return i


def findBefore(code: str, mark: str, start: int, end: int) -> int:
    """Find a mark between start and end; one that is missing is at end."""
    i = code.find(mark, start, end)
    return end if i == -1 else i


def getQuote(code: str, i: int) -> str:
    """Return the single or triple quote that starts at index i."""
    triple = code[i] + code[i] + code[i]
    return triple if code.startswith(triple, i) else code[i]


def skipPlainString(code: str, i: int) -> int:
    """Return the index just after the string that opens at index i."""
    quote = getQuote(code, i)
    end = code.find(quote, i + len(quote))
    while end != -1 and code[end - 1] == '\\' and isEscaped(code, end):
        end = code.find(quote, end + 1)
    return len(code) if end == -1 else end + len(quote)


def isEscaped(code: str, i: int) -> bool:
    """Tell whether an odd number of backslashes comes before index i."""
    start = i
    while code[start - 1] == '\\':
        start -= 1
    return (i - start) % 2 == 1


def isFString(code: str, i: int) -> bool:
    """Tell whether the quote at index i has the prefix f or t, raw or not."""
    if code[i - 1] not in 'fFtTrR':
        return False
    if code.endswith(('if', 'not', 'assert', 'await', 'except'), 0, i):
        return False  # a keyword may stand right before a quote
    prefix = code[max(i - 2, 0):i].lower()
    return prefix.endswith(('f', 't', 'fr', 'tr'))


# An f-string's fields hold code, which can hold more f-strings. The string
# called nesting records all that is still open, innermost first: a quote for
# an f-string, { for a field, ( for any bracket, and : for a format spec.

def skipFString(code: str, i: int) -> int:
    """Return the index just after the f-string that opens at index i."""
    deeperThanPythonAllows = 1000
    nesting = getQuote(code, i)
    i += len(nesting)
    while nesting != '':
        if i >= len(code) or len(nesting) > deeperThanPythonAllows:
            return len(code)
        if code[i] not in '\'"\\#:()[]{}\n':
            i += 1
        elif nesting[0] in '{(':
            i, nesting = stepInField(code, i, nesting)
        elif nesting[0] == ':':
            i, nesting = i + 1, stepInFormatSpec(code[i], nesting)
        else:
            i, nesting = stepInText(code, i, nesting)
    return i


def stepInText(code: str, i: int, nesting: str) -> 'tuple[int, str]':
    """Take one step through the literal text of an f-string."""
    quote = getQuote(nesting, 0)
    if code.startswith(quote, i):
        return i + len(quote), nesting[len(quote):]
    isEscape = code[i] == '\\' and not code.startswith('{', i + 1)
    if isEscape or code.startswith('{{', i):
        return i + 2, nesting
    if code[i] == '{':
        return i + 1, '{' + nesting
    return i + 1, nesting


def stepInField(code: str, i: int, nesting: str) -> 'tuple[int, str]':
    """Take one step through the code between an f-string's braces."""
    if code[i] == '#':
        return findOrEnd(code, '\n', i), nesting
    if code[i] in '\'"':
        if not isFString(code, i):
            return skipPlainString(code, i), nesting
        quote = getQuote(code, i)
        return i + len(quote), quote + nesting
    if code[i] in '([{':
        return i + 1, '(' + nesting
    if code[i] in ')]}':
        return i + 1, nesting[1:]
    if code[i] == ':' and nesting[0] == '{':
        return i + 1, ':' + nesting[1:]
    return i + 1, nesting


def stepInFormatSpec(character: str, nesting: str) -> str:
    """Return the nesting after one character of a spec, such as >{width}."""
    if character == '{':
        return '{' + nesting
    if character == '}':
        return nesting[1:]
    if character == '\n' and len(getQuote(nesting.lstrip(':'), 0)) == 1:
        return '{' + nesting[1:]  # only triple quotes let a spec span lines
    return nesting
