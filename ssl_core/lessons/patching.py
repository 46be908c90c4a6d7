"""Changes the lines of one page, and leaves alone each line that need not change."""

import re
from collections.abc import Mapping, Sequence
from difflib import SequenceMatcher

from ssl_core.lessons.drafting import Draft, heading, order
from ssl_core.lessons.outline import BLOCK, Key, Outline, Page, Piece
from ssl_core.lessons.task_lists import in_style_of


def new_lines(key: Key, draft: Draft) -> list[str]:
    if key.kind == BLOCK:
        fence = "`" * max([3, *(len(ticks) + 1 for ticks in re.findall(r"^\s*(`+)", draft.words, re.M))])
        return [fence + BLOCK, *draft.lines(), fence]
    return [heading(f"{draft.words} {draft.opening}")] if key.kind == "title" else draft.lines()


def new_page(pieces: Mapping[Key, Draft]) -> list[str]:
    """A page with nothing on it needs a heading to be a page."""
    lines = [line for key in sorted(pieces, key=order) for line in (*new_lines(key, pieces[key]), "")]
    return lines or [heading(""), ""]


def patched(outline: Outline, page: Page, had: Mapping[Key, Draft], wanted: Mapping[Key, Draft]) -> list[str]:
    """`had` is the draft of the page as it was read."""
    patch = _Patch(outline, page)
    for key in sorted({*had, *wanted}, key=order):
        pieces = [piece for piece in page.all(key) if piece.frame or outline.words([piece])]
        if pieces and had.get(key) == wanted.get(key):
            continue
        if key not in wanted:
            patch.remove(pieces)
        elif not pieces or not patch.change(pieces, had.get(key), wanted[key]):
            patch.remove(pieces)
            patch.add(key, wanted[key])
    return patch.lines()


class _Patch:
    def __init__(self, outline: Outline, page: Page) -> None:
        self._outline, self._page = outline, page
        self._rows = {row: [outline.lines[row]] for row in range(page.start, page.end)}
        self._added: dict[int, list[str]] = {}
        """By the line that they follow."""

    def lines(self) -> list[str]:
        lines: list[str] = []
        for row in range(self._page.start - 1, self._page.end):
            lines += self._rows.get(row, [])
            if added := self._added.get(row):
                following = self._rows.get(row + 1, [""])
                lines += (added if lines and lines[-1].strip() else added[1:]) + [""] * (following != [""])
        return lines

    def _rows_of(self, pieces: Sequence[Piece]) -> list[int]:
        filled = [row for piece in pieces for row in (piece.body if piece.frame else self._outline.rows([piece]))]
        return sorted(row for row in (*filled, *(row for piece in pieces for row in piece.frame)) if row is not None)

    def remove(self, pieces: Sequence[Piece]) -> None:
        """With the empty line after each stretch."""
        for row in self._rows_of(pieces):
            self._rows[row] = []
            if self._rows.get(row + 1) == [""]:
                self._rows[row + 1] = []

    def add(self, key: Key, draft: Draft) -> None:
        rows = self._rows_of([piece for piece in self._page.pieces if order(piece.key) <= order(key)])
        own = self._rows_of(self._page.pieces)
        after = rows[-1] if rows else (own[0] if own else self._page.end) - 1
        self._added.setdefault(after, []).extend(["", *new_lines(key, draft)])

    def change(self, pieces: Sequence[Piece], had: Draft | None, draft: Draft) -> bool:
        """False if the piece must be written anew."""
        first, lines = pieces[0], self._outline.lines
        if first.key.kind == "title":
            before, title, after = lines[first.frame[0]].rpartition(first.title or "\n")
            self._rows[first.frame[0]] = [before + draft.words + after]
            return bool(title) and had is not None and had.opening == draft.opening
        if had is None or bool(had.opening) != bool(draft.opening):
            return False
        if had.opening != draft.opening:
            colons = re.split("[^: ]", lines[first.frame[0]])[0].rstrip()
            self._rows[first.frame[0]] = [f"{colons} {draft.opening}"]
        rows = list(first.body) if first.key.kind == BLOCK else self._outline.rows(pieces)
        old, new = ["" if row is None else lines[row] for row in rows], draft.words.split("\n")
        if first.key.kind == "question":
            new = in_style_of("\n".join(old), draft.words, needs_boxes=not first.key.language).split("\n")
        if not rows:
            self._rows[first.frame[0]] += new
            return True
        for change, start, end, new_start, new_end in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            if change == "equal":
                continue
            replaced = [row for row in rows[start:end] if row is not None]
            self._rows |= {row: [] for row in replaced}
            words = new[new_start:new_end]
            if replaced:
                self._rows[replaced[0]] = words
            elif start and (above := rows[start - 1]) is not None:
                self._rows[above] += words
            else:
                following = next(row for row in rows[start:] if row is not None)
                self._rows[following] = words + self._rows[following]
        return True
