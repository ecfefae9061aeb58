"""Get the compiled code of the modules that run beside a learner's, to send to a backend."""

from functools import cache
from importlib.util import find_spec
from types import CodeType

from .inside import PRIVATE_PACKAGE


@cache
def private_modules(names: tuple[str, ...]) -> list[tuple[str, CodeType]]:
    """Return each module's code, with the name that its private copy is to have."""
    package = __name__.partition(".")[0]
    modules = []
    for name in names:
        spec = find_spec(f"{package}.{name}")
        code = spec.loader.get_code(spec.name)  # type: ignore[union-attr]
        modules.append((f"{PRIVATE_PACKAGE}.{name}", code))
    return modules
