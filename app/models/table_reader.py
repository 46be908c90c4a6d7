"""All that the import dialog shows of a table. A large table stays in an errand's process, which imports no Qt."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Ints, Mask
from ssl_core.jobs.serving import tell
from ssl_core.runs.tasks import task_of
from ssl_core.scenes.scene import Scene
from ssl_core.tables import importing
from ssl_core.tables.reading import read_table, table_from_text
from ssl_core.tables.table import Role, Table
from ssl_core.text import Text

from ..messages import message_for

_MOST_ROWS, _MOST_LISTED, _LONGEST_WORD = 1_000, 200, 80


class Layout(NamedTuple):
    """None means "guess"."""

    sheet: str | None
    encoding: str | None
    header: bool | None
    decimal: str | None


class Hiding(NamedTuple):
    is_on: bool
    kept: int


class Choices(NamedTuple):
    layout: Layout
    names: list[str]
    roles: list[Role]
    """They hold for columns of these `names`. The roles of other columns are guessed."""
    options: importing.ImportOptions
    hiding: Hiding | None
    """None until the user has chosen."""


class Progress(NamedTuple):
    words: Text
    done: int = 0
    total: int = 0
    """0 where it is not known."""


@dataclass(frozen=True, eq=False)
class Excerpt:
    """The table's first rows, and its first bad ones. Qt visits every row of a selected column."""

    names: list[str]
    sheets: tuple[str, ...]
    roles: list[Role]
    numbers: Ints
    """Each row's number in the file."""
    lines: list[str]
    """One string for each row, since a string for each cell would be slow to hand over."""
    bad: Mask
    bad_cells: list[tuple[int, int, Text]]
    """The first of them: the row here, the column, and what is wrong."""
    n_bad_rows: int

    def words(self, row: int) -> list[str]:
        return self.lines[row].split("\0")


class Understood(NamedTuple):
    scene: Scene
    kept: Mask
    notes: list[Text]
    hiding: Hiding
    has_labels: bool
    """Before any were hidden."""


Answer = tuple[Excerpt | None, Understood | Text]
"""The excerpt, unless the table cannot be read; and the scene, or why there is none."""


class TableReader:
    """It keeps the table, so that only a change of layout reads the source again."""

    def __init__(self, source: Path | str, name: str) -> None:
        self._source, self._name = source, name
        self._read: tuple[Layout, Table] | None = None

    def __call__(self, choices: Choices) -> Answer:
        excerpt = None
        try:
            if self._read is None or self._read[0] != choices.layout:
                self._read = None
                tell(Progress(Text("Reading {file}…", file=self._name)))
                self._read = choices.layout, self._table(choices.layout)
                _look_through(self._read[1])
            table = self._read[1]
            are_same = [column.name for column in table.columns] == choices.names
            excerpt = _excerpt(table, choices.roles if are_same else importing.roles_of(table))
            return excerpt, _understand(table, excerpt, choices)
        except (ValueError, OSError, MemoryError) as error:
            return excerpt, message_for(error)

    def _table(self, layout: Layout) -> Table:
        sheet, encoding, header, decimal = layout
        if isinstance(self._source, Path):
            return read_table(self._source, encoding, header=header, decimal=decimal, sheet=sheet)
        return table_from_text(self._source, name=self._name, header=header, decimal=decimal)


def _look_through(table: Table) -> None:
    """Each column keeps what it finds, so this is the slow part of guessing the roles."""
    total = len(table.columns)
    for done, column in enumerate(table.columns):
        words = Text("Read {n} {n:row|rows}. Checking column {i} of {total}…", n=len(table), i=done + 1, total=total)
        tell(Progress(words, done, total))
        _ = column.is_numeric or column.distinct


def _excerpt(table: Table, roles: list[Role]) -> Excerpt:
    bad = importing.bad_cells(table, roles)
    bad_rows = np.flatnonzero(bad.any(axis=1))
    rows = np.union1d(np.arange(min(len(table), _MOST_ROWS)), bad_rows[:_MOST_ROWS])
    lines = [
        "\0".join(column.word(row)[:_LONGEST_WORD].replace("\0", " ") for column in table.columns)
        for row in rows.tolist()
    ]
    listed = np.argwhere(bad[rows])[:_MOST_LISTED].tolist()
    bad_cells = [(r, c, importing.describe_cell(table, rows[r], c)) for r, c in listed]
    names = [column.name for column in table.columns]
    return Excerpt(names, table.sheets, roles, table.rows[rows], lines, bad[rows], bad_cells, len(bad_rows))


def _understand(table: Table, excerpt: Excerpt, choices: Choices) -> Understood:
    imported = importing.to_scene(table, choices.options, excerpt.roles)
    scene, notes = imported.scene, imported.notes
    hiding, has_labels = choices.hiding or _usual_hiding(scene), bool(scene.is_labeled.any())
    if has_labels and hiding.is_on:
        scene = scene.with_labels_kept(hiding.kept)
    if not has_labels and scene.target is None:
        notes.append(Text("No point has a label. You can cluster the points, or label some by hand."))
    if len(excerpt.lines) < len(table):
        notes.append(Text("The preview shows {shown} of the {n} rows.", shown=len(excerpt.lines), n=len(table)))
    return Understood(scene, imported.kept, notes, hiding, has_labels)


def with_few_labels(imported: importing.Imported) -> tuple[Scene, list[Text]]:
    """For data that has no columns to choose from, and so opens without the dialog."""
    if not (hiding := _usual_hiding(imported.scene)).is_on:
        return imported.scene, imported.notes
    note = Text("Each class keeps {n} {n:label|labels}, and the rest are hidden.", n=hiding.kept)
    return imported.scene.with_labels_kept(hiding.kept), [*imported.notes, note]


def _usual_hiding(scene: Scene) -> Hiding:
    """A fully labeled file leaves a semi-supervised method nothing to do until most labels are hidden."""
    known = int(scene.is_labeled.sum())
    usual = task_of(scene).kept_on_import
    return Hiding(known == len(scene), min(max(known // max(len(scene.classes), 1) // 3, 1), usual))
