"""The kinds of case. A case is something to do with a learner's file.

Each kind is one class, which knows how it is run, compared, shown, packed and made simpler. The
rest of the engine asks a case for these, or for its `way`. Only a plain `Call` is singled out, as
most cases are one and reports give its `args`.
"""

import builtins
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from enum import Enum, auto
from functools import lru_cache
from types import CodeType
from typing import TYPE_CHECKING, Any, ClassVar, Literal, NamedTuple, TypeVar

from .differences import Aspect, Difference, Standard, output_of
from .observing import Capture, Observation, Raised, Subject, TestFailure, as_observed, as_raised
from .programs import observe_command, observe_program
from .showing import shown, shown_call
from .shrinking import shorter, simpler_args, simpler_typing
from .text import fenced, join_words
from .validation import AssignmentError, checked_tuple, require, require_file_name
from .values import copied, literal, value_key

if TYPE_CHECKING:
    from .variations import Variations

_Case = TypeVar("_Case", bound="Case")
KINDS: "dict[str, type[Case]]" = {}
"""Each kind of case, by its name. A class joins as it is defined."""


class Way(Enum):
    """How a kind of case gets at the learner's code."""

    LOADED = auto()
    """We run the file's top level, and the case uses its names. It may leave state behind."""
    PROGRAM = auto()
    """The whole file runs as __main__, in a clean folder and a process of its own."""
    SUITE = auto()
    """A test runner runs it, in one session with all the other tests."""
    SHELL = auto()
    """It starts other programs, into which neither the step meter nor a trace can see."""


TESTS = frozenset({Way.SUITE, Way.SHELL})
"""The ways of the cases that bring their own answers, so that no model is asked."""


class Example(NamedTuple):
    """A case as the statement shows it, in Markdown."""

    form: Literal["prompt", "block", "test"]
    """Lines at the prompt share one block of code, and tests share one list."""
    text: str


