"""A table as a file holds it, before anything is decided about features and classes."""

import re
import unicodedata
from dataclasses import dataclass
from enum import Enum
from functools import cache, cached_property, lru_cache
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import MOST_FEATURES, MOST_POINTS
from ssl_core.scenes.texts import is_free_text
from ssl_core.text import InputError, Text

Row = tuple[int, list[str]]
"""A row's number in the file, and its cells."""

WORDS = np.dtypes.StringDType()
MOST_CELLS = 50_000_000
UNLABELED_WORDS = ("unlabeled", "unlabelled", "未标记")

_MISSING = frozenset(
    ("", "?", "na", "n/a", "#n/a", "<na>", "nan", "null", "-", "–", "—", "#div/0!", "#value!", "#ref!", "#num!")
)
_ACCOUNTING = re.compile(r"\([$€£¥]?(\d[^()]*)\)|(\d[\d.,]*)-")
"""Negative numbers as (1.5) or 1.5-."""
_PLAIN_INTEGER = re.compile(r"0|-?[1-9]\d{0,10}")
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*"
_CONVERTED = re.compile(
    rf"[=+\-@'#\s].*|true|false|unlabell?ed|未标记|[\d\s.,:/()年月日-]+( ?[ap]m)?|{_MONTH}[ -]?\d+|\d+[ -]?{_MONTH}",
    re.I | re.S,
)
_NUMBER = {
    mark: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{other} '’]\d{{3}})+)(?:[{mark}]\d*)?|[{mark}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


class Role(Enum):
    FEATURE = "feature"
    CATEGORY = "category"
    """A feature whose values are names, not amounts."""
    TEXT = "text"
    """Free text, whose words are counted."""
    CLASS = "class"
    TARGET = "target"
    """A number to predict, in place of a class."""
    IGNORED = "ignored"


def tidy(word: str) -> str:
    """For comparing: no case, no full-width forms, one kind of minus."""
    return unicodedata.normalize("NFKC", word).replace("−", "-").casefold().strip()


def as_text(name: str) -> str:
    """An apostrophe goes before what a spreadsheet would take for a formula, a date or another number."""
    if _PLAIN_INTEGER.fullmatch(name) or not name:
        return name
    return f"'{name}" if _CONVERTED.fullmatch(name) or looks_numeric(name) or is_missing(name) else name


def unescaped(word: str) -> str:
    """Undoes `as_text`. In a name such as '80s the apostrophe stays."""
    return word[1:] if word[:1] == "'" and word[1:] and (as_text(word[1:]) == word or looks_numeric(word[1:])) else word


def is_missing(word: str) -> bool:
    return tidy(word) in _MISSING


@lru_cache
def to_number(word: str, decimal: str) -> float:
    """The value of a cell as a spreadsheet shows it, or NaN."""
    if "_" not in word and (decimal == "." or "." not in word):
        try:
            return float(word.replace(decimal, "."))
        except ValueError:
            pass
    word = tidy(word).strip("$€£¥ ")
    if accounting := _ACCOUNTING.fullmatch(word):
        word = "-" + (accounting[1] or accounting[2])
    digits = word.removesuffix("%").rstrip()
    if not _NUMBER[decimal].fullmatch(digits):
        return np.nan
    number = float(re.sub(rf"[^\de+\-{decimal}]", "", digits).replace(",", "."))
    return number / 100 if digits != word else number


def looks_numeric(word: str) -> bool:
    return not (np.isnan(to_number(word, ".")) and np.isnan(to_number(word, ",")))


def check_size(name: str, rows: int, columns: int, spare: int = 20) -> None:
    """The `spare` columns are for the class, row numbers and remarks."""
    if rows > MOST_POINTS:
        raise InputError("{file} has more than {most} rows. Take a sample of it.", file=name, most=MOST_POINTS)
    if columns > MOST_FEATURES + spare:
        raise InputError("{file} has more than {most} features. Keep fewer columns.", file=name, most=MOST_FEATURES)
    if rows * columns > MOST_CELLS:
        raise InputError("{file} has more than {most} cells. Take a sample of it.", file=name, most=MOST_CELLS)


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: np.ndarray
    """Words, or floats where the format holds nothing else."""
    decimal: str = "."
    declared: Role | None = None
    """The role that the file itself states."""
    named: bool = True
    listed: bool = False
    """Whether the file lists the values. Then each of them stands for itself."""
    is_input: bool = False
    """Whether the file names it as one of the features."""

    def word(self, row: int) -> str:
        return self.cells[row] if self.cells.dtype == WORDS else f"{self.cells[row]:.15g}"

    @cached_property
    def distinct(self) -> tuple[list[str], Ints]:
        """The different words in order of appearance, and each row's index into them."""
        index: dict[str, int] = {}
        codes = np.array([index.setdefault(self.word(row), len(index)) for row in range(len(self.cells))])
        return list(index), codes

    @cached_property
    def numbers(self) -> Floats:
        """NaN where a cell is not a finite number."""
        values = self.cells
        if values.dtype == WORDS:
            values = np.fromiter((to_number(word, self.decimal) for word in values.tolist()), float)
        return np.where(np.isfinite(values), values, np.nan)

    @cached_property
    def missing(self) -> Mask:
        mask = np.isnan(self.numbers)
        words = self.cells[mask].astype(WORDS).tolist()
        mask[mask] = list(map(cache(is_missing), words))
        return mask

    @cached_property
    def is_free_text(self) -> bool:
        return self.cells.dtype == WORDS and not self.listed and is_free_text(self.cells[:200].tolist())

    @cached_property
    def is_numeric(self) -> bool:
        """Most cells are numbers. A -1 does not count, for it may mean "no label" among class names."""
        telling = self.numbers[~self.missing & (self.numbers != -1)]
        return bool(2 * np.isfinite(telling).sum() >= len(telling) and not self.missing.all())


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: tuple[Column, ...]
    rows: Ints
    """Each row's number in the file, from 1, as an editor or a spreadsheet shows it."""
    notes: tuple[Text, ...] = ()
    """What was guessed or passed over while reading."""
    sheets: tuple[str, ...] = ()
    """A workbook's sheets, the one that was read first."""
    libsvm: bool = False
    sparse: tuple[Any, Ints] | None = None
    """Features too many for `columns`: their sparse matrix, and each one's number in the file."""
    files: tuple[str, ...] = ()
    """Of a folder: the file that each row came from."""

    def __len__(self) -> int:
        return len(self.rows)

    def find(self, key: str | int) -> int:
        """The index of a column, given as that index, or in words as its name or its number from 1."""
        return key if isinstance(key, int) else find_column([column.name for column in self.columns], key, self.name)


def find_column(names: list[str], key: str, file: str) -> int:
    """`key` is a name, or failing that a number from 1."""
    for spelling in (str, tidy):
        if spelling(key) in (spelled := [spelling(name) for name in names]):
            return spelled.index(spelling(key))
    if re.fullmatch(r"\s*\d{1,9}\s*", key) and 1 <= int(key) <= len(names):
        return int(key) - 1
    raise InputError(
        "{file} has no column '{name}'. Give a number from 1 to {n}, or a name: {names}.",
        file=file,
        name=key,
        n=len(names),
        names=names,
    )
