"""From a file or pasted text to a `Table`: delimited text, workbooks, ARFF and LIBSVM."""

import csv
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, tee
from pathlib import Path
from typing import Any

import numpy as np

from ssl_core.scenes.scene import MOST_FEATURES, MOST_POINTS, MOST_SPARSE_FEATURES
from ssl_core.scenes.texts import is_free_text
from ssl_core.tables.arff import WEIGHTS_NOTE, table_from_arff
from ssl_core.tables.layout import table_from_rows
from ssl_core.tables.plain_texts import has_bare_commas, is_a_text_a_line, starts_with_name
from ssl_core.tables.table import MOST_CELLS, WORDS, Column, Role, Row, Table, check_size, is_missing, looks_numeric
from ssl_core.tables.text_folder import table_from_folder
from ssl_core.text import InputError, Text

SUFFIXES = (".csv", ".tsv", ".txt", ".data", ".dat", ".tab", ".xlsx", ".xls", ".ods", ".arff", ".libsvm", ".svm")
"""For file dialogs. The content decides how a file is read."""

_MOST_TEXT_MB = 500
_MOST_WORKBOOK_MB = 100
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_ENCODINGS = ["utf_8", "utf_16", "gb18030", "cp1252"]
_DELIMITERS = "\t;,|，"
_SPACES = " "
_MOST_WITH_EMPTY_COLUMNS = 100_000
_QUOTED = re.compile(r'"[^"]*(""[^"]*)*"')
_LIBSVM_ROW = re.compile(r"[+-]?[\d.]+([eE][+-]?\d+)?(\s+\w+:[^\s:/]+)*")
_ROW_WITHOUT_LABEL = re.compile(r"(\d+:[+-]?[\d.]+([eE][+-]?\d+)?(\s+|$))+")
"""SVMlin keeps the labels in another file."""
_OTHER_FORMATS = {"MATLAB": rb"MATLAB \d", "NumPy": rb"\x93NUMPY|PK.*\.npy"}
_FILLED_CELL = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>/]*><[fiv]')


def is_scene_file(path: Path) -> bool:
    """Whether a file is for `load_lesson`, sound or not, rather than for `read_table`."""
    if path.suffix.lower() in (".json", ".md"):
        return True
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return re.match(rb'\s*\{\s*"', file.read(100)) is not None


def read_table(
    path: Path,
    encoding: str | None = None,
    *,
    header: bool | None = None,
    decimal: str | None = None,
    sheet: str | None = None,
) -> Table:
    """Whatever is None is guessed. `decimal` is "." or ","."""
    if path.is_dir():
        return table_from_folder(path, lambda name, data: decoded(name, data, encoding)[0])
    with path.open("rb") as file:  # Once, for it may be a pipe.
        data = file.read(_MOST_TEXT_MB * 1_000_000 + 1)
    for kind, start in _OTHER_FORMATS.items():
        if re.match(start, data[:100], re.S):
            raise InputError("{file} is a {kind} file. Save its table as CSV.", file=path.name, kind=kind)
    is_workbook = data.startswith(_WORKBOOK_STARTS)
    most = _MOST_WORKBOOK_MB if is_workbook else _MOST_TEXT_MB
    if len(data) > most * 1_000_000:
        raise InputError("{file} is larger than {most} MB. Take a sample of it.", file=path.name, most=most)
    if is_workbook:
        return _from_workbook(path, data, header, sheet)
    text, used = decoded(path.name, data, encoding)
    del data
    table = table_from_text(text, name=path.name, header=header, decimal=decimal)
    if encoding or used.lower().startswith("utf"):
        return table
    words = dict.fromkeys(word[0] for word in islice(re.finditer(r"[A-Za-z]{,20}[^\0-\x7f]\w{,20}", text), 100))
    note = Text(
        "Read as {name}: {words}. If that is wrong, name the encoding (--encoding), such as gbk.",
        name=used,
        words=[*words],
    )
    return replace(table, notes=(note, *table.notes))


