"""The page's requests, checked. Nothing else of a message goes any further."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ssl_core.text import Text

from .limits import FARTHEST_PLACE, MOST_EDITS, Refusal

Edit = tuple[Any, ...]
Check = Callable[[Any], bool]


@dataclass(frozen=True)
class Wish:
    """`ask` is "lesson", "page", "picture" or "recording". Pages, steps and points count from 0."""

    ask: str
    page: int = 0
    edition: str | None = None
    edits: tuple[Edit, ...] = ()
    """In order. `edits.py` says what each does."""
    step: int = -1
    """-1 is the last."""
    shape: Any = "wide"
    inside: str | bool | None = None
    """A view's name, "" for the first, False for none, and None for the scene's own choice."""
    why: int | None = None
    small: bool = False
    """As figures in place of pixels. That takes longer and far fewer bytes, so it suits what a whole class fetches."""


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) <= FARTHEST_PLACE


def _is_index(value: Any) -> bool:
    return type(value) is int and 0 <= value < 2**31


def _is_index_or_none(value: Any) -> bool:
    return type(value) is int and -1 <= value < 2**31


def _is_name(value: Any) -> bool:
    return isinstance(value, str) and len(value) <= 60 and value.isprintable()


def _is_value(value: Any) -> bool:
    return value is None or isinstance(value, bool) or _is_name(value) or _is_number(value)


_EDITS: dict[str, tuple[Check, ...]] = {
    "move": (_is_index, _is_number, _is_number),
    "place": (_is_number, _is_number, _is_index_or_none),
    "erase": (_is_index,),
    "label": (_is_index, _is_index_or_none),
    "algorithm": (_is_name,),
    "set": (_is_name, _is_value),
}


def _is_edit(edit: Any) -> bool:
    checks = _EDITS.get(edit[0]) if isinstance(edit, list) and edit and _is_name(edit[0]) else None
    return checks is not None and len(edit) == len(checks) + 1 and all(map(lambda f, x: f(x), checks, edit[1:]))


_ENTRIES: dict[str, Check] = {
    "page": _is_index,
    "edition": _is_name,
    "edits": lambda edits: isinstance(edits, list) and all(map(_is_edit, edits)),
    "step": _is_index_or_none,
    "shape": lambda shape: shape in ("wide", "upright", "low"),
    "inside": lambda name: name is False or _is_name(name),
    "why": _is_index,
    "small": lambda small: isinstance(small, bool),
}
_TAKES = {
    "lesson": (),
    "page": ("page", "edition", "edits"),
    "picture": tuple(_ENTRIES),
    "recording": ("page", "edition", "shape"),
}


def not_understood(entry: str) -> Refusal:
    return Refusal(400, Text("The request cannot be read: '{entry}' is not right.", entry=entry))


def wish_of(message: Any) -> Wish:
    """Entries that the request does not take are dropped, so equal requests give equal wishes."""
    ask = message.get("ask") if isinstance(message, dict) else None
    if not isinstance(ask, str) or ask not in _TAKES:
        raise not_understood("ask")
    entries = {name: message[name] for name in _TAKES[ask] if message.get(name) is not None}
    if isinstance(edits := entries.get("edits", []), list) and len(edits) > MOST_EDITS:
        raise Refusal(413, Text("A scene takes at most {n} changes. Undo some, or start again.", n=MOST_EDITS))
    for name, value in entries.items():
        if not _ENTRIES[name](value):
            raise not_understood(name)
    entries["edits"] = tuple(map(tuple, edits))
    return Wish(ask, **entries)
