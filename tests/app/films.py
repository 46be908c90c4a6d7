"""Small films for the tests of drawing and export."""

from dataclasses import replace
from functools import cache

import numpy as np
from PySide6.QtGui import QColor
from sslviz.export.film import Film, Options
from sslviz.export.formats import export

from ssl_core.algorithms import catalog
from ssl_core.runs.running import run_to_end
from ssl_core.scenes.builtin import builtin, example
from ssl_core.scenes.scene import Setup


def film_of(scene, *algorithms, **options):
    setups = [Setup(name) for name in algorithms] or scene.setups
    return Film(scene, [run_to_end(scene, setup) for setup in setups], Options(**options))


@cache
def _example_film(algorithm):
    return film_of(example(catalog.algorithm(algorithm).guide))


def example_film(algorithm, **options):
    return _example_film(algorithm).with_options(Options(**options))


def short_film(classes=("A", "B", "C"), **options):
    """The last three steps of seeded k-means."""
    film = film_of(replace(builtin("watermelon"), classes=classes), "seeded-kmeans")
    end = len(film.timeline) - 1
    return film.with_options(Options(**{"size": (480, 270), "steps": (end - 2, end), "speed": 5} | options))


def saved(film, path):
    shares = list(export(film, path))
    assert shares == sorted(shares) and shares[-1] == 1
    return path


def difference(a, b):
    """The mean per channel, from 0 to 255."""
    return np.abs(np.asarray(a, float)[..., :3] - np.asarray(b, float)[..., :3]).mean()


def where_color(rgb, color):
    return (rgb == QColor(color).getRgb()[:3]).all(axis=-1)