def decoded(name: str, data: bytes, encoding: str | None = None) -> tuple[str, str]:
    """A file's text, and the encoding that was used."""
    used = encoding or _encoding_of(name, data)
    try:
        return data.decode(used), used
    except LookupError:
        raise InputError("There is no encoding '{encoding}'. Try utf-8, gbk or cp1252.", encoding=used) from None
    except UnicodeError:
        raise InputError(
            "{file} is not {encoding} text. Name its encoding (--encoding).", file=name, encoding=used
        ) from None


def _encoding_of(name: str, data: bytes) -> str:
    from charset_normalizer import from_bytes

    # The library takes a few short words in UTF-8, such as "да" or "α", for Chinese.
    if b"\0" not in data and data.decode(errors="ignore").encode() == data:
        return "utf_8"
    # At the default threshold, rows that end in one Chinese character can count as noise.
    if (best := from_bytes(data, cp_isolation=_ENCODINGS, threshold=0.3).best()) is None:
        raise InputError(
            "{file} is neither text nor a workbook, or its encoding is a rare one. Name it (--encoding).", file=name
        )
    return best.encoding


def table_from_text(
    text: str, *, name: str = "Clipboard", header: bool | None = None, decimal: str | None = None
) -> Table:
    text = text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")
    if "\0" in text:
        raise InputError("{file} is neither text nor a workbook: it holds zero bytes or other binary data.", file=name)
    head = [line for line in text[:2_000_000].split("\n", 300)[:300] if line.strip()]
    if re.search(r"(?im)^[ \t]*@relation\b", text[:2_000_000]):
        return table_from_arff(name, text)
    uncommented = [data for line in head[:20] if (data := line.partition("#")[0].strip())]
    if any(":" in line for line in uncommented) and _LIBSVM_ROW.fullmatch(uncommented[0]):
        return _from_libsvm(name, text)
    if uncommented and all(map(_ROW_WITHOUT_LABEL.fullmatch, uncommented)):
        table = _from_libsvm(name, re.sub(r"(?m)^(?=[ \t]*\d)", "0 ", text))
        return replace(
            table, columns=table.columns[:-1] or (Column("label", np.full(len(table), "", WORDS), declared=Role.CLASS),)
        )
    if head and head[0].lstrip().startswith(("{", "[{", "[[", "<?xml", "<!", "<html")):
        raise InputError("{file} holds JSON or markup, not a table. Save it as CSV.", file=name)
    hint = re.match(r'"?sep=(.)"?\n', text)
    if not hint and is_a_text_a_line(head):
        return _from_lines(name, text, head, starts_with_name(head) if header is None else header)
    sample = "\n".join(head)
    delimiter = hint[1] if hint else _delimiter(sample)
    in_single_quotes = re.findall(r"(?m)(?:^|[,;|\s])'[^'\n]*[^'\n,]'(?=$|[,;|\s])", sample)
    quote = "'" if len(in_single_quotes) > max(1, sample.count('"') / 2) else '"'
    # What is far too large is refused at once. The exact count comes later, without titles and remarks.
    height = sum(1 for _ in islice(re.finditer(r"\w.*", text), MOST_POINTS + 1000)) - 100
    is_plain = delimiter == "\t" and _holds_plain_texts(head)
    rows = islice(_split_at_tabs(text) if is_plain else _split(name, text, delimiter, quote), bool(hint), None)
    return table_from_rows(name, rows, header, decimal, height, semicolons=delimiter == ";")


def _from_lines(name: str, text: str, head: list[str], header: bool) -> Table:
    is_csv = header and not has_bare_commas(head)  # Only there can a text have several lines.
    rows = _split(name, text, ",", '"') if is_csv else _split_at_tabs(text.replace("\t", " "))
    return table_from_rows(name, ((number, [",".join(cells)]) for number, cells in rows), header, ".")


def _holds_plain_texts(lines: list[str]) -> bool:
    """Each line is a whole row, with a column of free text. Collections of texts are written so, without quoting."""
    rows = [line.split("\t") for line in lines[:-1]]  # The last may be cut short.
    return len(set(map(len, rows))) == 1 and any(map(is_free_text, zip(*rows, strict=True)))


