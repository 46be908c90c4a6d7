"""Mistakes that only the algorithms can tell. Asking them loads scikit-learn, so reading alone does not."""

from collections.abc import Iterator

from ssl_core import params
from ssl_core.algorithms import catalog
from ssl_core.lessons.mistakes import Mistake
from ssl_core.lessons.outline import BLOCK, Key
from ssl_core.lessons.reading import Read
from ssl_core.scenes.scene import Scene
from ssl_core.teaching.run_panes import inside_views
from ssl_core.text import InputError, Text


def run_mistakes(read: Read) -> Iterator[Mistake]:
    for page, scene in zip(read.outline.pages, read.lesson.scenes, strict=True):
        for block in page.all(Key(BLOCK))[: bool(len(scene))]:
            for word, why in _faults(scene):
                yield Mistake(next((row for row in block.body if word in read.outline.lines[row]), block.frame[0]), why)


def _faults(scene: Scene) -> Iterator[tuple[str, Text]]:
    """Each with the word that is wrong."""
    views, knows_all = [], not any(setup.is_file for setup in scene.setups)
    for setup in (setup for setup in scene.setups if not setup.is_file):
        word = setup.algorithm
        try:
            algorithm = catalog.algorithm(word)
            views += [view.name for view in inside_views(algorithm(), scene)]
            for word, value in setup.params.items():
                params.check(algorithm.guide.param(word), value)
        except InputError as error:
            knows_all = False
            yield word, error.text
    for view in (pane.partition(":")[2] for pane in scene.panes):
        if view and knows_all and view not in views:
            yield "inside", Text("There is no inside view '{name}' here. 'sslviz list' names the views.", name=view)