class Case:
    """One case. A subclass sets `kind`, and writes `__init__`, `observe` and `shown`.

    Its attributes must be plain data, since they are all that is packed and all that the learner's
    process gets. The other methods have defaults that will do for a start.
    """

    kind: ClassVar[str]
    """Its name in packs and in the JSON of reports."""
    way: ClassVar[Way] = Way.LOADED
    heading: ClassVar[str] = "The smallest input found that breaks {}"
    """Stands above a failure, with the function's name filled in."""
    may_always_shrink: ClassVar[bool] = False
    """Whether what `simpler` yields is fair even if the problem has no `valid=` to ask."""
    answer: Observation | None = None
    """What is expected, if the case itself says so. It is no part of the case's `data`."""

    def __init_subclass__(cls) -> None:
        if "kind" in vars(cls):
            KINDS[cls.kind] = cls

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Case) and self.data == other.data

    def __repr__(self) -> str:
        return self.written()

    # How it is run and compared.

    def observe(self, subject: Subject) -> Any:
        """Carry the case out with the model or a learner's file, and return an Observation.

        An exception that escapes fails the case, and is reported with its line. The case is a copy,
        so the code under test is free to change its values.
        """
        raise NotImplementedError

    def is_bare(self, effects: Collection[str]) -> bool:
        """Tell whether `observe` gives just the function's value, and no Observation round it."""
        return False

    def differences(
        self, seen: dict[str, Any], wanted: dict[str, Any], standard: Standard
    ) -> Iterator[Difference]:
        """Compare one dict of an observation with the model's.

        This looks at "returned", "raised", "printed" and "arguments", and at no other key.
        """
        if not standard.is_right_result(seen, wanted):
            yield Difference(Aspect.RESULT, "", wanted, seen)
            if "raised" in seen:  # It was cut short, so the rest can only be wrong too.
                return
        printed = [standard.tidied(each.get("printed", "")) for each in (wanted, seen)]
        if any(printed):
            yield from standard.texts.differences("what it prints", *printed)
        if seen.get("arguments") != wanted.get("arguments"):
            label = "the arguments afterwards"
            yield Difference(Aspect.ARGUMENTS, label, wanted["arguments"], seen["arguments"])

    # How it is shown.

    def shown(self, function: str, file: str = "") -> str:
        """Show it as a learner would type it, given the names of their function and their file."""
        raise NotImplementedError

    def shown_in_full(self, function: str, file: str) -> str:
        """Show it at the head of a failure, with any files that a learner needs to repeat it."""
        return self.shown(function, file)

    def label(self, function: str, file: str) -> str:
        """Show it beside another case, with whatever is typed into it too."""
        return self.shown(function, file)

    def written(self) -> str:
        """Write it as the Python that an author would put in the assignment."""
        fields = (f"{name}={literal(value)}" for name, value in self.data.items() if name != "kind")
        return f"{type(self).__name__}({', '.join(fields)})"

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        """Show it in the statement, with the model's answer."""
        return Example("prompt", _at_the_prompt(self.shown(function, file), answer[0], effects))

    @classmethod
    def what_counts(cls, effects: Collection[str]) -> list[str]:
        """Return the sentences in which the statement says what counts in this kind of case."""
        return []

    @property
    def statements(self) -> Sequence[str]:
        """Its own lines of Python, if its observation has a dict for each."""
        return ()

    @property
    def code(self) -> str:
        """Any Python that it holds, which may use other names than the problem's."""
        return "\n".join(self.statements)

    # How other cases are made from it.

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        """What an author's `valid`, `smaller` or `size` is given. Cases are sorted by its size."""
        return tuple(value for name, value in self.data.items() if name != "kind"), {}

    def ask(self, function: Callable[..., Any]) -> Any:
        """Call one of an author's functions on a copy of the `arguments`."""
        args, kwargs = copied(self.arguments)
        return function(*args, **kwargs)

    def simpler(self) -> "Iterator[Case]":
        """Yield the cases that are a step simpler, the biggest steps first."""
        yield from ()

    def varied(self, variations: "Variations") -> "Case":
        """Return a case that is a little different.

        `assignment test` looks among these for cases that the author lacks, and `explain` tries a
        mended file on them.
        """
        return self

    def up_to(self, statement: int) -> "Case":
        """Return the case without the `statements` after this one."""
        return self

    # How it is packed and sent.

    @property
    def data(self) -> Any:
        """The case as plain data. Packs hold this, so its fields must keep their names."""
        return {"kind": self.kind} | {k: v for k, v in vars(self).items() if k != "answer"}

    @property
    def key(self) -> bytes:
        """Bytes that are equal just for the same case."""
        return value_key(self.data)

    @classmethod
    def unpacked(cls, **fields: Any) -> "Case":
        """Make a case from the fields in a pack. Override this to check them too."""
        return object.__new__(cls).with_fields(**fields)

    def copy(self: _Case) -> _Case:
        """Return a case that shares nothing with this one. Raises NotPlainError."""
        return self.with_fields(**copied(vars(self)))

    def with_fields(self: _Case, **fields: Any) -> _Case:
        """Return a case like this one but for some attributes, which are not checked."""
        case = object.__new__(type(self))
        case.__dict__ = vars(self) | fields
        return case


def case_from_data(data: Any) -> Case:
    """Undo `Case.data`, for data that this same program has made."""
    if type(data) is tuple:
        call = object.__new__(Call)
        call.args = data
        return call
    case = object.__new__(KINDS[data["kind"]])
    case.__dict__ = {name: value for name, value in data.items() if name != "kind"}
    return case


