"""Import private copies of our modules, whose builtins a learner's code cannot rebind.

The learner's process cannot import stringlab, which holds answers. It is sent this module's code,
and that of the few others which it needs.
"""

import builtins
import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import CodeType, ModuleType

_PACKAGE = "_grader"
_REAL_BUILTINS = dict(vars(builtins))


class _Importer:
    def __init__(self, code_by_name: dict[str, CodeType]) -> None:
        self._code = {f"{_PACKAGE}.{name}": code for name, code in code_by_name.items()}

    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] != _PACKAGE:
            return None
        return ModuleSpec(name, self, is_package=name not in self._code)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if module.__name__ in self._code:
            vars(module)["__builtins__"] = _REAL_BUILTINS
            exec(self._code[module.__name__], vars(module))


def import_privately(name: str, code_by_name: dict[str, CodeType]) -> ModuleType:
    """Import one of some modules, each of which is named as it is within stringlab."""
    sys.meta_path.insert(0, _Importer(code_by_name))
    return import_module(f"{_PACKAGE}.{name}")
