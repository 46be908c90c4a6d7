"""A PowerPoint slide's plot is small, and still shows what the window does."""

from io import BytesIO

import numpy as np
import pytest
from PIL import Image, ImageSequence
from sslviz.export.film import rgb_of
from sslviz.export.making import make_film
from sslviz.export.png import encoded
from sslviz.export.slides import staged
from sslviz.export.slides.stills import Stills
from sslviz.export.slides.stretch import stretch_gif

from tests.core.lessons.test_lessons import lesson, played

pytestmark = pytest.mark.usefixtures("qapp")


def plots_of(name, **options):
    one = played(name)[0]
    return staged(make_film(lesson(name), one.scene, one.runs, **options), in_lesson=True)


def animation(plots, first, last):
    """Each picture's milliseconds, and when the still is to cover them."""
    making = stretch_gif(plots, first, last, Stills(plots, [first, last]).palette)
    with pytest.raises(StopIteration) as end:
        while True:
            next(making)
    file, wait = end.value.value
    return [frame.info["duration"] for frame in ImageSequence.Iterator(Image.open(BytesIO(file)))], wait


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_a_still_has_the_plots_colors_in_under_half_the_bytes(theme):
    plots = plots_of("em-right-and-wrong", theme=theme)
    stills = Stills(plots, range(plots.length))
    for step in (1, plots.last):  # The palette has seen the second, but not the first.
        exact, file = plots.image(step), stills.png(step)
        misses = np.abs(np.asarray(Image.open(BytesIO(file)).convert("RGB"), int) - rgb_of(exact)).max(axis=2)
        assert misses[0, 0] == 0 and (misses > 12).mean() < 0.005
        assert len(file) < len(encoded(exact)) / 2


def test_one_step_glides_and_a_long_stretch_holds_each_picture():
    plots = plots_of("watermelons")
    gliding, _ = animation(plots, 35, 36)
    assert len(gliding) > 2
    held, wait = animation(plots, 0, plots.last)
    assert 5 < len(held) <= 15 and min(held) >= 300 and sum(held[:-1]) < wait < sum(held)
