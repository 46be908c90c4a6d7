"""Where the blocks of one screen stand. All have their places from the start, so a click moves nothing."""

from collections.abc import Mapping
from functools import lru_cache, partial
from itertools import groupby

from PySide6.QtCore import QRectF, QSizeF, Qt

from ssl_core.scenes.markup import Styled, file_name
from ssl_core.scenes.slides import Block

from ...i18n import tr
from ..type import SMALLEST, SMALLEST_FOR_USERS
from .pictures import picture_of
from .screens import LEAST_PICTURE, SPACING, Screen, rows, screens
from .sizes import Sized, room_of, sized

_LARGEST, _LARGEST_IN_A_COLUMN, _COLUMN = 25, 20, 600
_LARGEST_ON_SEVERAL, _LARGEST_ON_SEVERAL_IN_A_COLUMN = 20, 18
_MOST_SPACING = 0.9


def slide_layout(
    slide: str, images: Mapping[str, bytes], is_alone: bool, screen: int, room: QSizeF, ink: str
) -> list[Sized]:
    """The boxes are from the room's top left corner."""
    every, is_wide = screens(slide, is_alone), room.width() > _COLUMN
    largest = _LARGEST if is_wide else _LARGEST_IN_A_COLUMN
    if len(every) > 1:
        largest = _LARGEST_ON_SEVERAL if is_wide else _LARGEST_ON_SEVERAL_IN_A_COLUMN
    shown = tuple(_or_excuse(block, images) for block in every[screen])
    files = tuple((block.source, images[block.source]) for block in shown if block.kind == "picture")
    return _layout(shown, files, largest, len(every) == 1, room.width(), room.height(), ink)


def _or_excuse(block: Block, images: Mapping[str, bytes]) -> Block:
    if block.kind != "picture" or (block.source in images and not picture_of(images[block.source]).size.isEmpty()):
        return block
    excuse = tr("(The picture '{name}' is not in this lesson.)", name=file_name(block.source))
    return block._replace(kind="text", line=(Styled(excuse),))


@lru_cache(maxsize=64)
def _layout(
    screen: Screen,
    files: tuple[tuple[str, bytes], ...],
    largest: int,
    is_whole: bool,
    width: float,
    height: float,
    ink: str,
) -> list[Sized]:
    """In the largest type at which all fits. Pictures share the room that the words leave.

    Only a room much smaller than a 16:9 stage's takes the type below the legible size, so that nothing is lost.
    """
    arranged = partial(_arranged, screen, dict(files), width, height, ink)
    for size in range(largest, SMALLEST_FOR_USERS - 1, -1):
        least = LEAST_PICTURE * size
        placed, bottom = arranged(size, SPACING * size, least)
        # The screens of one slide keep the same type, however wide a formula is.
        if bottom <= height and (size <= SMALLEST or not is_whole or all(each.fits for each in placed)):
            break
    low, high = float(least), height
    while files and high - low > 0.5:
        middle = (low + high) / 2
        low, high = (middle, high) if arranged(size, SPACING * size, middle)[1] <= height else (low, middle)
    spare = max(height - arranged(size, SPACING * size, low)[1], 0)
    spacing = min(SPACING * size + spare / (len(screen) + 1), _MOST_SPACING * size)
    is_centered = bool(screen) and screen[0].on_title_page
    placed, bottom = arranged(size, SPACING * size if is_centered else spacing, low)
    drop = max(height - bottom, 0) * 0.45 * is_centered
    return [each._replace(box=each.box.translated(0, drop)) for each in placed]


def _arranged(
    screen: Screen,
    files: Mapping[str, bytes],
    width: float,
    height: float,
    ink: str,
    size: int,
    spacing: float,
    picture_height: float,
) -> tuple[list[Sized], float]:
    """The blocks, and where the lowest ends."""
    placed, top = [], 0.0
    for row in rows(screen):
        bottom = top
        for _, column in groupby(row, lambda block: block.column):
            y = top
            for block in column:
                if block.kind == "picture":
                    tallest = min(picture_height, (block.height or 1) * height)
                    each = _sized_picture(block, files[block.source], size, width, tallest, ink)
                else:
                    each = sized(block, size, width, ink)
                box = each.box.translated(0, y)
                if block.kind == "formula" and not each.text:
                    box.setHeight(min(box.height(), height - 3 * size))
                placed.append(each._replace(box=box))
                y = box.bottom() + spacing * (3 if block.on_title_page and block.heading == 1 else 1)
                bottom = max(bottom, y)
        top = bottom
    return placed, max((each.box.bottom() for each in placed), default=0)


def _sized_picture(block: Block, file: bytes, size: int, width: float, height: float, ink: str) -> Sized:
    picture, room = picture_of(file), room_of(block, size, width)
    shown = picture.size.scaled(room.width() * (block.width or 1), height, Qt.AspectRatioMode.KeepAspectRatio)
    box = QRectF(room.center().x() - shown.width() / 2, 0, shown.width(), shown.height())
    return Sized(block, box, size, partial(picture.draw, ink=ink))
