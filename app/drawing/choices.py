"""A question's choices, lettered for the back row, with which are right and how many have chosen each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPolygonF

from ssl_core.scenes.scene import CHOICE_LETTERS

from .pens import fill, outline
from .rich_text import rich_text
from .theme import LIGHT, Theme, mix
from .type import SMALLEST, SMALLEST_FOR_USERS, Align, draw_line

_GAP = 6
_LETTER, _COUNT, _PADDING = 2.1, 2.3, 0.25
"""In ems. A count always has its room, so that the words stand still when it appears."""


@dataclass(frozen=True)
class Choices:
    words: tuple[str, ...]
    right: tuple[int, ...] = ()
    """Those that are shown as right."""
    picked: int | None = None
    """What the user has clicked. It is shown as wrong if `is_wrong`."""
    is_wrong: bool = False
    counts: tuple[int, ...] = ()
    """How many have chosen each, if that is shown."""

    def color(self, number: int, theme: Theme) -> str:
        if number in self.right:
            return theme.right
        if number == self.picked:
            return theme.alert if self.is_wrong else theme.accent
        return theme.muted if self.right else theme.ink  # A blue A would look like the legend's class A.


class Grid(NamedTuple):
    """The choices run along its rows. They are all as wide, so that their bars can be compared."""

    size: int
    """Of the type."""
    columns: int
    rows: tuple[float, ...]
    """Their heights."""

    @property
    def height(self) -> float:
        return sum(self.rows) + _GAP * (len(self.rows) - 1)

    def boxes(self, box: QRectF, count: int) -> list[QRectF]:
        width, found = _cell_width(box.width(), self.columns), []
        for number in range(count):
            row, column = divmod(number, self.columns)
            top = box.top() + sum(self.rows[:row]) + _GAP * row
            found.append(QRectF(box.left() + column * (width + _GAP), top, width, self.rows[row]))
        return found

    def words_box(self, cell: QRectF) -> QRectF:
        return cell.adjusted((_LETTER + 0.4) * self.size, 0, -_COUNT * self.size, 0)

    def letter_box(self, cell: QRectF) -> QRectF:
        return QRectF(cell.left(), cell.top(), _LETTER * self.size, cell.height())


def _cell_width(width: float, columns: int) -> float:
    return (width + _GAP) / columns - _GAP


def _grids(words: tuple[str, ...], width: float, size: int) -> Iterator[Grid]:
    """From one column to one row. No column is so narrow that it would break a word or shrink a formula."""
    for columns in sorted({ceil(len(words) / rows) for rows in range(1, len(words) + 1)}):
        room = max(_cell_width(width, columns) - (_LETTER + 0.4 + _COUNT) * size, size)
        texts = [rich_text(each, size, room, LIGHT.ink) for each in words]
        wraps = any(text.height > 2 * size or text.is_too_wide for text in texts)
        if columns == 1 or not wraps or (room > 12 * size and not any(text.is_too_wide for text in texts)):
            heights = [max(text.height, 1.35 * size) + 2 * _PADDING * size for text in texts]
            yield Grid(size, columns, tuple(max(heights[i : i + columns]) for i in range(0, len(words), columns)))


@lru_cache(maxsize=64)
def grid_of(words: tuple[str, ...], width: float, largest: int, wanted: float, most: float) -> Grid:
    """No taller than `wanted` if type near the `largest` allows that. Only `most` makes the type small."""

    def within(height: float, sizes: Sequence[int]) -> Iterator[Grid]:
        return (grid for size in sizes for grid in _grids(words, width, size) if grid.height <= height)

    good = range(largest, max(largest - 5, SMALLEST), -1)
    for size in range(good[-1], SMALLEST_FOR_USERS - 1, -1):
        lowest = min(_grids(words, width, size), key=lambda grid: grid.height)
        if lowest.height <= most:
            break
    return next(within(min(wanted, most), good), lowest)


def draw_choices(painter: QPainter, box: QRectF, grid: Grid, choices: Choices, theme: Theme) -> list[QRectF]:
    """Tells where each went."""
    cells = grid.boxes(box, len(choices.words))
    for number, cell in enumerate(cells):
        _draw_choice(painter, cell, grid, choices, number, theme)
    return cells


def _draw_choice(painter: QPainter, cell: QRectF, grid: Grid, choices: Choices, number: int, theme: Theme) -> None:
    is_right, is_picked = number in choices.right, number == choices.picked
    is_wrong, color = is_picked and choices.is_wrong, choices.color(number, theme)
    letter, size = grid.letter_box(cell), grid.size
    fill(painter, mix(theme.paper, color, 0.12) if is_right or is_picked else theme.paper)
    painter.drawRect(cell)
    if choices.counts:
        # The longest bar ends before its count.
        track = QRectF(letter.topRight(), QPointF(grid.words_box(cell).right(), cell.bottom()))
        track.setWidth(track.width() * choices.counts[number] / max(*choices.counts, 1))
        fill(painter, mix(theme.paper, theme.accent if color == theme.ink else color, 0.4))
        painter.drawRect(track)
        count = QRectF(QPointF(grid.words_box(cell).right(), cell.top()), cell.bottomRight() - QPointF(0.25 * size, 0))
        draw_line(painter, count, str(choices.counts[number]), size, theme.ink, Align.AlignRight, bold=True)
    fill(painter, color)
    painter.drawRect(letter)
    outline(painter, color if is_right or is_picked else theme.rule, 3 if is_right or is_picked else 1)
    painter.drawRect(cell)
    if is_right or is_wrong:
        _draw_verdict(painter, letter.center() + QPointF(0.5 * size, 0), 0.3 * size, is_right, theme.paper)
        letter.setWidth(1.2 * size)
    draw_line(painter, letter, CHOICE_LETTERS[number], size, theme.paper, Align.AlignHCenter, bold=True)
    box = grid.words_box(cell)
    ink = theme.muted if color == theme.muted and not choices.counts else theme.ink
    text = rich_text(choices.words[number], size, max(box.width(), size), ink)
    text.draw(painter, QPointF(box.left(), box.center().y() - text.height / 2))


def _draw_verdict(painter: QPainter, middle: QPointF, reach: float, is_right: bool, color: str) -> None:
    """A tick or a cross, so that color is not all that tells."""
    outline(painter, color, 0.45 * reach)
    strokes = [[(-1, 0), (-0.3, 0.9), (1, -1)]] if is_right else [[(-1, -1), (1, 1)], [(-1, 1), (1, -1)]]
    for stroke in strokes:
        painter.drawPolyline(QPolygonF([middle + QPointF(x, y) * reach for x, y in stroke]))