def _split_at_tabs(text: str) -> Iterator[Row]:
    """A quotation mark is part of the text, unless the whole cell is quoted as a spreadsheet does it."""
    for number, line in enumerate(text.split("\n"), 1):
        yield number, [cell[1:-1].replace('""', '"') if _QUOTED.fullmatch(cell) else cell for cell in line.split("\t")]


def _split(name: str, text: str, delimiter: str, quote: str) -> Iterator[Row]:
    lines = (line[0] for line in re.finditer(r".*\n|.+", text))  # StringIO would copy it at four bytes a letter.
    ahead, behind = tee((" ".join(line.split()) for line in lines) if delimiter == _SPACES else lines)
    reader, number = csv.reader(ahead, delimiter=delimiter, quotechar=quote, skipinitialspace=True), 1
    try:
        for cells in reader:
            if len(own := list(islice(behind, reader.line_num - number + 1))) > 1:
                # A cell of several lines must be well quoted, or a stray mark would swallow rows.
                next(csv.reader(own, reader.dialect, strict=True))
            if delimiter == _SPACES and cells[:1] == ["#"]:  # NumPy's header, or a comment.
                cells = cells[1:] if number < 50 and not any(map(looks_numeric, cells)) else [" ".join(cells)]
            yield number, cells
            number = reader.line_num + 1
    except csv.Error:
        raise InputError(
            "Row {row} of {file} has a quotation mark that is not closed, or a cell that is far too long.",
            row=str(number),
            file=name,
        ) from None


