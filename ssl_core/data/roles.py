"""Guesses what each column of a table is: a feature, the class, or neither."""

import re
from statistics import median

import numpy as np

from ssl_core.data.scene import MOST_CLASSES
from ssl_core.data.table import Column, Role, Table, is_missing, tidy

_CLASS_NAMES = (
    r"labels?|标记|标签|given[ _]label",
    r"class(es)?|class[ _-]?(label|name|id)|target|类别|类别标记|类标记?|分类|好瓜|klasse|classe|clase",
    r"species|variety|category|outcome|diagnosis|种类|品种|类",
    r"y",
)
_ROW_NUMBER_NAME = re.compile(
    r"index|idx|no\.|nr\.?|#|№|row([ _]?(id|no|number|names?))?|unnamed: 0|sample.code.number"
    r"|(.*[ _.-])?id([ _.-]?(number|num|no|nr|code))?|编号|序号|行号|学号|样本号|样本编号"
)
_REMARK_NAME = re.compile(r"remarks?|comments?|notes?|description|备注|说明")
_DATE_OR_TIME = re.compile(r"\d+([-/.:])\d+\1\d+([ T].*)?")
_COORDINATE_NAME = re.compile(r"[xyz]|x_?\d+")
_MOST_CATEGORIES = 100
_DRAWDATA = {"x", "y", "color", "label"}
_RESULTS = {"predicted label", "confidence"}


def is_class_name(name: str) -> bool:
    return any(re.fullmatch(pattern, tidy(name)) for pattern in _CLASS_NAMES)


def kind_of(column: Column) -> Role:
    """The role of a column that is to be a feature."""
    if column.declared in (Role.FEATURE, Role.CATEGORY):
        return column.declared
    if column.listed or _is_names_among_minus_ones(column):
        return Role.CATEGORY
    return Role.FEATURE if column.is_numeric or _holds_measurements(column) else Role.CATEGORY


def guess_class(table: Table, excluded: set[int]) -> int | None:
    columns = {c: column for c, column in enumerate(table.columns) if c not in excluded}
    for c, column in columns.items():
        if column.declared is Role.CLASS:
            return c
    columns = {c: column for c, column in columns.items() if column.declared is not Role.IGNORED}
    names = {tidy(column.name): c for c, column in columns.items() if column.named}
    for pattern in _CLASS_NAMES[:-1]:
        if matches := [c for name, c in names.items() if re.fullmatch(pattern, name)]:
            return matches[-1]
    if "y" in names and "x" not in names and len(table.columns) > 2 and _may_be_class(columns[names["y"]]):
        return names["y"]
    useful = [c for c in columns if not is_useless(table, c)]
    if len(useful) + len(excluded) < 2 or not useful:
        return None
    words = [c for c in useful if kind_of(columns[c]) is Role.CATEGORY]
    if useful[-1] in words and _may_be_class(columns[useful[-1]]):
        return useful[-1]
    if len(words) == 1 and _may_be_class(columns[words[0]]) and not _is_numbered_class(columns, useful[-1], useful):
        return words[0]
    return next((c for c in (useful[-1], useful[0]) if _is_numbered_class(columns, c, useful)), None)


def rival_class(table: Table, label: int) -> Column | None:
    """Where only its place speaks for the class column, the one at the table's other end if it would do as well."""
    if table.columns[label].declared is Role.CLASS or is_class_name(table.columns[label].name):
        return None
    useful = [c for c in range(len(table.columns)) if not is_useless(table, c)] or [label]
    ends = [table.columns[c] for c in (useful[0], useful[-1]) if c != label]
    return next((end for end in ends if _may_be_class(end) and 2 <= _n_values(end) <= len(table) / 2), None)


