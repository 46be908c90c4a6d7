"""Finds the table in a grid of cells: its header, what stands above and below it, and its decimal mark."""

import re
from collections.abc import Iterable, Iterator
from itertools import chain, islice

import numpy as np

from ssl_core.arrays import Ints, Mask
from ssl_core.scenes.texts import is_free_text
from ssl_core.tables.headers import find_start, orange_prefixes, orange_roles
from ssl_core.tables.table import WORDS, Column, Row, Table, check_size, looks_numeric, tidy, to_number
from ssl_core.text import InputError, Text

_HEAD = 200
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum(me)?|mean|average|avg|gesamt|合计|总计|小计|平均值?|均值)\s*:?")


def table_from_rows(
    name: str, rows: Iterable[Row], header: bool | None, decimal: str | None, height: int = 0, semicolons: bool = False
) -> Table:
    """There are at least `height` rows. `semicolons` between the cells hint at a country where 1.234 is a thousand."""
    filled: Iterator[Row] = ((number, trimmed) for number, raw in rows if (trimmed := _trimmed(raw)))
    head = list(islice(filled, _HEAD))
    if not head:
        raise InputError("{file} is empty.", file=name)
    check_size(name, height, max(len(cells) for _, cells in head))
    notes: list[Text] = []
    if header is None and (stated := _stated_height(head)):
        head += islice(filled, max(stated + 2 - len(head), 0))
        if len(head) == stated + 1:
            notes.append(Text("Row {row} gives the table's size, and is no point.", row=str(head.pop(0)[0])))
        head, filled = head[:_HEAD], chain(head[_HEAD:], filled)
    declared, listed = orange_roles(head)
    start, end = (0, sum(row < head[0][0] + 3 for row, _ in head)) if declared else find_start(head, header)
    names, body = head[start][1] if end > start else [], head[end:]
    if not names:
        notes.append(Text("There is no header: the data begin in row {row}.", row=str(head[start][0])))
    elif any(map(looks_numeric, names)):
        notes.append(Text("Row {row} is taken as the header, though it holds numbers.", row=str(head[start][0])))
    if skipped := [str(row) for row, _ in head[:start] + head[start + 1 : end] if not declared]:
        notes.append(Text("Skipped above the table: {n:row|rows} {rows}.", n=len(skipped), rows=skipped))
    if not body:
        raise InputError("{file} has a header but no rows.", file=name)
    names = _with_row_names(names, body)
    numbers, cells = _gather(name, chain(body, filled), len(names))
    aside = _asides(cells, names)
    if skipped := [str(row) for row in numbers[aside]]:
        notes.append(Text("Skipped as a remark, total or header: {n:row|rows} {rows}.", n=len(skipped), rows=skipped))
        numbers, cells = numbers[~aside], cells.compress(~aside, axis=0)
    _check_widths(name, numbers, cells, len(names))
    names = names + [""] * (cells.shape[1] - len(names))
    if declared:
        cells[(cells == "~") | (cells == ".")] = "?"  # Orange's other marks for a missing value.
    names, prefixed = orange_prefixes(names)
    kept = [c for c in range(len(names)) if names[c] or (cells[:, c] != "").any()]
    words = [cells[:, c] for c in kept]
    titles = _unique([names[c] or str(place + 1) for place, c in enumerate(kept)])
    marks = [decimal] * len(kept) if decimal else _decimal_marks(name, titles, words, numbers, semicolons)
    columns = (
        Column(title, column, mark, (declared or prefixed).get(c), named=bool(names[c]), listed=c in listed)
        for c, title, column, mark in zip(kept, titles, words, marks, strict=True)
    )
    return Table(name, tuple(columns), numbers, tuple(notes))


def _stated_height(head: list[Row]) -> int:
    """The number of rows, if the first row may give it and then the number of features. Otherwise 0."""
    size = re.fullmatch(r"(\d{1,6}) (\d{1,4})", " ".join(head[0][1][:2]))
    if size is None or len(head) < 5:
        return 0
    return int(size[1]) if max(len(cells) for _, cells in head[1:]) - int(size[2]) in (0, 1) else 0


def _trimmed(raw: list[str]) -> list[str]:
    cells = list(map(str.strip, raw))
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _with_row_names(names: list[str], body: list[Row]) -> list[str]:
    """R writes no name above its row names."""
    firsts = {cells[0] for _, cells in body if len(cells) == len(names) + 1}
    are_names = len(firsts) == len(body) > 1 and not any(re.fullmatch(r"-?\d*[.,]\d+", first) for first in firsts)
    return ["", *names] if are_names and any(names[:1]) else names


