"""GIF, streamed through Pillow with one palette, and with unchanged pixels left transparent.

imageio's own GIF writer holds every frame until the end, and gives each its own palette, which makes flat colors
flicker. So this goes straight to its back end.
"""

from collections.abc import Iterator
from itertools import combinations, product
from pathlib import Path

import numpy as np
from PIL import GifImagePlugin, Image
from PySide6.QtGui import QImage
from scipy.spatial.distance import cdist

from ssl_core.arrays import Ints

from ..drawing.theme import FIELD_BANDS, Theme, mix
from .film import Film, pixels_of

_TRANSPARENT = 255
_KEEP_PREVIOUS = 1
_SAMPLED_STEPS, _PANE_COLORS = 6, 72


class Palette:
    """The theme's flat colors exactly, and ramps between them for smooth edges. No dithering, so no flicker."""

    def __init__(self, theme: Theme, n_classes: int, samples: Ints | None = None) -> None:
        hues = [*theme.classes[: max(n_classes, 2)]]
        flat = [theme.paper, theme.panel, theme.rule, theme.ink, theme.muted, theme.undecided, theme.highlight]
        flat += [theme.alert, theme.focus, theme.disputed, *theme.classes]
        flat += [theme.band_color(slot, band) for slot in range(-2, len(hues)) for band in range(FIELD_BANDS)]
        ramps = [(theme.paper, theme.ink), (theme.paper, theme.muted), (theme.highlight, theme.ink)]
        ramps += [
            (theme.paper, color) for color in dict.fromkeys([theme.alert, theme.focus, *hues, *theme.classes[3:6:2]])
        ]
        ramps += [(hue, theme.ink) for hue in hues]
        deepest = [theme.band_color(slot, FIELD_BANDS - 1) for slot in range(min(len(hues), 3))]
        ramps += product(deepest, (theme.muted, theme.paper))
        ramps += combinations(hues[:3], 2)
        length = (_TRANSPARENT - len(flat) - _PANE_COLORS * (samples is not None)) // len(ramps)
        blends = [mix(start, end, place / (length + 1)) for start, end in ramps for place in range(1, length + 1)]
        self.colors = np.array([list(bytes.fromhex(color[1:])) for color in dict.fromkeys(flat + blends)])
        if samples is not None:
            self._add_missing(samples)
        # Each color's index + 1, filled in as colors turn up.
        self._known = np.zeros(1 << 24, np.uint8)
        self._known[self.colors @ (1 << 16, 1 << 8, 1)] = np.arange(len(self.colors)) + 1

    def _add_missing(self, samples: Ints) -> None:
        """Panes have washes and heat maps. The free places go to the colors that the sample pixels miss most."""
        colors, counts = np.unique(samples & 0xFFFFFF, return_counts=True)
        rgb = _channels(colors)
        misses = cdist(rgb, self.colors).min(axis=1)
        while len(self.colors) < _TRANSPARENT and misses.any():
            worst = rgb[(misses * counts).argmax()]
            self.colors = np.vstack([self.colors, worst])
            misses = np.minimum(misses, np.linalg.norm(rgb - worst, axis=1))

    def indexes(self, pixels: Ints) -> Ints:
        """A plot is mostly flat, so each run of one color is looked up once."""
        row, begins = pixels.ravel(), np.ones(pixels.size, bool)
        np.not_equal(row[1:], row[:-1], out=begins[1:])
        starts = np.flatnonzero(begins)
        return self._nearest(row[starts]).repeat(np.diff(starts, append=len(row))).reshape(pixels.shape)

    def _nearest(self, pixels: Ints) -> Ints:
        pixels = pixels & 0xFFFFFF
        found = self._known.take(pixels)
        if found.all():
            return found - 1
        new = np.unique(pixels[found == 0])
        rgb = _channels(new).astype(np.float32)
        colors = self.colors.astype(np.float32)
        self._known[new] = ((colors**2).sum(axis=1) - 2 * rgb @ colors.T).argmin(axis=1) + 1
        return self._known.take(pixels) - 1


def _channels(colors: Ints) -> Ints:
    return np.column_stack([colors >> 16, (colors >> 8) & 255, colors & 255]).astype(int)


def palette_for(film: Film, samples: Ints | None) -> Palette:
    n_clusters = max(int(run.log[-1].labels.max()) + 1 for run in film.runs) if film.runs else 0
    return Palette(film.options.look.theme, max(len(film.scene.classes), n_clusters), samples)


def write(film: Film, path: Path) -> Iterator[float]:
    samples = None
    marked = [asked.step + 1 for asked in film.options.questions if asked.right and asked.step in film.span]
    if film.options.look.panes or film.options.slide or marked:
        steps = np.linspace(film.first, film.last, _SAMPLED_STEPS).astype(int).tolist()
        samples = np.array([pixels_of(film.image(step)) for step in {*steps, *marked}])
    yield from write_frames(film, film.frames(), palette_for(film, samples), path)


def write_frames(
    film: Film, frames: Iterator[tuple[QImage, int, float]], palette: Palette, path: Path
) -> Iterator[float]:
    width, height = film.options.size
    screen = Image.new("P", (width, height))
    screen.putpalette(palette.colors.astype(np.uint8).tobytes().ljust(768, b"\0"))
    last_pixels = np.zeros((height, width), np.uint32)
    shown = np.full(height * width, _TRANSPARENT, np.uint8)
    with path.open("wb") as file:
        file.writelines(GifImagePlugin.getheader(screen, info={"loop": 0, "optimize": False})[0])
        for image, milliseconds, done in frames:
            pixels = pixels_of(image)
            places = np.flatnonzero(pixels != last_pixels)
            indexes = palette.indexes(pixels.ravel()[places])
            changed = indexes != shown[places]
            places, indexes, last_pixels = places[changed], indexes[changed], pixels
            shown[places] = indexes
            patch, corner = _patch(places, indexes, width, height)
            settings = {"duration": milliseconds, "transparency": _TRANSPARENT, "disposal": _KEEP_PREVIOUS}
            file.writelines(GifImagePlugin.getdata(Image.fromarray(patch), corner, **settings))
            yield done
        file.write(b";")


def _patch(places: Ints, indexes: Ints, width: int, height: int) -> tuple[Ints, tuple[int, int]]:
    """The smallest box that holds the changes, and its corner."""
    patch = np.full((height, width), _TRANSPARENT, np.uint8)
    if len(places) == 0:
        return patch[:1, :1], (0, 0)
    patch.ravel()[places] = indexes
    top, bottom = int(places[0] // width), int(places[-1] // width)
    columns = np.flatnonzero(patch[top : bottom + 1].min(axis=0) != _TRANSPARENT)
    return patch[top : bottom + 1, columns[0] : columns[-1] + 1], (int(columns[0]), top)