class Call(Case):
    """A call of the problem's function. Without keywords, a bare tuple of arguments will do.

    Args:
        *args: The arguments, as plain data.
        **kwargs: The keyword arguments.

    >>> Call("ff", base=16).shown("parse")
    "parse('ff', base=16)"
    """

    kind = "call"
    kwargs: Mapping[str, Any] = {}

    def __init__(self, /, *args: Any, **kwargs: Any) -> None:
        self.args = args
        if kwargs:
            self.kwargs = kwargs

    @property
    def values(self) -> tuple[Any, ...]:
        """Every argument, with a keyword or without."""
        return (*self.args, *self.kwargs.values())

    def observe(self, subject: Subject) -> Any:
        if not subject.effects:
            return subject.function(*self.args, **self.kwargs)
        seen: dict[str, Any] = {}
        with Capture(subject.on_output) as output:
            try:
                seen["returned"] = as_observed(subject.function(*self.args, **self.kwargs))
            except Exception as error:
                is_graded = "exception" in subject.effects or "message" in subject.effects
                if not is_graded or isinstance(error, MemoryError):
                    raise
                seen["raised"] = as_raised(error, subject)
        if "output" in subject.effects:
            seen["printed"] = output.take()
        if "arguments" in subject.effects:
            seen["arguments"] = as_observed(self.values)
        return [seen]

    def is_bare(self, effects: Collection[str]) -> bool:
        return not effects

    def shown(self, function: str, file: str = "") -> str:
        return shown_call(function, self.args, self.kwargs)

    def shown_in_full(self, function: str, file: str) -> str:
        return self.shown(function) if self.kwargs else ""  # A Failure has the `args` themselves.

    def written(self) -> str:
        named = [f"{name}={literal(value)}" for name, value in self.kwargs.items()]
        words = ", ".join([*map(literal, self.args), *named])
        return f"Call({words})" if named else literal(self.args)

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        if not effects:
            return Example("prompt", f">>> {self.shown(function)}\n{shown(answer)}")
        lines = [_at_the_prompt(self.shown(function), answer[0], effects)]
        labels = [*(f"argument {index + 1}" for index in range(len(self.args))), *self.kwargs]
        after = answer[0].get("arguments", self.values)
        for label, old, new in zip(labels, self.values, after, strict=True):
            if shown(old) != shown(new):
                lines.append(f">>> # Now {label} is {shown(new)}")
        return Example("prompt", "\n".join(lines))

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        return self.args, self.kwargs

    def simpler(self) -> Iterator[Case]:
        return map(self._with_values, simpler_args(self.values))

    def varied(self, variations: "Variations") -> Case:
        return self._with_values(variations.with_one_varied(list(self.values)))

    @property
    def data(self) -> Any:
        return super().data if self.kwargs else self.args  # There may be 100,000 of them.

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        return cls(*fields["args"], **fields["kwargs"])

    def _with_values(self, values: Sequence[Any]) -> "Call":
        count = len(self.args)
        return Call(*values[:count], **dict(zip(self.kwargs, values[count:], strict=True)))


class Script(Case):
    """A few lines of Python, run as at Python's prompt with the learner's names in sight.

    Each expression's value counts, as does each exception and what the script itself prints.

    Args:
        *lines: The code. A text may hold several lines, and be indented.

    >>> Script("s = Stack()", "s.push(1); s.pop()").statements
    ['s = Stack()', 's.push(1)', 's.pop()']
    """

    kind = "script"
    heading = "The fewest steps found that break {}"
    may_always_shrink = True

    def __init__(self, *lines: str) -> None:
        self.steps = _statements_in("\n".join(checked_tuple(lines, str, "a Script's lines")))
        """The statements. This is their name in packs."""
        require(self.steps, "a Script needs a line of Python")

    def observe(self, subject: Subject) -> Observation:
        observation = []
        own_prints: list[str] = []
        with Capture(subject.on_output) as output:

            def own_print(*values: object, **options: Any) -> None:
                # What the script prints always counts. What the learner's code prints may not.
                earlier = output.take()
                builtins.print(*values, **options)
                own_prints.append((earlier if "output" in subject.effects else "") + output.take())

            namespace = {**subject.namespace, "print": own_print}
            for statement in self.steps:
                seen = _observe_statement(statement, namespace, subject)
                rest = output.take()
                printed = "".join(own_prints) + (rest if "output" in subject.effects else "")
                own_prints.clear()
                observation.append({**seen, "printed": printed} if printed else seen)
        return observation

    def shown(self, function: str, file: str = "") -> str:
        return self.code

    def written(self) -> str:
        return f"Script({', '.join(map(repr, self.steps))})"

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        pairs = zip(self.steps, answer, strict=True)
        return Example(
            "block", fenced((_at_the_prompt(*each, effects) for each in pairs), "python")
        )

    @classmethod
    def what_counts(cls, effects: Collection[str]) -> list[str]:
        return ["It is tried with lines of Python, in which each value and each exception counts."]

    @property
    def statements(self) -> Sequence[str]:
        return self.steps

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        return (self.code,), {}

    def simpler(self) -> Iterator[Case]:
        return (self.with_fields(steps=steps) for steps in shorter(self.steps) if steps)

    def varied(self, variations: "Variations") -> Case:
        spare = [statement for seed in variations.seeds for statement in seed.statements]
        steps = variations.varied_lines(self.steps, spare, variations.varied_statement)
        return self.with_fields(steps=steps)

    def up_to(self, statement: int) -> Case:
        return self.with_fields(steps=self.steps[: statement + 1])

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        return cls(*fields["steps"])