def is_useless(table: Table, c: int) -> bool:
    """Row numbers, remarks, dates, names that differ in most rows, empty columns, and other programs' bookkeeping."""
    column = table.columns[c]
    names = {tidy(other.name) for other in table.columns} if tidy(column.name) in ("color", "batch", *_RESULTS) else ()
    if column.declared is Role.IGNORED or column.missing.all():
        return True
    if _DRAWDATA.issubset(names) or _RESULTS.issubset(names):
        return True
    if column.named and (_ROW_NUMBER_NAME.fullmatch(tidy(column.name)) or re.search("[a-z]I[dD]$", column.name)):
        return True
    if kind_of(column) is Role.FEATURE:
        return not table.libsvm and _is_row_number(table, c)
    if column.declared is not None:
        return len(column.distinct[0]) == len(table) > 8
    if _REMARK_NAME.fullmatch(tidy(column.name)) or _DATE_OR_TIME.fullmatch(column.word(0)):
        return True
    return _n_values(column) == len(table) > 4 or _n_values(column) > min(_MOST_CATEGORIES, max(8, 0.8 * len(table)))


def _is_row_number(table: Table, c: int) -> bool:
    column = table.columns[c]
    values = column.numbers
    if _COORDINATE_NAME.fullmatch(tidy(column.name)) or len(table.columns) == 1 or (values != values.round()).any():
        return False
    if c == 0 and not column.named and any(other.named for other in table.columns):
        return True  # pandas and R leave their index without a name.
    steps = np.diff(np.sort(values))
    if c > 0:
        return len(values) >= 10 and values.min() in (0, 1) and bool((steps == 1).all())
    if len(values) < 10:  # So few may be a coordinate, unless two other features remain.
        counts_rows = len(values) > 2 and values[0] in (0, 1) and bool((np.diff(values) == 1).all())
        return counts_rows and len(table.columns) > 2 + _may_be_class(table.columns[-1])
    if not column.named and len(table.columns) > 5 and np.median(values) > 1e5 and (steps > 0).mean() > 0.9:
        return True  # Record numbers, as the UCI files begin with.
    # Rows may have been sorted or deleted since they were numbered.
    return bool((steps >= 1).all() and (steps == 1).mean() >= 0.75)


def _is_names_among_minus_ones(column: Column) -> bool:
    """Class names, with -1 for the many unlabeled rows."""
    is_word = np.isnan(column.numbers)
    return bool((column.numbers[~is_word] == -1).all() and (is_word & ~column.missing).any() and not is_word.all())


def _holds_measurements(column: Column) -> bool:
    """Such as "5.1 cm": a numeric feature with bad cells, which is reported, and not a set of categories."""
    words = [word for row in range(min(len(column.cells), 50)) if not is_missing(word := column.word(row))]
    return 2 * sum(bool(re.fullmatch(r"[(<>~]?-?\d+[.,]\d+ ?[^\d.,]{1,8}", word)) for word in words) > len(words)


def _n_values(column: Column) -> int:
    if column.is_numeric:
        return len(np.unique(column.numbers[~np.isnan(column.numbers)]))
    return sum(not is_missing(word) for word in column.distinct[0])


def _may_be_class(column: Column) -> bool:
    known = column.numbers[~np.isnan(column.numbers)]
    return bool((known == known.round()).all()) and _n_values(column) <= MOST_CLASSES


def _is_numbered_class(columns: dict[int, Column], c: int, useful: list[int]) -> bool:
    """A few whole numbers that repeat, unlike the other columns."""
    column = columns[c]
    if len(useful) < 3 or _COORDINATE_NAME.fullmatch(tidy(column.name)) or not _may_be_class(column):
        return False
    n_values, others = _n_values(column), [_n_values(columns[other]) for other in useful[:50] if other != c]
    if not column.is_numeric or n_values < 2:
        return False
    if c != useful[-1]:
        return 2 * n_values < min(others)
    if column.missing.any() and not any(columns[other].missing.any() for other in useful[:-1]):
        return n_values <= 3 or n_values < median(others)
    return 2 * n_values <= len(column.cells) and (n_values <= 3 or n_values < median(others))
