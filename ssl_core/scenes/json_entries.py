"""Reading and writing a JSON object by a table of its entries, with a message that says what a bad entry must be."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, fields, replace
from difflib import get_close_matches
from typing import Any, NamedTuple

from ssl_core.text import InputError, Text


@dataclass(frozen=True, eq=False)
class Stored:
    """Something that a file holds as an object."""

    unknown: Mapping[str, Any] = field(default_factory=dict, kw_only=True, compare=False, repr=False)
    """The object's entries that mean nothing to sslviz. They are saved again as they were read."""


def without_unknown(value: Any) -> Any:
    """At every depth."""
    if type(value) is tuple:
        return tuple(map(without_unknown, value))
    if not isinstance(value, Stored):
        return value
    parts = {part.name: without_unknown(getattr(value, part.name)) for part in fields(value)}
    return replace(value, **parts | {"unknown": {}})


class Invalid(Exception):
    """A value is not what its entry expects."""


@dataclass
class Reading:
    """What a reader may consult: the object's entries that were read before its own, and the file's notes."""

    values: dict[str, Any] = field(default_factory=dict)
    notes: list[Text] = field(default_factory=list)


class Kind(NamedTuple):
    """How a value is read and written. `expected` completes "It must be …"."""

    expected: Text
    read: Callable[[Any, Reading], Any]
    write: Callable[[Any], Any] = lambda value: value


REQUIRED = object()

Entries = Mapping[str, tuple[Kind, Any]]
"""By key, which is also the attribute's name: the kind, and the JSON that stands in when it is missing or null."""


def require(holds: Any) -> None:
    if not holds:
        raise Invalid


def read_entries(content: Any, entries: Entries, notes: list[Text]) -> dict[str, Any]:
    """The values, read in the table's order, as the arguments of a `Stored`. Each unknown key gets a note."""
    require(type(content) is dict)
    unknown = {key: value for key, value in content.items() if key not in entries}
    notes += [note for key in unknown if (note := _unknown(key, entries)) not in notes]
    reading = Reading({"unknown": unknown}, notes)
    for key, (kind, default) in entries.items():
        value = default if content.get(key) is None else content[key]
        if value is REQUIRED:
            raise InputError("Its entry '{name}' is missing. It must be {what}.", name=key, what=kind.expected)
        try:
            reading.values[key] = None if value is None else kind.read(value, reading)
        except Invalid:
            raise InputError(
                "Its entry '{name}' is not valid. It must be {what}.", name=key, what=kind.expected
            ) from None
    return reading.values


def write_entries(record: Stored, entries: Entries) -> dict[str, Any]:
    values = {key: getattr(record, key) for key in entries}
    known = {key: None if value is None else entries[key][0].write(value) for key, value in values.items()}
    return {**known, **record.unknown}


def _unknown(key: str, entries: Entries) -> Text:
    if near := get_close_matches(key, entries, n=1):
        return Text("The unknown entry '{name}' is ignored. Did you mean '{near}'?", name=key, near=near[0])
    return Text("The unknown entry '{name}' is ignored.", name=key)


def plain(of_type: type, expected: Text, holds: Callable[[Any], bool] = lambda _: True) -> Kind:
    """A value that is kept as JSON has it."""

    def read(value: Any, _: Reading) -> Any:
        require(type(value) is of_type and holds(value))
        return value

    return Kind(expected, read)


def record(make: Callable[..., Any], entries: Entries) -> Kind:
    return Kind(
        Text("an object with the entries {names}", names=list(entries)),
        lambda value, reading: make(**read_entries(value, entries, reading.notes)),
        lambda value: write_entries(value, entries),
    )


def several(item: Kind, expected: Text | None = None, holds: Callable[[Any], bool] = lambda _: True) -> Kind:
    """A list, read as a tuple."""

    def read(values: Any, reading: Reading) -> tuple[Any, ...]:
        require(type(values) is list)
        items = tuple(item.read(value, reading) for value in values)
        require(holds(items))
        return items

    expected = expected or Text("a list, each item {what}", what=item.expected)
    return Kind(expected, read, lambda values: [item.write(value) for value in values])


def unless_empty(kind: Kind, instead: Any) -> Kind:
    return kind._replace(read=lambda value, reading: kind.read(value, reading) or instead)


TEXT = plain(str, Text("text in quotes"))
SWITCH = plain(bool, Text("true or false"))
WHOLE_NUMBER = plain(int, Text("a whole number"))