class Input(Case):
    r"""A run of the learner's whole file as a program.

    Its output, its exit status and the files that the model writes all count.

    Args:
        text: What is typed.
        args: The words after the file's name on the command line.
        files: The text of each file to put beside the program, by its name.

    >>> Input("3\n4\n", args=["-v"]).shown("main", "sums.py")
    'python sums.py -v'
    """

    kind = "program"
    way = Way.PROGRAM

    def __init__(
        self, text: str = "", *, args: Sequence[str] = (), files: Mapping[str, str] | None = None
    ) -> None:
        [self.input] = checked_tuple([text], str, "an Input's text")
        self.args = list(checked_tuple(args, str, "an Input's args"))
        self.files = dict(files or {})
        checked_tuple(list(self.files.values()), str, "the texts of an Input's files")
        for name in self.files:
            require_file_name(name)

    def observe(self, subject: Subject) -> Observation:
        return observe_program(subject, self.input, self.args, self.files)

    def differences(
        self, seen: dict[str, Any], wanted: dict[str, Any], standard: Standard
    ) -> Iterator[Difference]:
        if "raised" in seen:
            yield Difference(Aspect.RESULT, "", wanted, seen)
            return
        found = []
        # Where prompts do not count, it is right too to print() the very text of the model's.
        for with_prompts in [True] if "prompts" in standard.effects else [False, True]:
            outputs = [output_of(each["dialogue"], with_prompts) for each in (wanted, seen)]
            found.append(
                [*standard.texts.differences("the output", *map(standard.tidied, outputs))]
            )
        yield from found[0] if all(found) else ()
        yield from _exit_statuses(seen, wanted)
        for name, text in wanted["files"].items():
            written = seen["files"].get(name)
            if written is None or standard.tidied(written) != standard.tidied(text):
                yield Difference(Aspect.TEXT, f"the file {name}", text, written)

    def shown(self, function: str, file: str = "") -> str:
        words = [arg if arg and " " not in arg else repr(arg) for arg in self.args]
        return " ".join(["python", file or f"{function}.py", *words])

    def shown_in_full(self, function: str, file: str) -> str:
        files = [f"# with {name} holding {shown(text, 200)}" for name, text in self.files.items()]
        return "\n".join([self.shown(function, file), *files])

    def label(self, function: str, file: str) -> str:
        return f"{self.shown_in_full(function, file)}\nwith the input {self.input!r}"

    def written(self) -> str:
        options = [f"{name}={self.data[name]!r}" for name in ("args", "files") if self.data[name]]
        return f"Input({', '.join([repr(self.input), *options])})"

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        [seen] = answer
        blocks = []
        for name, text in self.files.items():
            blocks += [f"With this in `{name}`:", fenced(text.splitlines())]
        typed = [text for who, text in seen["dialogue"] if who == "typed"]
        lines = self.input.splitlines()
        if len(typed) < len(lines):  # It reads sys.stdin, which leaves no trace in the dialogue.
            blocks += ["With this input:", fenced(lines)]
        elif typed:
            words = [f"`{line}`" if line.strip() else "an empty line" for line in typed]
            blocks.append(f"Typing {join_words(words)}:")
        screen = "".join(text + "\n" * (who == "typed") for who, text in seen["dialogue"])
        blocks.append(fenced([f"$ {self.shown(function, file)}", *screen.splitlines()]))
        if seen.get("exit status"):
            blocks.append(f"Its exit status is {seen['exit status']}.")
        for name, text in seen["files"].items():
            blocks += [f"It leaves this in `{name}`:", fenced(text.splitlines())]
        return Example("block", "\n\n".join(blocks))

    @classmethod
    def what_counts(cls, effects: Collection[str]) -> list[str]:
        verb = "count too" if "prompts" in effects else "do not count"
        return [
            "Your file is run as a program. Its output and its exit status count.",
            f"The prompts that you give to `input()` {verb}.",
        ]

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        return (self.input,), {}

    def simpler(self) -> Iterator[Case]:
        return (self.with_fields(input=text) for text in simpler_typing(self.input))

    def varied(self, variations: "Variations") -> Case:
        inputs = [seed.input for seed in variations.seeds if isinstance(seed, Input)]
        spare = [line for text in inputs for line in text.splitlines()]
        lines = variations.varied_lines(self.input.splitlines(), spare, variations.varied_typing)
        return self.with_fields(input="".join(f"{line}\n" for line in lines))

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        return cls(fields["input"], args=fields["args"], files=fields["files"])


