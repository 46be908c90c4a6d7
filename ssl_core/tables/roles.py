"""Guesses what each column of a table is: a feature, the class, or neither."""

import re

import numpy as np

from ssl_core.scenes.scene import MOST_CLASSES
from ssl_core.tables.table import Column, Role, Table, tidy

_CLASS_NAMES = (
    r"labels?|标记|标签|given[ _]label",
    r"class(es)?|class[ _-]?(label|name|id)|target|类别|类别标记|类标记?|分类|好瓜|klasse|classe|clase",
    r"species|variety|category|outcome|diagnosis|种类|品种|类",
)
_ROW_NUMBER_NAME = re.compile(
    r"index|idx|no\.|nr\.?|#|№|row([ _]?(id|no|number|names?))?|unnamed: 0|sample.code.number"
    r"|(.*[ _.-])?id([ _.-]?(number|num|no|nr|code))?|编号|序号|行号|学号|样本号|样本编号"
)
_REMARK_NAME = re.compile(r"remarks?|comments?|notes?|description|备注|说明")
_TEXT_NAME = re.compile(
    r"(.*[ _])?(text|message|sms|body|content|review|tweet|sentence|abstract)|文本|正文|内容|短信|评论"
)
_MEASUREMENT = re.compile(r"[(<>~]?-?\d+[.,]\d+ ?[^\d.,]{1,8}")
"""Such as "5.1 cm": a bad cell to report, and not a category."""
_DATE_OR_TIME = re.compile(r"\d+([-/.:])\d+\1\d+([ T].*)?")
_COORDINATE_NAME = re.compile(r"[xyz]|x_?\d+")
_MOST_CATEGORIES = 100
_MOST_LEVELS = 10
_DRAWDATA = {"x", "y", "color", "label"}
_RESULTS = {"predicted label", "confidence"}


def is_class_name(name: str) -> bool:
    return bool(re.fullmatch("|".join(_CLASS_NAMES), tidy(name)))


def kind_of(column: Column) -> Role:
    """The role of a column that is to be a feature."""
    if column.declared in (Role.FEATURE, Role.CATEGORY):
        return column.declared
    is_amount = column.is_numeric or sum(bool(_MEASUREMENT.fullmatch(word)) for word in column.distinct[0][:4]) > 1
    return Role.FEATURE if is_amount and not column.listed and not _has_levels(column) else Role.CATEGORY


def text_columns(table: Table, label: int | None, chosen: set[int] | None) -> list[int]:
    """The columns of free text, if the points are texts. Beside other features, they are mostly names or remarks."""
    columns = {c: table.columns[c] for c in chosen or range(len(table.columns)) if c != label}
    texts = [c for c, column in columns.items() if column.declared is Role.TEXT or column.is_free_text]
    if chosen:
        return texts if len(texts) == len(columns) else []
    is_named = any(_TEXT_NAME.fullmatch(tidy(columns[c].name)) for c in texts)
    return texts if is_named or all(c in texts or is_useless(table, c) for c in columns) else []


def _has_levels(column: Column) -> bool:
    """A few whole numbers and a word, such as 2, 4 and "more". A word in only a few rows is a bad cell."""
    n_words = (np.isnan(column.numbers) & ~column.missing).sum()
    if n_words < max(2, len(column.cells) / 10) or (column.numbers % 1 > 0).any():
        return False
    return len(column.distinct[0]) <= min(_MOST_LEVELS, len(column.cells) / 2)


def guess_class(table: Table, excluded: set[int]) -> int | None:
    columns = {c: column for c, column in enumerate(table.columns) if c not in excluded}
    for c, column in columns.items():
        if column.declared is Role.CLASS:
            return c
    names = {tidy(column.name): c for c, column in columns.items() if column.declared is not Role.IGNORED}
    for pattern in _CLASS_NAMES:
        if matches := [c for name, c in names.items() if re.fullmatch(pattern, name)]:
            return matches[-1]
    if "y" in names and "x" not in names and len(table.columns) > 2 and _may_be_class(columns[names["y"]]):
        return names["y"]
    useful = [c for c in columns if not is_useless(table, c) and not columns[c].is_free_text]
    if len(useful) == 1 and any(column.is_free_text for column in table.columns) and _may_be_class(columns[useful[0]]):
        return useful[0]
    if table.libsvm or len(useful) < (1 if excluded else 2):
        return None
    words = [c for c in useful if kind_of(columns[c]) is Role.CATEGORY]
    for c in (useful[-1], *(words if len(words) == 1 else ()), useful[0]):
        fits = (c == useful[-1] or words == [c]) if c in words else _is_numbered_class(columns, c, useful)
        if fits and _may_be_class(columns[c]):
            return c
    return None


