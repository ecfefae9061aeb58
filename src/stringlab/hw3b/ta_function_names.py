"""Top-level function names: read the code from left to right."""


def topLevelFunctionNames(code: str) -> str:
    """Join the names of the top-level functions with dots, each name once."""
    names = ""
    i = 0
    while i < len(code):
        if code[i] == "#":
            i = skipComment(code, i)
        elif code[i] == "'" or code[i] == '"':
            i = skipString(code, i)
        else:
            if code[i] == "d" and startsDefinition(code, i):
                name = code[i + len("def ") : code.find("(", i)]
                names = addName(names, name)
            i += 1
    return names


def skipComment(code: str, i: int) -> int:
    """Return the index at which the comment that starts at index i ends."""
    end = code.find("\n", i)
    if end == -1:
        return len(code)
    return end


def skipString(code: str, i: int) -> int:
    """Return the index just after the string that opens at index i."""
    quote = code[i]
    tripleQuote = quote + quote + quote
    if code.startswith(tripleQuote, i):
        quote = tripleQuote
    i += len(quote)
    while i < len(code) and not code.startswith(quote, i):
        if code[i] == "\\":
            i += 1  # what follows a backslash cannot end the string
        i += 1
    return i + len(quote)


def startsDefinition(code: str, i: int) -> bool:
    """Tell whether the word def stands at index i, at the left margin."""
    isAtMargin = i == 0 or code[i - 1] == "\n"
    return isAtMargin and code.startswith("def ", i)


def addName(names: str, name: str) -> str:
    """Add a name to the end of the names, unless it is there already."""
    if names == "":
        return name
    # The dots keep f from being found inside fg.
    if "." + name + "." in "." + names + ".":
        return names
    return names + "." + name
