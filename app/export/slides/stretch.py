"""The animation from one stop to the next, as a GIF that plays in a slide."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...models.pace import LAST_SECONDS, Beat
from .. import gif
from ..film import Film

_LONGEST_SECONDS, _FIRST_SECONDS, _PACE = 6, 0.3, 0.5
_SETTLING_MS = 300
_PIXELS_PER_POINT = 4 / 3


class _Stretch(Film):
    """It has no sentences to read, so it plays faster than a whole run does."""

    def beats(self, seconds: float = 0) -> list[Beat]:
        first, *others = super().beats(_LONGEST_SECONDS / _PACE + LAST_SECONDS)
        return [
            first._replace(seconds=_FIRST_SECONDS),
            *(beat._replace(seconds=_PACE * beat.seconds) for beat in others),
        ]


def stretch_gif(film: Film, first: int, last: int) -> Generator[float, None, tuple[bytes, int]]:
    """Yields the share done. Returns the file, and the milliseconds that it takes to arrive at `last`."""
    width, height = (round(side * _PIXELS_PER_POINT) for side in film.options.natural_size)
    stretch = _Stretch(film.scene, film.runs, replace(film.options, size=(width, height), steps=(first, last)))
    with TemporaryDirectory() as folder:
        yield from gif.write(stretch, path := Path(folder, "stretch.gif"))
        return path.read_bytes(), round(1000 * sum(beat.seconds for beat in stretch.animation[:-1])) + _SETTLING_MS
