"""What a QPainter draws, as numbered figures. Steps share most of their figures, so a whole run stays small."""

import base64
import io
import math
import re
from collections.abc import Callable, Hashable, Iterator
from functools import lru_cache
from typing import Any
from xml.etree import ElementTree

import imageio.v3 as imageio
import numpy as np
from cachetools import LRUCache
from PIL import Image
from PySide6.QtCore import QBuffer, QPointF, Qt
from PySide6.QtGui import QPainter
from PySide6.QtSvg import QSvgGenerator

from ssl_core.arrays import Floats, Ints
from ssl_core.jobs.collecting import without_collecting

from ...drawing.layers import KeepingPainter, Paint
from ...drawing.type import SMALLEST, font
from ..svg_generator import svg_generator
from .outlines import UNITS, Outlines, parsed

_SVG, _LINK = "{http://www.w3.org/2000/svg}", "{http://www.w3.org/1999/xlink}href"
_PAINT = ("fill", "stroke", "opacity")
_LENGTHS = ("stroke-width", "stroke-dasharray", "stroke-dashoffset")
_MOST_LOSSLESS_PIXELS = 512 * 512
_LAYER, _MOST_LAYERS, _BOX_ELEMENTS = "layer", 32, 5
_SQUARE = np.array([[0, 0], [1, 0], [1, 1], [0, 1]])

Attributes = tuple[tuple[str, str], ...]


def webp_address(pixels: Ints, **settings: Any) -> str:
    data = imageio.imwrite("<bytes>", pixels, extension=".webp", **settings)
    return f"data:image/webp;base64,{base64.b64encode(data).decode()}"


