"""Outlines as short SVG paths, each stored once however often and wherever it is drawn."""

import re

import numpy as np

from ssl_core.arrays import Floats, Ints

UNITS = 10
"""Places are whole numbers, in tenths of a pixel."""
_TOLERANCE = 2
"""In units: how far a corner may lie from the line that replaces it."""
_LONG_LINE = 40
"""More corners than any letter has."""
_SAME_CURVE = 0.3
"""In units. Qt writes six digits, so a letter differs a little from place to place."""


class Outlines:
    """`paths` holds each outline without its start, which `place` gives."""

    def __init__(self) -> None:
        self.paths: dict[str, int] = {}
        self._curves: dict[str, tuple[Floats, list[int]]] = {}

    def number(self, path: str) -> int:
        return self.paths.setdefault(path, len(self.paths))

    def place(self, commands: str, points: Floats) -> tuple[int, int, int]:
        """The number and the start of one subpath. `commands` has an L, C or Z for each piece after the start."""
        x, y = points[0].round().astype(int).tolist()
        if "C" in commands:
            return self._curve(commands, points - points[0]), x, y
        corners = (simplified(points) if len(points) > _LONG_LINE else points).round().astype(int)
        path = "l" + _numbers(np.diff(corners, axis=0)) if len(corners) > 1 else ""
        return self.number(path + "z" * commands.endswith("Z")), x, y

    def _curve(self, commands: str, points: Floats) -> int:
        known, numbers = self._curves.get(commands, (np.empty((0, *points.shape)), []))
        if len(same := np.flatnonzero(np.abs(known - points).max(axis=(1, 2)) < _SAME_CURVE)):
            return numbers[same[0]]
        whole, path, at = points.round().astype(int), "", 0
        for command in commands:
            count = {"Z": 0, "L": 1, "C": 3}[command]
            path += command.lower() + _numbers(whole[at + 1 : at + 1 + count] - whole[at])
            at += count
        # A run has endless ellipses with the same commands, so only the latest are compared.
        self._curves[commands] = np.concatenate([known[-99:], [points]]), [*numbers[-99:], self.number(path)]
        return self.number(path)


def _numbers(values: Ints) -> str:
    return " ".join(map(str, values.ravel().tolist())).replace(" -", "-")


def subpaths(path: str) -> list[tuple[str, Floats]]:
    """The commands and the points of each subpath, from a path as Qt writes it."""
    return [
        (re.sub("[^LCZ]", "", part), np.array(re.sub("[LCZ,]", " ", part).split(), float).reshape(-1, 2))
        for part in path.split("M")[1:]
    ]


def simplified(points: Floats) -> Floats:
    """A line with fewer corners, which passes within the tolerance of all the given ones."""
    places = points[:, 0] + 1j * points[:, 1]
    is_kept = np.zeros(len(places), bool)
    is_kept[[0, -1]] = True
    # Douglas and Peucker's method, splitting all pieces at once.
    while True:
        kept = np.flatnonzero(is_kept)
        piece = (is_kept.cumsum() - 1).clip(max=len(kept) - 2)
        offsets, chords = places - places[kept[piece]], np.diff(places[kept])[piece]
        along = ((offsets * chords.conj()).real / np.maximum(np.abs(chords) ** 2, 1e-9)).clip(0, 1)
        distances = np.abs(offsets - along * chords)
        splits = (distances > _TOLERANCE) & (distances == np.maximum.reduceat(distances, kept[:-1])[piece])
        if not splits.any():
            return points[is_kept]
        is_kept |= splits
