"""Outlines as short SVG paths, each stored once however often and wherever it is drawn."""

import numpy as np

from ssl_core.arrays import Floats

UNITS = 10
"""Places are whole numbers, in tenths of a pixel."""
_TOLERANCE = 2
"""In units: how far a corner may lie from the line that replaces it."""
_LONG_LINE = 40
"""More corners than any letter has."""
_SAME_CURVE = 0.3
"""In units. Qt writes six digits, so a letter differs a little from place to place."""
_NUMBERS_APART, _NOT_COMMANDS = bytes.maketrans(b"MLCZ,", b"     "), bytes(set(range(256)) - set(b"MLCZ"))


class Outlines:
    """`paths` holds each outline without its start, which `place` gives."""

    def __init__(self) -> None:
        self.paths: dict[str, int] = {}
        self._curves: dict[str, tuple[Floats, list[int]]] = {}

    def number(self, path: str) -> int:
        return self.paths.setdefault(path, len(self.paths))

    def place(self, subpaths: list[str], points: Floats) -> list[int]:
        """The number and the start of each subpath, which has an L, C or Z for each piece after its start."""
        whole = points.round().astype(int)
        places, ways = whole.ravel().tolist(), (whole[1:] - whole[:-1]).ravel().tolist()
        parts, end = list[int](), 0
        for commands in subpaths:
            start, end = end, end + 1 + commands.count("L") + 3 * commands.count("C")
            if "C" in commands:
                number = self._curve(commands, points[start:end] - points[start])
            else:
                own = ways[2 * start : 2 * end - 2]
                if end - start > _LONG_LINE:
                    own = np.diff(simplified(points[start:end]).round().astype(int), axis=0).ravel().tolist()
                number = self.number("l" * bool(own) + _numbers(own) + "z" * commands.endswith("Z"))
            parts += number, places[2 * start], places[2 * start + 1]
        return parts

    def _curve(self, commands: str, points: Floats) -> int:
        known, numbers = self._curves.get(commands) or (np.empty((0, *points.shape)), [])
        for number, miss in zip(numbers, np.abs(known - points).max(axis=(1, 2)).tolist(), strict=True):
            if miss < _SAME_CURVE:
                return number
        whole, path, at = points.round().astype(int).tolist(), "", 0
        for command in commands:
            (left, top), count = whole[at], {"Z": 0, "L": 1, "C": 3}[command]
            ways = [way for x, y in whole[at + 1 : at + 1 + count] for way in (x - left, y - top)]
            path += command.lower() + _numbers(ways)
            at += count
        # A run has endless ellipses with the same commands, so only the latest are compared.
        self._curves[commands] = np.concatenate([known[-99:], [points]]), [*numbers[-99:], self.number(path)]
        return self.number(path)


def _numbers(values: list[int]) -> str:
    return " ".join(map(str, values)).replace(" -", "-")


def parsed(path: str) -> tuple[list[str], Floats]:
    """The commands of each subpath, and all the points, from a path as Qt writes it."""
    letters = path.encode()
    points = np.array(letters.translate(_NUMBERS_APART).split(), float).reshape(-1, 2)
    return letters.translate(None, _NOT_COMMANDS).decode().split("M")[1:], points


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