class SuiteTest(Case):
    """A case that its runner carries out and judges. running/inside/testing/ has the runners."""

    way = Way.SUITE
    heading = "The first test that {} fails"
    answer: Observation | None = [{}]
    name: str
    file = ""
    """The course's file that holds it, if one does."""
    skips = 0
    """How many of its parameters or subtests the solution skips too."""

    def differences(
        self, seen: dict[str, Any], wanted: dict[str, Any], standard: Standard
    ) -> Iterator[Difference]:
        if "test" in seen:
            yield Difference(Aspect.TEST, "", None, TestFailure(*seen["test"]))

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        return (), {}


class NamedTest(SuiteTest):
    """One test of a unittest or pytest file. Authors write `Tests`, which is a list of these."""

    kind = "test"

    def __init__(self, file: str, name: str, skips: int = 0) -> None:
        require_file_name(file)
        require(type(skips) is int and skips >= 0, "skips must be a whole number")
        self.file, self.name = checked_tuple([file, name], str, "the names of Tests")
        if skips:
            self.skips = skips

    def shown(self, function: str, file: str = "") -> str:
        return f"{self.file}: {self.name}"

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        return Example("test", f"`{self.name}` in `{self.file}`")

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        return cls(**fields)


class Doctest(SuiteTest):
    r"""Some `>>>` examples, run by doctest.

    Args:
        source: Their text, or the function or class whose docstring has them.
        name: What a failure calls them. The default is the function's name.
        module: The learner's file whose names they see: the main one by default, or "" for none.
        flags: The names of doctest's options, as in ["ELLIPSIS"].

    >>> Doctest(">>> double(2)\n4", "double").shown("double")
    'the doctest of double'
    """

    kind = "doctest"
    module: str | None = None
    flags: Sequence[str] = ()

    def __init__(
        self,
        source: object,
        name: str = "",
        *,
        module: str | None = None,
        flags: Sequence[str] = (),
    ) -> None:
        import doctest  # These are slow to load, and the learner's process makes no case.
        import inspect

        text = source if isinstance(source, str) else getattr(source, "__doc__", None) or ""
        name = name or getattr(source, "__qualname__", "")
        require(">>>" in text, f"Doctest finds no >>> example in {name or 'its text'}")
        self.name, self.text = checked_tuple([name, inspect.cleandoc(text)], str, "a Doctest")
        if module is not None:
            self.module = module
        if flags := checked_tuple(flags, str, "a Doctest's flags"):
            require(
                set(flags) <= doctest.OPTIONFLAGS_BY_NAME.keys(), f"doctest lacks one of {flags}"
            )
            self.flags = list(flags)

    def shown(self, function: str, file: str = "") -> str:
        return f"the doctest of {self.name or function}"

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        return Example("block", fenced([self.text], "python"))

    @classmethod
    def what_counts(cls, effects: Collection[str]) -> list[str]:
        return ["Its `>>>` examples are run as doctests."]

    @property
    def code(self) -> str:
        return self.text

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        text = fields.pop("text")
        return cls(text, **fields).with_fields(text=text)  # It has been cleaned once already.


