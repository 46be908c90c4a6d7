"""Where a table begins under its titles, whether it has a header, and what Orange's headers declare."""

import re
from statistics import mode

from ssl_core.scenes.texts import is_free_text, is_sentence
from ssl_core.tables.roles import is_class_name
from ssl_core.tables.table import Role, Row, is_missing, looks_numeric, tidy, to_number, unescaped

_ORANGE_TYPES = dict.fromkeys(("c", "continuous", "n", "numeric"), Role.FEATURE)
_ORANGE_TYPES |= dict.fromkeys(("d", "discrete", "categorical"), Role.CATEGORY)
_ORANGE_TYPES |= dict.fromkeys(("s", "string", "text", "t", "time"), Role.IGNORED)
_ORANGE_FLAGS = dict.fromkeys(("c", "class"), Role.CLASS)
_ORANGE_FLAGS |= dict.fromkeys(("m", "meta", "i", "ignore", "w", "weight"), Role.IGNORED)
_ORANGE_PREFIX = re.compile(r"([cmiw][CDNST]?|[CDNST][cmiw]?)#(.+)")


def find_start(head: list[Row], header: bool | None) -> tuple[int, int]:
    """The indices of the table's first row and of its first row of data. Between them lies the header."""
    rows = [cells for _, cells in head]
    late = rows[min(len(rows) // 2, 20) :]
    width = mode(map(len, late))
    columns = [[cells[c] for cells in late if c < len(cells)] for c in range(width)]
    used = sum(map(any, columns))
    known = [[word for word in column[:30] if not is_missing(word)] for column in columns]
    numeric = [c for c, words in enumerate(known) if 2 * sum(map(looks_numeric, words)) > len(words)]
    texts = [c for c, column in enumerate(columns) if is_free_text(column)]
    if texts and len(numeric) <= 2 and len(rows[0]) > max(*texts, width - 2):
        # Numbers cannot show where texts begin, since an unlabeled text has none.
        is_text = any(is_sentence(rows[0][c]) for c in texts) and not any(map(is_class_name, rows[0]))
        is_header = not (
            is_text or any(cell and again for cell, again in zip(rows[0], _recurs(rows[0], rows), strict=True))
        )
        return 0, int(is_header if header is None else header)

    def is_data(cells: list[str]) -> bool:
        present = [cells[c] for c in numeric if c < len(cells) and cells[c].strip("-–")]
        return is_wide(cells) and 2 * sum(looks_numeric(cell) or is_missing(cell) for cell in present) > len(numeric)

    def is_wide(cells: list[str]) -> bool:
        return 2 * sum(map(bool, cells)) > used

    first_data = next((i for i, cells in enumerate(rows) if is_data(cells)), None)
    if first_data is None:
        start = next((i for i, cells in enumerate(rows) if sum(map(bool, cells)) >= used), 0)
        is_header = 2 * sum(_recurs(rows[start], rows)) < len(rows[start])  # A name does not come again as a value.
        return start, start + (is_header if header is None else header)
    # A damaged first row is data, to be reported, and neither a header nor a title.
    while first_data and _is_damaged_data(rows[first_data - 1], rows[first_data:], numeric):
        first_data -= 1
    widest = max(map(len, rows[first_data:]))
    # A title that is split into words is wider than the table.
    above = [i for i in range(first_data) if is_wide(rows[i]) and len(rows[i]) <= widest + 2]
    is_header = _names_numbers(rows[first_data], rows[first_data + 1 :])
    if above and (not is_header or any(map(is_class_name, rows[above[-1]]))):
        # The header is the row with the most different names. Units or more names may follow it, but no figures.
        start = max(above, key=lambda i: (min(len(set(rows[i]) - {""}), widest), -_n_figures(rows[i]), i))
        end = next((i for i in range(start + 1, first_data) if _n_figures(rows[i])), first_data)
        return start, start if header is False else end
    return first_data, first_data + (is_header if header is None else header)


def _n_figures(cells: list[str]) -> int:
    return sum(bool(re.match(r"\W*\d", cell)) for cell in cells)


def _recurs(cells: list[str], below: list[list[str]]) -> list[bool]:
    """Per cell, whether its column holds it again. A repeated header does not count."""
    return [any(row[c : c + 1] == [cell] and row != cells for row in below) for c, cell in enumerate(cells)]


def _is_damaged_data(cells: list[str], below: list[list[str]], numeric: list[int]) -> bool:
    """Its words come again below, as class names do, or it has none but has a number."""
    words = [again for c, again in enumerate(_recurs(cells, below)) if cells[c] and c not in numeric]
    has_number = any(map(looks_numeric, cells)) and len(cells) >= len(below[0])
    return all(words) and (bool(words) or has_number)


def _names_numbers(cells: list[str], below: list[list[str]]) -> bool:
    """Whether a row of numbers is a header: wavelengths beside "class", years, or pandas' 0, 1, 2."""
    values = [to_number(cell.replace(",", "."), ".") for cell in cells if looks_numeric(cell)]
    words = [cell for cell, again in zip(cells, _recurs(cells, below), strict=True) if not again]
    if any(map(is_class_name, words)):
        # A class may itself be called "target" or 好瓜, but beside it stand no steadily rising numbers.
        is_series = sorted(set(values)) in (values, values[::-1])
        return is_series and (len(values) > 3 or all(value.is_integer() for value in values))
    counts = len(values) > 1 and values == [values[0] + i for i in range(len(values))]
    if not counts or not all(cell.isdecimal() or (cell in words and "." not in cell) for cell in cells if cell):
        return False
    fractional = len(below) > 2 and all("." in "".join(row) for row in below[:5])
    return (values[0] == 0 and not cells[0]) or (fractional and (values[0] == 0 or len(values) > 2))


def orange_roles(head: list[Row]) -> tuple[dict[int, Role], set[int]]:
    """Orange puts a row of types and a row of roles under the names. Also gives the columns that list their values."""
    types, flags = (dict(head).get(head[0][0] + below, []) for below in (1, 2))
    listed = {c for c, kind in enumerate(types) if " " in kind}
    kinds = {c: _ORANGE_TYPES.get(tidy(kind)) for c, kind in enumerate(types) if kind and c not in listed}
    words = [(c, word) for c, cell in enumerate(flags) for word in tidy(cell).replace("\\ ", "_").split()]
    roles = [(c, _ORANGE_FLAGS.get(word)) for c, word in words if "=" not in word]
    stated = [*kinds.items(), *roles]
    are_letters = all(len(cell) == 1 for cell in types + flags) and len(flags) == len(types)  # Such rows are data.
    if not stated or are_letters or not all(role for _, role in stated):
        return {}, set()
    return dict.fromkeys(listed, Role.CATEGORY) | {c: role for c, role in stated if role}, listed


def orange_prefixes(names: list[str]) -> tuple[list[str], dict[int, Role]]:
    """Orange's one-row header, such as `cD#iris`: a small letter is a role, and a capital is a type."""
    plain, roles = [unescaped(name) for name in names], {}
    for c, name in enumerate(names):
        if match := _ORANGE_PREFIX.fullmatch(name):
            letter = max(match[1])
            plain[c], roles[c] = match[2], _ORANGE_FLAGS.get(letter) or _ORANGE_TYPES[letter.lower()]
    return plain, roles
