"""What the recorder remembers of one call, and the variables that the call can see."""

from collections.abc import Iterable, Mapping
from types import FrameType, FunctionType
from typing import Any

from ...protocol import PROGRAM, Span
from .pictures import Camera
from .variables import Changes, Watch, class_attributes, is_variable, names_in

TOP_LEVEL = "<module>"


class Call:
    """One call that has not ended yet. It holds no frame, so a generator can die as it would."""

    def __init__(self, frame: FrameType, camera: Camera) -> None:
        code = frame.f_code
        self.is_program = code.co_name == TOP_LEVEL
        self.function = PROGRAM if self.is_program else code.co_name.strip("<>")
        self.own = Watch(camera)
        own_names = {*code.co_varnames, *code.co_cellvars, *code.co_freevars}
        self._names = [name for name in names_in(code) if self.is_program or name not in own_names]
        self.arguments: dict[str, object] = {}
        self.given = Watch(camera)
        """The arguments as they came, even if their names are later given to other values."""
        self.current: int | None = None
        """The index of the event that takes the effects of what is now running."""
        self.span: Span | None = None
        self.lines_run: set[int] = set()
        self.error: str | None = None
        """The error that is on its way out, or that is being handled."""
        self.error_id = 0
        self.is_raising = False
        self.raised_at: int | None = None

    def own_variables(self, frame: FrameType) -> dict[str, object]:
        """Return the call's local variables, and those that it uses of a function round it."""
        if self.is_program:
            return {}
        code, values = frame.f_code, frame.f_locals
        variables = {}
        for name in (*code.co_varnames, *code.co_cellvars):
            if name in values and not _is_def_of(name, values[name]):
                variables[name] = values[name]
        return variables | variables_named(code.co_freevars, values)

    def shared_changes(self, frame: FrameType, shared: Watch) -> Changes:
        """Look at the globals and class attributes that the call's code names."""
        namespace = frame.f_globals
        variables = variables_named(self._names, namespace)
        for owner, attribute, value in class_attributes(namespace):
            name = f"{owner.__name__}.{attribute}"
            if attribute in self._names:
                variables[name] = value
                # A number or a string here is often just a default, and is news only if it changes.
                if not shared.knows(name) and type(value) in (int, float, str, bool):
                    shared.changes({name: value})
        return shared.changes(variables)


def _is_def_of(name: str, value: object) -> bool:
    return type(value) is FunctionType and value.__name__ == name


def variables_named(names: Iterable[str], namespace: Mapping[str, Any]) -> dict[str, object]:
    """Return those of these names that hold data in a namespace, with their values."""
    present = [name for name in names if name in namespace]
    return {name: namespace[name] for name in present if is_variable(name, namespace[name])}
