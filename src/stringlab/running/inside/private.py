"""Load private copies of our modules, whose builtins a learner's code cannot rebind."""

import builtins
from collections.abc import Sequence
from sys import modules
from types import CodeType, ModuleType

_REAL_BUILTINS = dict(vars(builtins))


def load_privately(named_code: Sequence[tuple[str, CodeType]]) -> ModuleType:
    """Run each module that is not loaded yet, in order, and return the last."""
    for name, code in named_code:
        if name not in modules:
            module = modules[name] = ModuleType(name)
            package = name.rpartition(".")[0]
            vars(module).update(__package__=package, __builtins__=dict(_REAL_BUILTINS))
            exec(code, vars(module))
    return modules[name]
