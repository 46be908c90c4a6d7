"""Joins what was edited in the window with what was edited in the text, line by line."""

from difflib import SequenceMatcher
from itertools import takewhile
from operator import eq

_Change = tuple[int, int, tuple[str, ...]]
"""The lines from one place up to another, and what stands there instead."""


def _changes(base: list[str], edited: list[str]) -> set[_Change]:
    """The equal lines at both ends are set aside first, since comparing takes the square of what is left."""
    head = len(list(takewhile(bool, map(eq, base, edited))))
    tail = len(list(takewhile(bool, map(eq, reversed(base[head:]), reversed(edited[head:])))))
    base, edited = base[head : len(base) - tail], edited[head : len(edited) - tail]
    steps = SequenceMatcher(None, base, edited).get_opcodes()
    return {(head + start, head + end, tuple(edited[a:b])) for kind, start, end, a, b in steps if kind != "equal"}


def merged(base: str, mine: str, theirs: str) -> str | None:
    """None if both have changed the same line, or have added lines at the same place."""
    lines = base.split("\n")
    changes = sorted(_changes(lines, mine.split("\n")) | _changes(lines, theirs.split("\n")))
    for (start, end, _), (later_start, later_end, _) in zip(changes, changes[1:], strict=False):
        if later_start < end or (start, end) == (later_start, later_end):
            return None
    for start, end, instead in reversed(changes):
        lines[start:end] = instead
    return "\n".join(lines)