def rival_class(table: Table, label: int) -> str | None:
    """Names the column at the other end, if the class was guessed by its place and that one would do as well."""
    column = table.columns[label]
    if column.declared is Role.CLASS or is_class_name(column.name) or label != guess_class(table, set()):
        return None
    useful = [other for c, other in enumerate(table.columns) if c == label or not is_useless(table, c)]
    rival = useful[-1] if useful[0] is column else useful[0]
    return (
        rival.name if rival is not column and _may_be_class(rival) and 2 <= _n_values(rival) <= len(table) / 2 else None
    )


def is_useless(table: Table, c: int) -> bool:
    """Row numbers, remarks, dates, names that differ in most rows, empty columns, and other programs' bookkeeping."""
    column = table.columns[c]
    names = {tidy(other.name) for other in table.columns} if tidy(column.name) in ("color", "batch", *_RESULTS) else ()
    if column.declared is Role.IGNORED or column.missing.all():
        return True
    if column.is_input:
        return False
    if _DRAWDATA.issubset(names) or _RESULTS.issubset(names):
        return True
    if _ROW_NUMBER_NAME.fullmatch(tidy(column.name)) or re.search("[a-z]I[dD]$", column.name):
        return True
    if kind_of(column) is Role.FEATURE:
        return not table.libsvm and _is_row_number(table, c)
    if column.declared is not None:
        return len(column.distinct[0]) == len(table) > 8
    if _REMARK_NAME.fullmatch(tidy(column.name)) or _DATE_OR_TIME.fullmatch(column.word(0)):
        return True
    return _n_values(column) > min(_MOST_CATEGORIES, max(4, 0.8 * len(table)))


def _is_row_number(table: Table, c: int) -> bool:
    column = table.columns[c]
    values = column.numbers
    if _COORDINATE_NAME.fullmatch(tidy(column.name)) or len(table.columns) == 1 or (values != values.round()).any():
        return False
    if c == 0 and not column.named and any(other.named for other in table.columns):
        return True  # pandas and R leave their index without a name.
    steps = np.diff(np.sort(values))
    counts_rows = values.min() in (0, 1) and bool((steps == 1).all())
    if c > 0:
        return counts_rows and len(values) >= 10
    if len(values) < 10:  # So few may be a coordinate, unless two other features remain.
        return counts_rows and len(values) > 2 and len(table.columns) > 2 + _may_be_class(table.columns[-1])
    if not column.named and len(table.columns) > 5 and np.median(values) > 1e5 and (steps > 0).mean() > 0.9:
        return True  # Record numbers, as the UCI files begin with.
    # Rows may have been sorted or deleted since they were numbered.
    return bool((steps >= 1).all() and (steps == 1).mean() >= 0.75)


def _n_values(column: Column) -> int:
    return len(np.unique((column.numbers if column.is_numeric else column.distinct[1])[~column.missing]))


def _may_be_class(column: Column) -> bool:
    return not (column.numbers % 1 > 0).any() and _n_values(column) <= MOST_CLASSES


def _is_numbered_class(columns: dict[int, Column], c: int, useful: list[int]) -> bool:
    """A few whole numbers that repeat, unlike the other columns."""
    column = columns[c]
    n_values, others = _n_values(column), [_n_values(columns[other]) for other in useful[:50] if other != c]
    if len(useful) < 3 or n_values < 2 or _COORDINATE_NAME.fullmatch(tidy(column.name)):
        return False
    if c != useful[-1]:
        return 2 * n_values < min(others)
    repeats = 2 * n_values <= len(column.cells) or column.missing.any()
    return bool(repeats and (n_values <= 3 or n_values < np.median(others)))
