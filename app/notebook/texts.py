"""The texts that a program hands to `animate`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from ssl_core.scenes.scene import Feature, Scene
from ssl_core.scenes.texts import Texts, check_amount, count_words
from ssl_core.text import InputError

Columns = dict[str, list[str]]


def columns_of(texts: Any) -> Columns:
    """From one list of strings, or from a dict or DataFrame of them."""
    is_table = isinstance(texts, Mapping) or hasattr(texts, "columns")
    given = {str(name): cells for name, cells in texts.items()} if is_table else {"text": texts}
    columns = {name: [] if isinstance(cells, str) else list(cells) for name, cells in given.items()}
    if len(set(map(len, columns.values()))) != 1 or not all(columns.values()):
        raise _one_each()
    for cells in columns.values():
        for row, cell in enumerate(cells):
            if not isinstance(cell, str):
                raise InputError("Row {row:d} of texts, counted from 0, is no string.", row=row)
    # Half of a character could be neither shown nor saved.
    return {name: [cell.encode(errors="replace").decode() for cell in cells] for name, cells in columns.items()}


def counts_of(columns: Columns) -> Any:
    return count_words("texts", columns)[0]


def with_texts(scene: Scene, columns: Columns) -> Scene:
    """If the points are these texts' counts, as `load` gives them, the features are named after the words."""
    if any(len(cells) != len(scene) for cells in columns.values()):
        raise _one_each()
    check_amount("texts", len(scene), sum(len(cell) for cells in columns.values() for cell in cells))
    if scene.is_sparse:
        counts, words, texts = count_words("texts", columns)
        if counts.shape == scene.points.shape and (counts != scene.points).nnz == 0:
            return replace(scene, features=tuple(map(Feature, words)), texts=texts)
    return replace(scene, texts=tuple(Texts(name, tuple(cells)) for name, cells in columns.items()))


def _one_each() -> InputError:
    return InputError("texts must be a list with one string for each point, or a dict of such lists.")
