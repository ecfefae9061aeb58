"""Get the compiled code of the modules that run beside a learner's, to send to a backend."""

from functools import cache
from importlib.machinery import SourceFileLoader, SourcelessFileLoader
from pathlib import Path
from types import CodeType

_PACKAGE = Path(__file__).parents[1]
_FOR_EVERY_FILE = "_support/*", "running/outcome.*", "running/protocol.*", "running/inside/*"
_FOR_TRACES = "running/inside/recording/*"
_FOR_TESTS = "running/inside/testing/*"


@cache
def private_modules(has_tests: bool) -> dict[str, CodeType]:
    """Return each module's code, by its dotted name within the package."""
    modules = {}
    for pattern in *_FOR_EVERY_FILE, _FOR_TRACES, *[_FOR_TESTS] * has_tests:
        for path in _PACKAGE.glob(pattern):
            if path.suffix in (".py", ".pyc") and path.stem != "__init__":
                name = ".".join(path.relative_to(_PACKAGE).with_suffix("").parts)
                # The page has only bytecode.
                loader = SourceFileLoader if path.suffix == ".py" else SourcelessFileLoader
                code = loader(name, str(path)).get_code(name)
                assert code
                modules[name] = code
    return modules
