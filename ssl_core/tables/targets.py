"""A table's numeric target: which column it is, and its values."""

import numpy as np

from ssl_core.arrays import Floats, Mask
from ssl_core.scenes.scene import MOST_CLASSES
from ssl_core.tables.roles import is_class_name, is_useless
from ssl_core.tables.table import UNLABELED_WORDS, Column, Role, Table, is_missing, tidy
from ssl_core.text import InputError, Text


def is_measured(column: Column) -> bool:
    """Numbers with fractions, and too many different ones to be classes."""
    numbers = column.numbers[~np.isnan(column.numbers)]
    return column.is_numeric and len(np.unique(numbers)) > MOST_CLASSES and bool((numbers % 1 > 0).any())


def guess_target(table: Table, excluded: set[int]) -> int | None:
    """A column that is named like a target, or else the last of several."""
    columns = {c: column for c, column in enumerate(table.columns) if c not in excluded}
    named = [c for c, column in columns.items() if column.declared is Role.CLASS or is_class_name(column.name)]
    named = named or [c for c, column in columns.items() if tidy(column.name) in ("y", "given value")]
    useful = [c for c in columns if not is_useless(table, c)]
    return named[-1] if named else useful[-1] if len(useful) + len(excluded) > 1 and useful else None


def target_values(
    table: Table, column: Column, kept: Mask, markers: tuple[str, ...] | None, notes: list[Text]
) -> Floats:
    """NaN for an unlabeled row. −1 is a value like any other, unless it is among the markers."""
    words, codes = column.distinct
    marked = [tidy(marker) for marker in markers or ()]
    is_blank = [is_missing(word) or tidy(word) in (*UNLABELED_WORDS, *marked) for word in words]
    unlabeled = np.array(is_blank)[codes]
    if len(bad := np.flatnonzero(kept & ~unlabeled & np.isnan(column.numbers))):
        raise InputError(
            "The target '{name}' must hold numbers, but row {row} holds '{value}'. "
            "If that means no label, say so (--unlabeled).",
            name=column.name,
            row=str(table.rows[bad[0]]),
            value=column.word(bad[0])[:40],
        )
    if n_unlabeled := int(unlabeled[kept].sum()):
        notes.append(Text("{n} of {rows} rows have no value, and are unlabeled.", n=n_unlabeled, rows=int(kept.sum())))
    return np.where(unlabeled, np.nan, column.numbers)[kept]
