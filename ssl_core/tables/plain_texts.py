"""Tells a file with one text a line from a table. Its commas and spaces part no cells."""

import re
from collections import Counter

from ssl_core.scenes.texts import is_free_text, is_sentence
from ssl_core.tables.table import looks_numeric

_MOST_ROWS = 0.9
_QUOTED = re.compile(r'"[^"]*"')


def is_a_text_a_line(lines: list[str]) -> bool:
    lines = [line for line in lines if not line.startswith("#")][starts_with_name(lines) :]
    words = " ".join(lines).split()
    if not is_free_text(lines) or 2 * sum(map(looks_numeric, words)) > len(words):
        return False
    bare = [_QUOTED.sub('""', line) for line in lines]
    has_tabs = 10 * sum("\t" in line for line in bare) >= len(bare)
    is_spaced = _are_even([line.split() for line in bare])
    return not (has_tabs or is_spaced or any(_parts_cells(bare, delimiter) for delimiter in ",;|，"))


def starts_with_name(lines: list[str]) -> bool:
    """Such as "text" or "评论"."""
    return bool(lines) and bool(re.fullmatch(r'"?\w+"?', lines[0].strip())) and not is_sentence(lines[0])


def has_bare_commas(lines: list[str]) -> bool:
    return "," in _QUOTED.sub("", "\n".join(lines))


def _are_even(rows: list[list[str]]) -> bool:
    width, count = Counter(map(len, rows)).most_common(1)[0]
    return width > 1 and count >= _MOST_ROWS * len(rows)


def _parts_cells(lines: list[str], delimiter: str) -> bool:
    """The rows are even, or have a class or a number at one end. In prose, a space follows a comma."""
    rows = [line.split(delimiter) for line in lines if delimiter in line]
    if 2 * len(rows) < len(lines):
        return False
    ends = [[cells[end].strip() for cells in rows] for end in (0, -1)]
    if any(2 * len(set(cells)) <= len(cells) or 2 * sum(map(looks_numeric, cells)) > len(cells) for cells in ends):
        return True
    is_prose = all(delimiter == "，" or cells[1].startswith(" ") for cells in rows) and all(map(is_free_text, ends))
    return _are_even([line.split(delimiter) for line in lines]) and not is_prose
