"""The plots of a scene's slides, as PNG files that share one palette."""

from collections.abc import Sequence
from io import BytesIO

import numpy as np
from PIL import Image

from ..film import Film, pixels_of
from ..gif import palette_for
from ..png import encoded

_MOST_SAMPLED, _SAMPLE_SPACING = 6, 3


class Stills:
    """A plot has few colors. With a palette, its file is under half the size and is quicker to pack."""

    def __init__(self, film: Film, steps: Sequence[int]) -> None:
        self._film = film
        places = np.linspace(0, len(steps) - 1, _MOST_SAMPLED).round().astype(int)
        self._drawn = {step: pixels_of(film.image(step)) for step in sorted({steps[place] for place in places})}
        samples = np.array([pixels[::_SAMPLE_SPACING, ::_SAMPLE_SPACING] for pixels in self._drawn.values()])
        self.palette = palette_for(film, samples)

    def png(self, step: int) -> bytes:
        if self._film.scene.thumbnails:  # Photographs need all their colors.
            return encoded(self._film.image(step))
        pixels = self._drawn[step] if step in self._drawn else pixels_of(self._film.image(step))
        picture, packed = Image.fromarray(self.palette.indexes(pixels)), BytesIO()
        picture.putpalette(self.palette.colors.astype(np.uint8).tobytes())
        picture.save(packed, "PNG")
        return packed.getvalue()
