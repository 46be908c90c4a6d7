"""A function's source, and the line that it is at."""

import ast
import dis
import inspect
import sys
import textwrap
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from types import CodeType, FrameType
from typing import Any

from ssl_core.guide import Level, StepKind
from ssl_core.own.description import SourceLine, source_lines


def _functions(thing: Any) -> list[Any]:
    """A function itself, or a class's methods with those that it inherits within its file."""
    if not isinstance(thing, type):
        return [thing] if inspect.isfunction(thing := inspect.unwrap(thing)) else []
    members = (each for kind in thing.__mro__ if kind.__module__ == thing.__module__ for each in vars(kind).values())
    return [function for each in members if inspect.isfunction(function := getattr(each, "__func__", each))]


def globals_in(code: CodeType) -> set[str]:
    """The names from outside that it uses. `ssl_core.show` counts as `show`."""
    loaded = {each.argval for each in dis.get_instructions(code) if each.opname in ("LOAD_GLOBAL", "LOAD_NAME")}
    inner = (globals_in(each) for each in code.co_consts if isinstance(each, CodeType))
    return loaded.union({"show"} & set(code.co_names), *inner)


def names_in(thing: Any) -> set[str]:
    """As `globals_in`, for a function or a class."""
    bases = {base.__name__ for base in getattr(thing, "__bases__", ())}
    return bases.union(*(globals_in(function.__code__) for function in _functions(thing)))


def code_of(thing: Any) -> str:
    """The source of a function or a class, and of all that it uses from its own file."""
    reached, texts = _functions(thing), []
    for function in reached:
        with suppress(OSError):
            texts.append(inspect.getsource(function))
        used = (function.__globals__.get(name) for name in sorted(names_in(function)))
        for helper in (each for each in used if getattr(each, "__module__", None) == function.__module__):
            reached.extend(each for each in _functions(helper) if each not in reached)
    return "\n".join([f"def {getattr(thing, '__name__', '')}".lower(), thing.__doc__ or "", *texts])


class Source:
    """A function's lines, and which of them to light while one of its statements runs."""

    def __init__(self, function: Any) -> None:
        while not inspect.isfunction(function := inspect.unwrap(function)) and hasattr(function, "func"):
            function = function.func  # A partial.
        self.function = function
        self.code = getattr(function, "__code__", None) or function.__call__.__code__
        self.name, self.summary = self.code.co_name.strip("<>"), (inspect.getdoc(function) or "").partition("\n\n")[0]
        self.first = self.last = self.code.co_firstlineno
        self.spans: dict[int, range] = {}
        try:
            text = textwrap.dedent(inspect.getsource(self.code))
            tree = ast.parse(text)
        except (OSError, SyntaxError):  # It was typed at a prompt, or is a lambda within a longer statement.
            self.lines: list[SourceLine] = source_lines([f"def {self.name}{inspect.signature(function)}"], self.first)
            return
        ast.increment_lineno(tree, self.first - 1)
        docstring: range = range(0)
        for node in ast.walk(tree):
            if isinstance(node, ast.stmt) and not hasattr(node, "body"):
                span = range(node.lineno, (node.end_lineno or node.lineno) + 1)
                self.spans |= dict.fromkeys(span, span)
                if isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant) and self.summary:
                    docstring = docstring or span
        self.lines = [line for line in source_lines(text.split("\n"), self.first) if line.number not in docstring]
        self.last = self.lines[-1].number

    def kinds(self) -> dict[str, StepKind]:
        def lit(number: int) -> tuple[int, ...]:
            span = self.spans.get(number, (number,))
            return tuple(place for place, line in enumerate(self.lines, 1) if line.number in span)

        file = Path(self.code.co_filename).name
        place = file if file.removesuffix(".py").isidentifier() else self.name  # A notebook's cell has no file name.
        return {
            f"line-{n.number}": StepKind(f"{place}:{n.number}", lit(n.number), "{sentence}", Level.ROUND)
            for n in self.lines
        }

    def line_among(self, stack: Iterable[tuple[FrameType, int]], otherwise: int) -> int:
        """The first of these frames' lines that is the function's own."""
        numbers = {line.number for line in self.lines}
        return next(
            (n for at, n in stack if at.f_code.co_filename == self.code.co_filename and n in numbers), otherwise
        )


class Ending:
    """The line at which a function has returned."""

    def __init__(self, source: Source) -> None:
        self._source = source
        self._frame: FrameType | None = None

    @property
    def line(self) -> int:
        return self._source.line_among([(self._frame, self._frame.f_lineno)] if self._frame else [], self._source.last)

    @contextmanager
    def watched(self) -> Iterator[None]:
        """A profile hook catches the function's frame as it starts, and then removes itself."""

        def catch(frame: Any, event: str, _: Any) -> None:
            if frame.f_code is self._source.code:
                self._frame = frame
                sys.setprofile(None)

        if sys.getprofile() is None:
            sys.setprofile(catch)
        try:
            yield
        finally:
            if sys.getprofile() is catch:
                sys.setprofile(None)
