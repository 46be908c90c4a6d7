"""A question's choices as Markdown has them: a task list, in which `- [x]` is right. A translation needs no boxes."""

import re
from collections.abc import Sequence
from typing import NamedTuple

_BULLET = r"( {0,3}(?:[-*+]|\d{1,2}[.)]))"
_TASK = re.compile(_BULLET + r"[ \t]+\[([ xX]?)\](?![(\[])[ \t]*(.*)")
_ITEM = re.compile(_BULLET + r"(?:[ \t]+|$)(?:\[([ xX]?)\](?![(\[])[ \t]*)?(.*)")


class Item(NamedTuple):
    bullet: str
    is_right: bool
    words: str
    lines: list[str]
    """As they were typed, with the empty ones after them."""


class Asked(NamedTuple):
    above: list[str]
    items: list[Item]
    below: list[str]

    @property
    def prompt(self) -> str:
        if not self.items:
            return "\n".join(self.above)
        return "\n".join(filter(None, ("\n".join(lines).strip("\n") for lines in (self.above, self.below))))

    @property
    def choices(self) -> tuple[str, ...]:
        return tuple(item.words for item in self.items)

    @property
    def right(self) -> tuple[int, ...]:
        return tuple(number for number, item in enumerate(self.items) if item.is_right)

    @property
    def as_prompt(self) -> str:
        """For a list that cannot be the choices. It loses its boxes, which would give the answer away."""
        return "\n".join([self.prompt, *(f"- {words}" for words in self.choices)]) if self.items else self.prompt


def read_choices(words: str, needs_boxes: bool = True) -> Asked:
    """The list starts at its first box. Where it needs none and has none, it is the last list."""
    lines = words.split("\n")
    start = next((row for row, line in enumerate(lines) if _TASK.fullmatch(line)), None)
    if start is None and needs_boxes:
        return Asked(lines, [], [])
    # Only the right choice need have a box.
    start = len(lines) if start is None else start
    for row in reversed(range(start)):
        if _ITEM.fullmatch(lines[row]):
            start = row
        elif not lines[row].startswith("  ") and (lines[row].strip() or needs_boxes):
            break
    asked = Asked(lines[:start], [], [])
    for line in lines[start:]:
        if item := _ITEM.fullmatch(line):
            asked.items.append(Item(item[1], item[2] in ("x", "X"), item[3].strip(), [line]))
        elif asked.below or (line[:1].strip() and not asked.items[-1].lines[-1].strip()):
            asked.below.append(line)
        else:
            last = asked.items[-1]
            asked.items[-1] = last._replace(words=f"{last.words} {line.strip()}".strip(), lines=[*last.lines, line])
    return asked


def with_choices(prompt: str, choices: Sequence[str], right: Sequence[int] | None) -> str:
    """With None for `right`, the list has no boxes."""
    boxes = ["" if right is None else "[x] " if number in right else "[ ] " for number in range(len(choices))]
    listed = "\n".join(f"- {box}{words}".rstrip(" ") for box, words in zip(boxes, choices, strict=True))
    return "\n\n".join(filter(None, (prompt, listed)))


def in_style_of(typed: str, words: str, needs_boxes: bool) -> str:
    """`words` with the bullets, gaps and line breaks of the list that was `typed`, so that few of its lines change."""
    old, new = read_choices(typed, needs_boxes), read_choices(words, needs_boxes)
    if not old.items or len(old.items) != len(new.items) or (old.below and old.prompt != new.prompt):
        return words
    lines = list(old.above) if old.prompt == new.prompt else [*new.prompt.split("\n"), *_gap_after(old.above)]
    for had, item in zip(old.items, new.items, strict=True):
        is_same = had.words == item.words and (had.is_right == item.is_right or not needs_boxes)
        lines += had.lines if is_same else [had.bullet + item.lines[0][1:], *_gap_after(had.lines)]
    return "\n".join(lines + old.below)


def _gap_after(lines: Sequence[str]) -> list[str]:
    return [""] * bool(lines and not lines[-1].strip())