class Command(Case):
    r"""A command for the shell, run in the folder of the learner's files.

    Args:
        command: The command line.
        output: What it must print.
        errors: What it must write to standard error. If this is empty, that does not count.
        status: The status with which it must exit.

    >>> Command("python tester.py", output="All passed\n").shown("main")
    'python tester.py'
    """

    kind = "command"
    way = Way.SHELL
    heading = SuiteTest.heading

    def __init__(
        self, command: str, *, output: str = "", errors: str = "", status: int = 0
    ) -> None:
        checked_tuple([command, output, errors], str, "a Command and its output")
        require(type(status) is int, "a Command's status must be an int")
        self.command = command
        expected = {"printed": output, "exit status": status}
        self.answer = [expected | {"standard error": errors} if errors else expected]

    def observe(self, subject: Subject) -> Observation:
        return observe_command(self.command)

    def differences(
        self, seen: dict[str, Any], wanted: dict[str, Any], standard: Standard
    ) -> Iterator[Difference]:
        yield from super().differences(seen, wanted, standard)
        errors, wanted_errors = seen.get("standard error", ""), wanted.get("standard error")
        if wanted_errors and standard.tidied(errors) != standard.tidied(wanted_errors):
            yield Difference(Aspect.TEXT, "the standard error", wanted_errors, errors)
        yield from _exit_statuses(seen, wanted)

    def shown(self, function: str, file: str = "") -> str:
        return self.command

    def example(self, function: str, file: str, answer: Any, effects: Collection[str]) -> Example:
        return Example("test", f"`{self.command}`")

    @classmethod
    def what_counts(cls, effects: Collection[str]) -> list[str]:
        return ["Each command must print what it prints for the solution, and exit alike."]

    @property
    def arguments(self) -> tuple[tuple[Any, ...], Mapping[str, Any]]:
        return (), {}

    @classmethod
    def unpacked(cls, **fields: Any) -> Case:
        return cls(**fields)


def first_differences(
    case: Case, got: Observation, expected: Observation, standard: Standard
) -> list[Difference]:
    """List how the first statement that goes wrong differs from the model's, if one does."""
    for index, (seen, wanted) in enumerate(zip(got, expected, strict=True)):
        if found := list(case.differences(seen, wanted, standard)):
            return [each._replace(statement=index) for each in found]
    return []


def _exit_statuses(seen: dict[str, Any], wanted: dict[str, Any]) -> Iterator[Difference]:
    statuses = wanted["exit status"], seen["exit status"]
    if statuses[0] != statuses[1]:
        yield Difference(Aspect.EXIT_STATUS, "the exit status", *statuses)


def _at_the_prompt(code: str, seen: dict[str, Any], effects: Collection[str]) -> str:
    """Show a statement and what it did, as Python's prompt would."""
    lines = [">>> " + code.replace("\n", "\n... "), *seen.get("printed", "").splitlines()]
    if "raised" in seen:
        error = Raised(*seen["raised"])
        message = f": {error.message}" if "message" in effects and error.message else ""
        lines += ["Traceback (most recent call last):", "  ...", error.types[0] + message]
    elif seen.get("returned") is not None:
        lines.append(shown(seen["returned"]))
    return "\n".join(lines)


def _statements_in(script: str) -> list[str]:
    """Split a script into the text of each of its statements."""
    import ast  # These are slow to load, and the learner's process makes no case.
    import textwrap

    text = textwrap.dedent(script)
    try:
        statements = ast.parse(text).body
    except SyntaxError as error:
        code = (error.text or "").strip()
        raise AssignmentError(f"a Script is not Python, at {code!r:.60}: {error.msg}") from None
    texts = []
    for statement in statements:
        code = ast.get_source_segment(text, statement) or ""
        # That leaves out decorators, and the parentheses round an expression of several lines.
        is_cut = hasattr(statement, "decorator_list") and statement.decorator_list
        is_cut = is_cut or ("\n" in code and isinstance(statement, ast.Expr))
        texts.append(ast.unparse(statement) if is_cut else code)
    return texts


def _observe_statement(code: str, namespace: dict[str, Any], subject: Subject) -> dict[str, Any]:
    """Run one statement of a script. An exception ends only that."""
    compiled, is_expression = _compiled(code)
    try:
        value = eval(compiled, namespace)
        return {"returned": as_observed(value)} if is_expression else {}
    except MemoryError:
        raise
    except Exception as error:
        return {"raised": as_raised(error, subject)}


@lru_cache(maxsize=4096)  # Generated scripts use the same few lines over and over.
def _compiled(code: str) -> tuple[CodeType, bool]:
    try:
        return compile(code, "<script>", "eval", dont_inherit=True), True
    except SyntaxError:
        return compile(code, "<script>", "exec", dont_inherit=True), False