def _delimiter(sample: str) -> str:
    """The first delimiter that splits about as many lines as any does. Spaces come last: names contain them."""
    lines = [line for line in re.sub(r'"[^"]*"', '""', sample).split("\n") if not line.startswith("#")]
    lines = lines[min(len(lines) // 2, 20) :][:50]
    split = {delimiter: sum(delimiter in line for line in lines) for delimiter in _DELIMITERS}
    split[_SPACES] = sum(len(line.split()) > 1 for line in lines)
    best = max(split.values())
    chosen = next((delimiter for delimiter, count in split.items() if count and count >= 0.7 * best), ",")
    words = [word for line in lines for word in line.split()]
    if chosen == "," and split[_SPACES] == best > 0:
        decimal_commas = all(re.fullmatch(r"[+-]?\d+,\d+([eE][+-]?\d+)?", word) for word in words if "," in word)
        return _SPACES if decimal_commas else ","
    if chosen == "\t" and all(map(_is_value, words)):
        # Numbers and quoted names, lined up with any mixture of tabs and spaces.
        even = len({len(line.split()) for line in lines}) == 1
        ragged = len({line.rstrip().count("\t") for line in lines}) > 1
        joined = not all(_is_value(cell.strip()) for line in lines for cell in line.split("\t"))
        return _SPACES if even and (ragged or joined) else chosen
    return chosen


def _is_value(word: str) -> bool:
    return word == '""' or looks_numeric(word) or is_missing(word)


def _from_workbook(path: Path, data: bytes, header: bool | None, title: str | None) -> Table:
    import python_calamine as calamine

    try:
        book = calamine.load_workbook(io.BytesIO(data))
        shown = [about.name for about in book.sheets_metadata if about.visible == calamine.SheetVisibleEnum.Visible]
        if title and title not in book.sheet_names:
            raise InputError(
                "{file} has no sheet '{name}'. It has: {names}.", file=path.name, name=title, names=book.sheet_names
            )
        sheets = []
        for name in [title] if title else shown or book.sheet_names:
            if data.startswith(b"PK"):
                _check_stray_cells(data, book.sheet_names.index(name), name)
            try:
                sheet = book.get_sheet_by_name(name, load_merged_cells=True)
                sheets.append((sheet, sheet.merged_cell_ranges or []))
            except calamine.MergedCellsNotSupported:  # In an ods file.
                sheets.append((book.get_sheet_by_name(name, load_merged_cells=False), []))
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error) as error:
        raise InputError("{file} cannot be read as a workbook: {why}.", file=path.name, why=str(error)) from None
    sheet, merged = max(sheets, key=lambda each: each[0].height * each[0].width)
    check_size(path.name, sheet.height - 100, sheet.width)
    grid = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in merged:
        for row in grid[top + 1 : bottom + 1]:  # One class name beside many rows.
            row[left : left + 1] = grid[top][left : left + 1]
    rows = ((number, [_cell_text(cell) for cell in row]) for number, row in enumerate(grid, 1))
    table = table_from_rows(path.name, rows, header, None)
    others = [name for name in shown if name != sheet.name]
    notes = (Text("The largest sheet, '{name}', was read.", name=sheet.name),) * (len(sheets) > 1)
    return replace(table, sheets=(sheet.name, *others), notes=notes + table.notes)


def _check_stray_cells(data: bytes, index: int, name: str) -> None:
    """Calamine takes memory for every cell up to the farthest one, even if all between are empty."""
    part = zipfile.Path(io.BytesIO(data), f"xl/worksheets/sheet{index + 1}.xml")
    width, farthest = 0, (0, b"")
    for count, cell in enumerate(_FILLED_CELL.finditer(part.read_bytes() if part.exists() else b"")):
        row, column = int(cell[2]), int(cell[1], 36)  # Base 36 gives the column's number roughly.
        width, farthest = max(width, column), max(farthest, (row * column, cell[1] + cell[2]))
        if row * width > 2 * MOST_POINTS + 100 * count:
            raise InputError(
                "In sheet '{name}', the cell {cell} lies far from the table. Delete it.",
                name=name,
                cell=farthest[1].decode(),
            )


def _cell_text(cell: Any) -> str:
    if not isinstance(cell, float):
        return str(cell)
    text = repr(cell).removesuffix(".0")
    # A stored 1.234 must not be open to reading as a thousand.
    return text + "0" if text[-4:-3] == "." and "e" not in text else text


def _from_libsvm(name: str, text: str) -> Table:
    from scipy.sparse import csr_array
    from sklearn.datasets import load_svmlight_file

    lines = {number: data for number, line in enumerate(text.split("\n"), 1) if (data := line.split("#")[0].strip())}
    plain, n_weights = re.subn(r"\scost:\S+", "", "\n".join(lines.values()))
    try:
        X, y = load_svmlight_file(io.BytesIO(plain.encode()))
    except (ValueError, OverflowError) as error:
        odd = [str(number) for number, line in lines.items() if not _LIBSVM_ROW.fullmatch(line)]
        why = Text("see row {row}", row=odd[0]) if odd else str(error).rstrip(".")
        raise InputError("{file} is not valid LIBSVM data: {why}.", file=name, why=why) from None
    check_size(name, X.shape[0], 1)
    label = Column("label", y, declared=Role.CLASS)
    table = Table(name, (label,), np.array(list(lines)), (WEIGHTS_NOTE,) * bool(n_weights), libsvm=True)
    if X.shape[1] <= MOST_FEATURES and X.shape[0] * X.shape[1] <= MOST_CELLS:
        features = (Column(str(c), values, declared=Role.FEATURE) for c, values in enumerate(X.toarray().T, 1))
        return replace(table, columns=(*features, label))
    if not np.isfinite(X.data).all():
        row = table.rows[np.searchsorted(X.indptr, np.isfinite(X.data).argmin(), "right") - 1]
        raise InputError("{file} is not valid LIBSVM data: {why}.", file=name, why=Text("see row {row}", row=str(row)))
    # Hashed features have huge numbers, of which few occur.
    kept = np.arange(X.shape[1]) if X.shape[1] <= _MOST_WITH_EMPTY_COLUMNS else np.union1d(X.indices, range(3))
    if len(kept) > MOST_SPARSE_FEATURES:
        raise InputError(
            "{file} has more than {most} features. Keep fewer columns.", file=name, most=MOST_SPARSE_FEATURES
        )
    indices = np.searchsorted(kept, X.indices).astype(np.int32)
    return replace(
        table, sparse=(csr_array((X.data, indices, X.indptr.astype(np.int32)), (len(y), len(kept))), kept + 1)
    )
