"""Weka's ARFF, and KEEL's form of it, which also declares the inputs and the output."""

import re

import numpy as np

from ssl_core.tables.table import UNLABELED_WORDS, WORDS, Column, Role, Table, check_size
from ssl_core.text import InputError, Text

WEIGHTS_NOTE = Text("The rows' weights are not used.")

# Commas or spaces part the words. Nothing after a comma is an empty word.
_WORD = re.compile(r"""'(?:\\.|[^'\\\n])*'|"(?:\\.|[^"\\\n])*"|%.*|[{}]|[^\s,{}%]+|(?<=,)(?= *(?:,|$))""")
_TYPES = dict.fromkeys(("numeric", "real", "integer"), Role.FEATURE) | {"date": Role.IGNORED, "string": None}
_Attribute = tuple[str, Role | None, tuple[str, ...]]
"""Its name, its role and the values that it lists."""


def table_from_arff(name: str, text: str) -> Table:
    header, body, *_ = *re.split(r"(?im)^[ \t]*@data\b", text, maxsplit=1), ""
    attributes = [_attribute(name, *words) for words in _declarations("attribute", header)]
    check_size(name, body.count("\n") - 100, len(attributes))
    rows, weighted = {}, False
    for number, line in enumerate(body.split("\n"), header.count("\n") + 1):
        words = _words(line)
        if len(words) > 3 and words[-3] == "{":
            words, weighted = words[:-3], True
        if words:
            rows[number] = np.array(_cells(name, number, words, attributes), WORDS)
    if not rows:
        raise InputError("{file} has no @data line with rows under it.", file=name)
    inputs, outputs = (next(iter(_declarations(key, header)), []) for key in ("inputs?", "outputs?"))
    columns = []
    for (title, role, values), cells in zip(attributes, np.array(list(rows.values())).T, strict=True):
        if title in outputs[:1]:
            role = Role.CLASS
        elif inputs and title not in inputs:
            role = Role.IGNORED
        columns.append(Column(title, cells, declared=role, listed=bool(values), is_input=title in inputs))
    return Table(name, tuple(columns), np.array(list(rows)), (WEIGHTS_NOTE,) * weighted)


def _declarations(keyword: str, header: str) -> list[list[str]]:
    return [_words(text) for text in re.findall(rf"(?ims)^[ \t]*@{keyword}\b(.*?)(?=^[ \t]*@|\Z)", header)]


def _words(text: str) -> list[str]:
    """Without quotation marks and comments."""
    return [
        re.sub(r"\\(.)", r"\1", word[1:-1]) if word.startswith(("'", '"')) and word[0] == word[-1] else word
        for word in _WORD.findall(text)
        if not word.startswith("%")
    ]


def _attribute(name: str, title: str = "", kind: str = "", *rest: str) -> _Attribute:
    if kind == "{" and "}" in rest:
        return title, Role.CATEGORY, rest[: rest.index("}")]
    if (kind := kind.lower().partition("[")[0]) not in _TYPES:  # A range may follow the type.
        raise InputError("{file}: the type of {name} is not a list, numeric, string or date.", file=name, name=title)
    return title, _TYPES[kind], ()


def _cells(name: str, row: int, words: list[str], attributes: list[_Attribute]) -> list[str]:
    def invalid(why: Text) -> InputError:
        return InputError("Row {row} of {file} is not valid ARFF: {why}.", row=str(row), file=name, why=why)

    if words[0] == "{":  # A sparse row leaves out zeros and first values.
        given = dict(zip(words[1:-1:2], words[2:-1:2], strict=False))
        cells = [given.pop(str(c), values[0] if values else "0") for c, (_, _, values) in enumerate(attributes)]
        if given or len(words) % 2 or words[-1] != "}":
            raise invalid(Text("a sparse row holds pairs of an attribute's number and a value"))
        words = cells
    if words[len(attributes) :] == [""]:  # A comma ends the row.
        words = words[:-1]
    words = ["?" if word == "<null>" else word for word in words]  # KEEL's mark for a missing value.
    if len(words) != len(attributes):
        raise invalid(Text("it has {n} {n:value|values} in place of {m}", n=len(words), m=len(attributes)))
    for word, (title, _, values) in zip(words, attributes, strict=True):
        if values and word not in values and word.lower() not in ("", "?", *UNLABELED_WORDS):
            raise invalid(Text("'{name}' does not list the value '{value}'", name=title, value=word[:40]))
    return words