class Vectors:
    """A figure is a style's number followed by its parts. drawing.js turns the figures back into SVG.

    A style is the attributes of a path, or of an image that stands at its only part, and the figure that clips it.
    """

    def __init__(self) -> None:
        self.outlines = Outlines()
        self.styles: dict[tuple[str, int | None], int] = {}
        self.figures: dict[tuple[int, ...], int] = {}
        self._figure = lru_cache(maxsize=50_000)(self._new_figure)
        self._layers = LRUCache[Hashable, list[int]](_MOST_LAYERS)

    def layer(self, key: Hashable, size: tuple[int, int], paint: Paint) -> list[int]:
        """As `record`, but `paint` is not called again for a recent `key`."""
        if (figures := self._layers.get(key)) is None:
            figures = self._layers[key] = self.record(size, paint)
        return figures

    def record(self, size: tuple[int, int], paint: Callable[[QPainter], object]) -> list[int]:
        """The numbers of the figures that `paint` draws, back to front."""
        generator = svg_generator(buffer := QBuffer(), size)
        with (painter := _Painter(generator, self, size)):
            paint(painter)
        with without_collecting():  # The tree's elements are many, and go as soon as they are read.
            return self._read(bytes(buffer.data().data()), painter.layers)

    def _read(self, svg: bytes, layers: list[list[int]]) -> list[int]:
        root = ElementTree.fromstring(svg)
        clips = {
            f"url(#{clip.get('id')})": self._figure((), None, "path", tuple(clip[0].items()))
            for clip in root.iter(f"{_SVG}clipPath")
        }
        return list(self._figures_in(root, clips, None, layers))

    def packed(self) -> dict[str, Any]:
        """Columns of differences, which deflate best."""
        parts = np.array([value for figure in self.figures for value in figure[1:]], int).reshape(-1, 3)
        return {
            "units": UNITS,
            "outlines": list(self.outlines.paths),
            "styles": list(self.styles),
            "figureStyles": [figure[0] for figure in self.figures],
            "figureLengths": [len(figure) // 3 for figure in self.figures],
            "parts": np.diff(parts, axis=0, prepend=0).T.tolist(),
        }

    def _figures_in(
        self, group: ElementTree.Element, clips: dict[str, int], clip: int | None, layers: list[list[int]]
    ) -> Iterator[int]:
        """Each of Qt's groups states its whole style, so only the clip is inherited."""
        clip, state = clips.get(group.get("clip-path", ""), clip), tuple(group.items())
        lines = []
        for element in group:
            tag = element.tag.removeprefix(_SVG)
            if tag == "polyline":
                lines.append(element)
            elif tag == "g":
                yield from self._figures_in(element, clips, clip, layers)
            elif tag == "text" and (words := element.text or "").startswith(_LAYER):
                yield from layers[int(words.removeprefix(_LAYER))]
            elif tag not in ("title", "desc", "defs"):
                yield self._figure(state, clip, tag, tuple(element.items()))
        if lines:  # A graph's edges become one figure.
            path = "".join(_path_through(line.attrib["points"]) for line in lines)
            own = {name: value for name, value in lines[0].items() if name != "points"} | {"d": path}
            yield self._figure(state, clip, "path", tuple(own.items()))

    def _new_figure(self, state: Attributes, clip: int | None, tag: str, own: Attributes) -> int:
        values = dict(state + own)
        matrix, scale = _transform(values.get("transform", "matrix(1,0,0,1,0,0)"))

        def pair(first: str, second: str) -> Floats:
            return np.array([values.get(first, 0), values.get(second, 0)], float)

        paint = tuple(item for item in values.items() if item[0].startswith(_PAINT))
        style = _style(paint, UNITS if values.get("vector-effect") == "non-scaling-stroke" else scale)
        if tag in ("circle", "ellipse"):
            x, y = (pair("cx", "cy") @ matrix[:2] + matrix[2]).round().astype(int).tolist()
            radii = pair("r", "r") if tag == "circle" else pair("rx", "ry")
            parts = [self.outlines.number(_ellipse(radii, matrix)), x, y]
        elif tag == "image":
            x, y = (pair("x", "y") @ matrix[:2] + matrix[2]).round().astype(int).tolist()
            style, parts = _image(values, pair("width", "height") * scale), [self.outlines.number(""), x, y]
        elif tag == "rect":
            corners = pair("x", "y") + pair("width", "height") * _SQUARE
            parts = self.outlines.place(["LLLZ"], corners @ matrix[:2] + matrix[2])
        else:
            path = _path_through(values["points"]) + "Z" if tag == "polygon" else values.get("d", "")
            subpaths, points = parsed(path)
            parts = self.outlines.place(subpaths, points @ matrix[:2] + matrix[2])
        figure = (self.styles.setdefault((style, clip), len(self.styles)), *parts)
        return self.figures.setdefault(figure, len(self.figures))


class _Painter(KeepingPainter):
    """Letters are drawn as outlines, so a text is free to stand for a layer, by its place in `layers`."""

    def __init__(self, generator: QSvgGenerator, vectors: Vectors, size: tuple[int, int]) -> None:
        super().__init__(generator)
        self._vectors, self._size = vectors, size
        self.layers: list[list[int]] = []

    def draw_kept(self, key: Hashable, paint: Paint) -> None:
        if self.opacity() < 1 or self.clipPath().elementCount() > _BOX_ELEMENTS:
            paint(self)
            return
        transform, clip = self.transform(), self.clipBoundingRect() if self.hasClipping() else None

        def paint_alone(painter: QPainter) -> None:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setTransform(transform)
            if clip is not None:
                painter.setClipRect(clip)
            paint(painter)

        place = transform.m11(), transform.m22(), transform.dx(), transform.dy(), clip and clip.getRect()
        self.layers.append(self._vectors.layer((key, place), self._size, paint_alone))
        self.save()
        self.setFont(font(SMALLEST))
        self.setPen(Qt.GlobalColor.black)
        self.drawText(QPointF(), f"{_LAYER}{len(self.layers) - 1}")
        self.restore()


def _transform(words: str) -> tuple[Floats, float]:
    """The matrix, and how much it enlarges."""
    a, b, c, d, _, _ = entries = [UNITS * float(entry) for entry in words[7:-1].split(",")]
    return np.array(entries).reshape(3, 2), math.sqrt(abs(a * d - b * c))


def _path_through(points: str) -> str:
    return "M" + " L".join(points.split()) if points.strip() else ""


@lru_cache(maxsize=1024)
def _style(paint: Attributes, scale: float) -> str:
    kept = {"fill-rule": "evenodd"} | dict(paint)
    for name in kept.keys() & _LENGTHS:
        kept[name] = re.sub(r"[\d.]+(e[-+]\d+)?", lambda length: f"{float(length[0]) * scale:.0f}", kept[name])
    return "path" + "".join(f' {name}="{value}"' for name, value in kept.items() if not _is_opaque(name, value))


def _is_opaque(name: str, value: str) -> bool:
    return name.endswith("opacity") and value == "1"


def _ellipse(radii: Floats, matrix: Floats) -> str:
    """From its middle."""
    axes = radii[:, None] * matrix[:2]
    (x, y), (long, short) = axes[0].round().astype(int), np.hypot(*axes.T)
    arc = f"a{long:.0f} {short:.0f} {np.degrees(np.arctan2(y, x)):.0f} 0 0"
    return f"m{x} {y}{arc} {-2 * x} {-2 * y}{arc} {2 * x} {2 * y}z"


def _image(values: dict[str, str], size: Floats) -> str:
    """A large matrix, a point's picture, or a plot with too many points for vectors."""
    picture = Image.open(io.BytesIO(base64.b64decode(values[_LINK].partition(",")[2]))).convert("RGBA")
    box = f'image width="{size[0]:.0f}" height="{size[1]:.0f}" preserveAspectRatio="none"'
    if picture.width * picture.height <= _MOST_LOSSLESS_PIXELS:
        return f'{box} class="cells" href="{webp_address(np.asarray(picture), lossless=True)}"'
    # A plot comes at a resolution for print.
    return f'{box} href="{webp_address(np.asarray(picture.reduce(2)), quality=75, method=2)}"'
