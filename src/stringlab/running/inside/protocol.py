"""What the two sides say to each other.

A request is a marshalled tuple: one of the requests below, and its arguments. A reply is JSON,
which can be read without trusting it: [results, steps, printed, details]. A result is an answer,
or {"mishap": [kind, name, text, line, stack, unchanged]}.
"""

LOAD, CALL, TRACE, COVER, SCREEN = range(5)
ODD_VALUE, TOO_LONG, ERROR, STUCK, SKIPPED = range(5)
ENTER, LINE, LEAVE, RAISE = range(4)

MODULE = "homework"
FILENAME = "homework.py"
# No source can spell these, so they never clash with a learner's names.
FUEL, NEXT, COMPRESS = "<fuel>", "<next>", "<compress>"
