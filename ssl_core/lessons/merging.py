"""Joins what was edited in the window with what was edited in the text, line by line."""

from difflib import SequenceMatcher

_Change = tuple[int, int, tuple[str, ...]]
"""The lines from one place up to another, and what stands there instead."""


def _changes(base: list[str], edited: list[str]) -> set[_Change]:
    steps = SequenceMatcher(None, base, edited, autojunk=False).get_opcodes()
    return {(start, end, tuple(edited[first:last])) for kind, start, end, first, last in steps if kind != "equal"}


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
