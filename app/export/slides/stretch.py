"""The animation from one stop to the next, as a GIF that plays in a slide."""

from collections.abc import Generator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from .. import gif
from ..film import Film
from ..thinning import Cut

_LONGEST_SECONDS, _FIRST_SECONDS, _PACE = 6, 0.3, 0.5
_SETTLING_MS = 300
_PIXELS_PER_POINT = 4 / 3


class _Stretch(Film):
    """It has no sentences to read, so it plays faster than a whole run does."""

    def seconds(self, index: int) -> float:
        if index in (self.first, self.last):
            return _FIRST_SECONDS if index == self.first else super().seconds(index)
        return _PACE * super().seconds(index)

    @cached_property
    def animation(self) -> Cut:
        if self.options.level is not None:
            return super().animation
        return self._thinner.within(_LONGEST_SECONDS + self.seconds(self.last), self.duration)


def stretch_gif(film: Film, first: int, last: int) -> Generator[float, None, tuple[bytes, int]]:
    """Yields the share done. Returns the file, and the milliseconds that it takes to arrive at `last`."""
    width, height = (round(side * _PIXELS_PER_POINT) for side in film.options.natural_size)
    stretch = _Stretch(film.scene, film.runs, replace(film.options, size=(width, height), steps=(first, last)))
    with TemporaryDirectory() as folder:
        yield from gif.write(stretch, path := Path(folder, "stretch.gif"))
        return path.read_bytes(), round(1000 * stretch.duration(stretch.animation.steps[:-1])) + _SETTLING_MS