def _gather(name: str, rows: Iterator[Row], width: int) -> tuple[Ints, np.ndarray]:
    """Rows become compact arrays a block at a time, and too many are refused before the rest is read."""
    numbers: list[int] = []
    blocks = []
    while block := list(islice(rows, _HEAD)):
        numbers += [number for number, _ in block]
        width = max(width, *(len(cells) for _, cells in block))
        check_size(name, len(numbers), width)
        blocks.append(np.array([cells + [""] * (width - len(cells)) for _, cells in block], dtype=WORDS))
    cells, start = np.empty((len(numbers), width), WORDS), 0
    while blocks:
        part = blocks.pop(0)
        cells[start : start + len(part), : part.shape[1]] = part
        start += len(part)
    return np.array(numbers), cells


def _asides(cells: np.ndarray, names: list[str]) -> Mask:
    """The rows that are comments, repeated headers, or totals or remarks under the table."""
    counts = (cells != "").sum(axis=1)
    aside = np.strings.startswith(cells[:, 0], "#") & (counts == 1) & (not is_free_text(cells[:200, 0].tolist()))
    aside[0] |= bool(names) and not "".join(cells[0].tolist()).strip("-–:")  # A rule, or dashes for units.
    if len(names) == cells.shape[1] > 1:
        aside |= (cells == np.array(names, dtype=WORDS)).all(axis=1)
    for row in range(len(cells) - 1, max(len(cells) - 10, 0), -1):
        column = cells[:, (cells[row] != "").argmax()]
        if is_free_text(column[:200].tolist()):  # An unlabeled text stands alone in its row too.
            break
        is_remark = counts[row] == 1 < np.median(counts) and not looks_numeric(column[row])
        is_summary = _SUMMARY.fullmatch(tidy(column[row])) and (column == column[row]).sum() == 1
        if not (aside[row] or is_remark or is_summary):
            break
        aside[row] = True
    return aside & (not aside.all())


def _check_widths(name: str, numbers: Ints, cells: np.ndarray, n_names: int) -> None:
    """A few rows that are longer than the header have had a cell split, so their values sit in the wrong columns."""
    if not n_names:  # With no header, a last column of words shows where a row should end.
        usual = int(np.median(cells.shape[1] - (cells != "")[:, ::-1].argmax(axis=1)))
        ends = cells[:50, usual - 1].tolist()
        n_names = usual if 2 * sum(map(looks_numeric, ends)) < len(ends) else 0
    longer = np.flatnonzero((cells[:, n_names:] != "").any(axis=1))
    if n_names and 0 < len(longer) < len(cells):
        raise InputError(
            "Row {row} of {file} has more cells than the table's {n} columns. Mend the row, or name the extra column.",
            row=str(numbers[longer[0]]),
            file=name,
            n=n_names,
        )


def _unique(names: list[str]) -> list[str]:
    names = [" ".join(name.split()).removeprefix("# ") for name in names]
    return [f"{name} ({n + 1})" if (n := names[:c].count(name)) else name for c, name in enumerate(names)]


def _decimal_marks(file: str, names: list[str], columns: list[np.ndarray], rows: Ints, semicolons: bool) -> list[str]:
    """A column's own cells decide, else the other columns'. Only 1,234 with no other clue is left open."""
    own = [_evident_mark(column) for column in columns]
    evident = set(own) - {None}
    for name, column, mark in zip(names, columns, own, strict=True):
        doubtful = (np.strings.find(column, ",") > 0) | (semicolons and np.strings.find(column, ".") > 0)
        if mark is None and len(evident) != 1 and doubtful.any() and looks_numeric(column[doubtful.argmax()]):
            raise InputError(
                "In row {row} of {file}, column '{name}', {value} may be a decimal or a number of "
                "thousands. Choose the decimal mark (--decimal).",
                row=str(rows[doubtful.argmax()]),
                file=file,
                name=name,
                value=column[doubtful.argmax()],
            )
    return [mark or ("," if evident == {","} else ".") for mark in own]


def _evident_mark(column: np.ndarray) -> str | None:
    def votes(mark: str, other: str) -> int:
        words = column[np.strings.find(column, mark) >= 0][:50].tolist()
        return sum(np.isnan(to_number(word, other)) and looks_numeric(word) for word in words)

    points, commas = votes(".", ","), votes(",", ".")
    return "," if commas > points else "." if points else None
