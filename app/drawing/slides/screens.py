"""A slide that is too long for legible type runs on to further screens, each of which takes a click.

The breaks are those of a 16:9 stage, so that the window and every export count the same screens and clicks.
"""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

from PySide6.QtCore import QSizeF

from ssl_core.scenes.markup import line_of
from ssl_core.scenes.slides import Block, blocks

from ..theme import LIGHT
from ..type import SMALLEST
from .sizes import sized

Screen = tuple[Block, ...]
SPACING, LEAST_PICTURE = 0.4, 6
"""In ems."""
_PICTURE_ON_A_FULL_SCREEN = 9
_ALONE, _BESIDE_A_PLOT = (880, 444, 20), (356, 456, 18)
"""The width and height of a screen, and the type that fills it once a slide has several."""
_WORD = re.compile(r"[!-~]{1,40}\s*|.", re.S)


@lru_cache(maxsize=256)
def screens(slide: str, is_alone: bool) -> tuple[Screen, ...]:
    """At least one. `is_alone` tells that no plot stands beside the slide."""
    width, height, size = _ALONE if is_alone else _BESIDE_A_PLOT
    room = height + SPACING * SMALLEST
    if all((room := room - _height(row, SMALLEST, width, LEAST_PICTURE)) >= 0 for row in rows(blocks(slide))):
        return (blocks(slide),)
    filled: list[list[Block]] = [[]]
    used, limit = 0.0, height + SPACING * size
    for row in _short_rows(blocks(slide), size, width, limit - 3 * size):  # That leaves room for a heading.
        needed, last = _height(row, size, width), filled[-1]
        starts_section = row[0].heading and not row[0].column and used > limit / 2
        if last and (used + needed > limit or starts_section):
            filled.append([])
            used = 0
            while len(last) > 1 and _leads_to(last[-1], (filled[-1] or row)[0]):
                if (more := used + _height(last[-1:], size, width)) + needed > limit:
                    break
                filled[-1].insert(0, last.pop())
                used = more
        filled[-1] += row
        used += needed
    return tuple(_with_clicks(filled))


def _leads_to(block: Block, following: Block) -> bool:
    """A heading stays with what it heads, and words with the formula that ends their sentence."""
    return not block.column and (bool(block.heading) or (block.kind, following.kind) == ("text", "formula"))


def last_click(slide: str, is_alone: bool) -> int:
    return max((block.click for block in screens(slide, is_alone)[-1]), default=0)


def last_screen_fits(slide: str, room: QSizeF) -> bool:
    """Beside a plot, in the smallest legible type."""
    heights = (_height(row, SMALLEST, room.width(), LEAST_PICTURE) for row in rows(screens(slide, False)[-1]))
    return sum(heights) <= room.height() + SPACING * SMALLEST


def screen_at(slide: str, is_alone: bool, clicks: int) -> int:
    return sum(screen[0].click <= clicks for screen in screens(slide, is_alone)[1:])


def rows(screen: Iterable[Block]) -> Iterator[list[Block]]:
    """Each is one block, or all the blocks of columns that stand side by side."""
    for row, group in groupby(screen, lambda block: block.column and block.column.row):
        found = list(group)
        yield from [found] if row else ([block] for block in found)


def _height(row: Sequence[Block], size: int, width: float, picture: int = _PICTURE_ON_A_FULL_SCREEN) -> float:
    """With the space beneath it."""
    columns: Counter[object] = Counter()
    for block in row:
        tall = picture * size if block.kind == "picture" else sized(block, size, width, LIGHT.ink).box.height()
        columns[block.column] += tall + SPACING * size  # type: ignore[assignment]
    return max(columns.values(), default=0)


def _short_rows(whole: Iterable[Block], size: int, width: float, limit: float) -> Iterator[list[Block]]:
    """Columns that no screen can hold follow each other, and such a block is cut."""
    for row in rows(whole):
        if _height(row, size, width) <= limit:
            yield row
            continue
        for block in (each._replace(column=None) for each in row):
            units, start = _units(block), 0
            while start < len(units):
                ends = range(start + 2, min(len(units), start + 2000) + 1)
                count = 1 + bisect_left(
                    ends,
                    True,
                    key=lambda end: _height([_part(block, units, start, end)], size, width) > limit,  # noqa: B023
                )
                yield [_part(block, units, start, start + count)]
                start += count


def _units(block: Block) -> list:
    """The words, lines or rows between which it can be cut."""
    if block.kind == "text":
        words = ((part, [part.source] if part.is_formula else _WORD.findall(part.source)) for part in block.line)
        return [part._replace(source=word) for part, each in words for word in each] or [None]
    return block.source.split("\n") if block.kind == "code" else list(block.rows[1:]) or [None]


def _part(block: Block, units: list, start: int, end: int) -> Block:
    if len(units) == 1:
        return block
    block, kept = block._replace(marker="" if start else block.marker), units[start:end]
    if block.kind == "table":
        return block._replace(rows=(block.rows[0], *kept))
    return block._replace(source="\n".join(kept)) if block.kind == "code" else block._replace(line=line_of(kept))


def _with_clicks(filled: list[list[Block]]) -> Iterator[Screen]:
    added, before = 0, -1
    for screen in filled:
        added += screen[0].click == before
        before = screen[-1].click
        yield tuple(block._replace(click=block.click + added) for block in screen)
