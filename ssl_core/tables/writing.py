"""Points and results as CSV that a spreadsheet shows rightly and that `reading` takes back."""

import csv
import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from ssl_core.arrays import Floats, Ints
from ssl_core.runs.running import Run
from ssl_core.scenes.files import replacing
from ssl_core.scenes.scene import Scene
from ssl_core.tables.table import as_text, looks_numeric
from ssl_core.text import InputError


def write_csv(path: Path, rows: Sequence[Sequence[Any]]) -> None:
    """Excel needs a byte order mark to read UTF-8, so there is one if a cell is not ASCII."""
    encoding = "utf-8" if all(cell.isascii() for row in rows for cell in row if isinstance(cell, str)) else "utf-8-sig"
    with replacing(path) as scratch, scratch.open("w", encoding=encoding, newline="") as file:
        csv.writer(file).writerows(rows)


def write_points(scene: Scene, path: Path) -> None:
    """The features, then `label`, which is empty for an unlabeled point."""
    if scene.is_sparse and not scene.texts:
        raise InputError("A CSV file would spell out every zero of these sparse points. Save them as a scene.")
    if scene.target is not None:
        column = [as_text(scene.target.name), *_numbers(scene.target.values)]
        write_csv(path, list(zip(*_feature_columns(scene), column, strict=True)))
        return
    names = [as_text(name) for name in scene.classes]
    if (scene.labels >= 0).all() and set(names) != {"-1", "1"}:
        names = ["'-1" if name == "-1" else name for name in names]  # Else it would mean "unlabeled".
    write_csv(path, list(zip(*_feature_columns(scene), ["label", *_named(scene.labels, names)], strict=True)))


def write_results(scene: Scene, run: Run, path: Path) -> None:
    """The number, the features, the given and the predicted label, and its probability where the method has one."""
    if scene.target is not None:
        given = ["given value", *_numbers(scene.target.values)]
        predicted = ["predicted value", *_numbers(run.log[-1].predictions.values)]
        ids = ["id", *range(1, len(scene) + 1)]
        write_csv(path, list(zip(ids, *_feature_columns(scene), given, predicted, strict=True)))
        return
    labels = run.log[-1].labels
    names = [as_text(name) for name in run.log.class_names] or [str(c + 1) for c in range(labels.max() + 1)]
    confidence = run.outcome.confidence if run.outcome else None
    columns = [
        ["id", *range(1, len(scene) + 1)],
        *([["file", *map(as_text, scene.files)]] if scene.files else []),
        *(() if scene.files and scene.thumbnails else _feature_columns(scene)),  # Pixels would bury the results.
        ["given label", *_named(scene.labels, [as_text(name) for name in scene.classes])],
        ["predicted label", *_named(labels, names)],
        ["confidence", *([""] * len(scene) if confidence is None else (f"{value:.6g}" for value in confidence))],
    ]
    write_csv(path, list(zip(*columns, strict=True)))


def _numbers(values: Floats) -> list[Any]:
    return ["" if math.isnan(value) else value for value in values.tolist()]


def _named(codes: Ints, names: Sequence[str]) -> list[str]:
    return [names[code] if code >= 0 else "" for code in codes.tolist()]


def _feature_columns(scene: Scene) -> Iterator[list[Any]]:
    """Texts stand in place of their words' counts. Other sparse features are left out."""
    if scene.is_bare_graph:
        yield ["node", *(name if looks_numeric(name) else as_text(name) for name in scene.names or [""] * len(scene))]
        return
    for texts in scene.texts:
        yield [as_text(texts.name), *map(as_text, texts.cells)]
    if scene.is_sparse:
        return
    for feature, values in zip(scene.features, scene.points.T, strict=True):
        # Categories that are numbers must not come back as amounts.
        names = [f"'{name}" if looks_numeric(name) else as_text(name) for name in feature.categories or ()]
        yield [as_text(feature.name), *(_named(values.astype(int), names) if names else values.tolist())]
