"""What a course forbids, and its style guide. By default, nothing is forbidden."""

import keyword
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Literal

from ..core.validation import (
    Written,
    checked_tuple,
    is_amount,
    require,
    require_types,
    require_writable,
)

COSTLY_RULES = "list", "recursion", "banned-token"
"""The rules that take points from a problem that breaks them."""
BANNABLE_KEYWORDS = (
    "and assert break class continue del for global if import in is lambda nonlocal not or pass "
    "raise try while with yield"
).split()
BANNABLE_SIGNS = [*"+ - * / // % ** << >> & | ^ ~ :=".split(), "{ }"]
STYLE_POINTS = {
    "no-comments": 5,
    "no-tests": 5,
    "no-helpers": 5,
    "missing-name": 2,
    "naming": 2,
    "long-function": 2,
    "numbered-variables": 2,
    "magic-number": 2,
    "global-variable": 2,
    "duplicate-code": 2,
    "dead-code": 2,
    "missing-elif": 2,
    "whitespace": 2,
}
"""Every style rule, with what breaking it costs. `statement.py` has the words for each."""


@dataclass(eq=False, repr=False, kw_only=True)
class StyleGuide(Written):
    """How style is estimated. The estimate stands beside the score, and is not subtracted.

    Args:
        names: "snake_case" or "camelCase", if names must be written one way.
        longest_function: The most lines that a function may have.
        most: The largest deduction, in points.
        skip: Style rules to leave out, such as "magic-number".

    >>> Rules(style=StyleGuide(names="snake_case", skip=["no-tests"])).style.longest_function
    20
    """

    names: Literal["snake_case", "camelCase"] | None = None
    longest_function: int = 20
    most: int = 10
    skip: Collection[str] = ()

    def _tidy(self) -> None:
        is_known = self.names in (None, "snake_case", "camelCase")
        require(is_known, f"names must be 'snake_case' or 'camelCase', not {self.names!r:.40}")
        require_types(self, int, "longest_function", "most")
        self.skip = checked_tuple(self.skip, str, "skip")
        for rule in self.skip:
            require(rule in STYLE_POINTS, f"{rule!r} is not one of {', '.join(STYLE_POINTS)}")


@dataclass(eq=False, repr=False, kw_only=True)
class Rules(Written):
    """What a learner may not use, and what using it costs.

    `replace`, `allowing` and `banning` give changed copies.

    Args:
        allow_lists: If not, lists and the name `list` break the rule "list".
        allow_recursion: If not, recursion breaks the rule "recursion".
        require_recursion: Whether the function or a helper must call itself, under that same rule.
        banned: Names, keywords and signs that break the rule "banned-token". As a dict, each has
            advice on what to write instead.
        cost: The share of a problem's points that a broken rule takes, or a dict of it by rule.
        allow_top_level_code: If not, code outside functions is reported, at no cost.
        longest_line: A longer line is reported, at no cost.
        style: How style is estimated, if it is.

    >>> rules = Rules(allow_recursion=False, banned=["sorted", "while"], cost={"recursion": 0.5})
    >>> rules.cost_of("recursion"), rules.cost_of("banned-token")
    (0.5, 1)
    >>> list(rules.allowing("while").banning("**").banned)
    ['sorted', '**']
    """

    allow_lists: bool = True
    allow_recursion: bool = True
    require_recursion: bool = False
    banned: Collection[str] | Mapping[str, str] = ()
    cost: float | Mapping[str, float] = 1
    allow_top_level_code: bool = True
    longest_line: int | None = None
    style: StyleGuide | None = None

    def _tidy(self) -> None:
        require(
            self.allow_recursion or not self.require_recursion,
            "recursion cannot be both required and banned",
        )
        require_types(
            self,
            bool,
            "allow_lists",
            "allow_recursion",
            "require_recursion",
            "allow_top_level_code",
        )
        require(isinstance(self.longest_line, int | None), "longest_line must be a number or None")
        require(isinstance(self.style, StyleGuide | None), "style must be a StyleGuide() or None")
        advice = self.banned if isinstance(self.banned, Mapping) else {}
        tokens = checked_tuple(self.banned, str, "banned")
        self.banned = {token: _sentence(advice.get(token, "")) for token in tokens}
        for token in tokens:
            is_word = token.isidentifier() and not keyword.iskeyword(token)
            require(
                is_word or token in BANNABLE_KEYWORDS + BANNABLE_SIGNS,
                f"{token!r} cannot be banned: give a bare name, such as 'sort', or one of "
                + " ".join(BANNABLE_KEYWORDS + BANNABLE_SIGNS),
            )
        self._check_cost()

    def _check_cost(self) -> None:
        if isinstance(self.cost, Mapping):
            known = ", ".join(COSTLY_RULES)
            for rule in self.cost:
                require(rule in COSTLY_RULES, f"cost is for {known}, not {rule!r}")
        for share in map(self.cost_of, COSTLY_RULES):
            require(
                is_amount(share) and share <= 1,
                f"cost is a share of a problem's points, from 0 to 1, not {share!r:.40}",
            )

    @property
    def bans(self) -> dict[str, str]:
        """Each banned token with its advice. Where lists are not allowed, `list` is among them."""
        implied = {} if self.allow_lists else {"list": "Keep the values in a string or variables."}
        return implied | dict(self.banned)  # type: ignore[arg-type]

    def cost_of(self, rule: str) -> float:
        """Return the share of a problem's points, from 0 to 1, that breaking this rule takes."""
        if isinstance(self.cost, Mapping):
            return self.cost.get(rule, 1)
        return self.cost

    def allowing(self, *tokens: str) -> "Rules":
        """Return a copy in which these tokens are no longer banned."""
        _require_words(tokens)
        for token in tokens:
            require(token != "list" or token in self.banned, "to allow list, set allow_lists=True")
            require(token in self.banned, f"{token!r} is not banned")
        kept = [token for token in self.banned if token not in tokens]
        return self.replace(banned={token: self.bans[token] for token in kept})

    def banning(self, *tokens: str) -> "Rules":
        """Return a copy in which these tokens are banned too."""
        _require_words(tokens)
        banned = {token: self.bans.get(token, "") for token in [*self.banned, *tokens]}
        return self.replace(banned=banned)


def _require_words(tokens: tuple[object, ...]) -> None:
    for token in tokens:
        require(isinstance(token, str), "give the tokens one by one, as in ('a', 'b')")


def _sentence(advice: object) -> str:
    """Return the advice with a full stop at its end, if it needs one."""
    text = str(advice).strip()
    require_writable(text, "banned")
    if text[-1:].isalnum() or text.endswith(")"):
        return text + "."
    return text
