"""A file of links: on each row two point numbers and 1 (must-link) or -1 (cannot-link), or a matrix of these."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ssl_core.arrays import Ints, Mask
from ssl_core.scenes.scene import Scene, links_among
from ssl_core.tables.reading import read_table
from ssl_core.tables.table import tidy
from ssl_core.text import InputError, Text

_KINDS = (r"\+?1(\.0*)?|ml|must([ _-]?link)?|必连", r"-1(\.0*)?|cl|cannot([ _-]?link)?|勿连")


def with_links(
    scene: Scene, path: Path, first: int | None = None, kept: Mask | None = None
) -> tuple[Scene, list[Text]]:
    """The file's links in place of the scene's. They number a table's rows, of which `kept` became points."""
    kept = np.ones(len(scene), bool) if kept is None else kept
    *read, notes = read_links(path, len(kept), first)
    must, cannot = (links_among(kept, pairs) for pairs in read)
    if lost := sum(map(len, read)) - len(must) - len(cannot):
        notes.append(Text("{n} {n:link|links} went with the dropped rows.", n=lost))
    return replace(scene, must_link=must, cannot_link=cannot), notes


def read_links(path: Path, n_points: int, first: int | None = None) -> tuple[Ints, Ints, list[Text]]:
    """0-based must-links and cannot-links. The file counts from `first`: by default 0, or 1 if it names point n."""
    table = read_table(path)
    if len(table) == len(table.columns) == n_points:
        matrix = np.column_stack([column.numbers for column in table.columns])
        if np.isin(matrix, (-1, 0, 1)).all():
            must, cannot = (np.argwhere(np.triu((matrix == kind) | (kind == matrix.T), 1)) for kind in (1, -1))
            note = Text("Must-links: {must}; cannot-links: {cannot}.", must=len(must), cannot=len(cannot))
            return must, cannot, [note]
    columns = table.columns if table.columns[0].is_numeric else (*table.columns[1:], table.columns[0])
    is_link = np.zeros(len(table), bool)
    if len(columns) == 3:
        pairs = np.column_stack([column.numbers for column in columns[:2]])
        words, codes = columns[2].distinct
        must, cannot = (np.array([bool(re.fullmatch(kind, tidy(word))) for word in words])[codes] for kind in _KINDS)
        is_link = (pairs == pairs.round()).all(axis=1) & (must | cannot)
    if not is_link.all():
        raise InputError(
            "Row {row} of {file} needs three columns: two point numbers, then 1 (must-link) or -1 (cannot-link). "
            "Or give a matrix of 1, -1 and 0, with a row and a column for each of the {n} points.",
            row=str(table.rows[is_link.argmin()]),
            file=path.name,
            n=n_points,
        )
    if first is None:
        first = int(pairs.min() > 0 and pairs.max() == n_points)
    for row, side in np.argwhere((pairs < first) | (pairs >= n_points + first))[:1]:
        raise InputError(
            "Row {row} of {file} names point {point}, but the points run from {first} to {last}.",
            row=str(table.rows[row]),
            file=path.name,
            point=columns[side].word(row),
            first=first,
            last=n_points + first - 1,
        )
    pairs = pairs.astype(int) - first
    note = Text(
        "Must-links: {must}; cannot-links: {cannot}. The file's points are taken to count from {first} (--links-from).",
        must=must.sum(),
        cannot=cannot.sum(),
        first=first,
    )
    return pairs[must], pairs[cannot], [note]
