"""Words for people, kept as template and values so that they can be shown later in any language.

In a template, `~i~` is a subscript and `^2^` a superscript. Placeholders take Python's format specs and these:

    {i:point}         a 0-based point number, shown as x1, x2, ...
    {rows:points}     several of them
    {c:class}         an index into the log's classes, shown by name
    {n:swap|swaps}    the singular or the plural, by n

A float with no spec gets three significant digits. A value may be another `Text`, or a list. Values are never
read as template or markup.
"""

import html
import re
from collections.abc import Callable, Sequence
from functools import lru_cache
from numbers import Integral, Real
from string import Formatter
from typing import Any

Translate = Callable[[str], str]

_MOST_LISTED = 8
_SUBSCRIPT = re.compile(r"~([^~\s]+)~")
_SUPERSCRIPT = re.compile(r"\^([^^\s]+)\^")


def short_number(value: float) -> str:
    """Three significant digits, without an exponent where a reader would not expect one."""
    if 999.5 <= abs(value) < 1e7:
        return f"{value:,.0f}".replace("-", "−")
    digits, _, exponent = f"{value + 0.0:.3g}".partition("e")
    return (f"{digits}e{int(exponent)}" if exponent else digits).replace("-", "−")


def apply_markup(literal: str, rich: bool) -> str:
    """Turn `~i~` and `^2^` into HTML, or into plain text."""
    if rich:
        return _SUPERSCRIPT.sub(r"<sup>\1</sup>", _SUBSCRIPT.sub(r"<sub>\1</sub>", html.escape(literal, quote=False)))
    return _SUPERSCRIPT.sub(r"^\1", _SUBSCRIPT.sub(r"\1", literal))


@lru_cache(maxsize=4096)
def _parsed(template: str, rich: bool) -> tuple[tuple[str, str | None, str], ...]:
    """Each stretch of fixed words, marked up, with the name and the spec of the placeholder after it."""
    return tuple((apply_markup(words, rich), name, spec or "") for words, name, spec, _ in Formatter().parse(template))


class Text:
    """An English template, which is also its key in a translation, and the values that fill it."""

    __slots__ = ("template", "values")

    def __init__(self, template: str, /, **values: Any) -> None:
        self.template = template
        self.values = values

    def render(self, translate: Translate = str, class_names: Sequence[str] = (), rich: bool = False) -> str:
        """The finished words: plain, or with `rich` as HTML in which every value is escaped."""
        parts = _parsed(translate(self.template), rich)
        if len(parts) == 1 and parts[0][1] is None:
            return parts[0][0]

        def show(value: Any, spec: str) -> str:
            if isinstance(value, Text):
                return value.render(translate, class_names, rich)
            if spec == "points" or isinstance(value, list | tuple):
                shown = [show(item, spec.removesuffix("s")) for item in value[:_MOST_LISTED]]
                return ", ".join(shown + ["…"] * (len(value) > _MOST_LISTED))
            words = _format(value, spec, class_names)
            return html.escape(words) if rich else words

        return "".join(words if name is None else words + show(self.values[name], spec) for words, name, spec in parts)

    def __str__(self) -> str:
        return self.render()

    def __repr__(self) -> str:
        return f"Text({self.template!r}, **{self.values!r})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Text) or self.template != other.template:
            return False
        return self.values is other.values or repr(self.values) == repr(other.values)

    def __hash__(self) -> int:
        return hash(self.template)


class TextWithNames(Text):
    """A text that outlives its run, and so carries the names of its classes. Names given to `render` come first."""

    __slots__ = ("class_names",)

    def __init__(self, text: Text, class_names: Sequence[str]) -> None:
        super().__init__(text.template, **text.values)
        self.class_names = class_names

    def render(self, translate: Translate = str, class_names: Sequence[str] = (), rich: bool = False) -> str:
        return super().render(translate, class_names or self.class_names, rich)


def _format(value: Any, spec: str, class_names: Sequence[str]) -> str:
    if spec == "point":
        return f"x{int(value) + 1}"
    if spec == "class":
        return class_names[value] if 0 <= value < len(class_names) else str(value + 1)
    if "|" in spec:
        return spec.split("|")[int(value != 1)]
    if isinstance(value, Integral) and not isinstance(value, bool):
        return format(value, spec or ",").replace("-", "−")
    if isinstance(value, Real) and not isinstance(value, bool):
        return format(value, spec).replace("-", "−") if spec else short_number(float(value))
    return format(value, spec)


class InputError(ValueError):
    """The user's data or settings cannot be used. The message names the cause and what to do."""

    def __init__(self, template: str, /, **values: Any) -> None:
        super().__init__(template)
        self.text = Text(template, **values)

    def __str__(self) -> str:
        return str(self.text)

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.text.template,), self.__dict__
