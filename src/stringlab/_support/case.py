"""What a case is, and how one is carried out.

A case is something to do with a learner's file. Today every case is a call, spelt as the tuple of
its arguments. The layers above only store, send and count cases, and leave it to `observe` to carry
one out. The learner's process loads this module too.
"""

from collections.abc import Callable
from typing import Any, TypeAlias

from .plain import copied

Case: TypeAlias = tuple[Any, ...]


def observe(function: Callable[..., Any], case: Case) -> Any:
    """Carry out a case with a function, and return what is to be compared.

    The model and the learner's function both go through here, so they cannot be treated
    differently. The function may change the case's arguments.
    """
    return function(*case)


def observe_copy(function: Callable[..., Any], case: Case) -> Any:
    """Observe a case that will be needed again, and so must stay as it is."""
    return observe(function, copied(case))
