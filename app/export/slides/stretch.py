"""The animation from one stop to the next, as a GIF that plays in a slide."""

from collections.abc import Generator
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from ...models.pace import LAST_SECONDS, Beat
from .. import gif
from ..film import Film

_LONGEST_SECONDS, _FIRST_SECONDS, _PACE = 4, 0.3, 0.5
_SETTLING_MS = 300
_LEAST_SECONDS = 0.3
"""A step that would pass more quickly gives its time to the next."""
_MOST_GLIDING, _MOTION_MS = 3, 100
"""A stretch of so many beats glides. A longer one goes from step to step, as gliding takes three times the pictures."""
_PIXELS_PER_POINT = 4 / 3


class _Stretch(Film):
    """It has no sentences to read, so it plays faster than a whole run does."""

    def beats(self, seconds: float = 0) -> list[Beat]:
        first, *others = super().beats(_LONGEST_SECONDS / _PACE + LAST_SECONDS)
        beats, seconds = [first._replace(seconds=_FIRST_SECONDS)], 0.0
        for beat in others:
            seconds += _PACE * beat.seconds
            if seconds >= _LEAST_SECONDS or beat.step == self.last:
                beats.append(beat._replace(seconds=seconds))
                seconds = 0.0
        return beats


def stretch_gif(film: Film, first: int, last: int, palette: gif.Palette) -> Generator[float, None, tuple[bytes, int]]:
    """Yields the share done. Returns the file, and the milliseconds that it takes to arrive at `last`."""
    width, height = (round(side * _PIXELS_PER_POINT) for side in film.options.natural_size)
    stretch = _Stretch(film.scene, film.runs, replace(film.options, size=(width, height), steps=(first, last)))
    stretch.options = replace(stretch.options, motion=len(stretch.animation) <= _MOST_GLIDING)
    with TemporaryDirectory() as folder:
        yield from gif.write_frames(stretch, stretch.frames(_MOTION_MS), palette, path := Path(folder, "stretch.gif"))
        return path.read_bytes(), round(1000 * sum(beat.seconds for beat in stretch.animation[:-1])) + _SETTLING_MS
