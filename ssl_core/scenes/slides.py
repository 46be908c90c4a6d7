"""A slide's Markdown as a list of blocks, each with its place in lists and columns, and the click that reveals it."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from ssl_core.scenes.commonmark import parser
from ssl_core.scenes.markup import Line, Styled, line_of, read_tokens

BULLET = "•"
_TAG = re.compile(r"\\tag\{([^{}$\\]*)\}")
_LENGTH = re.compile(r"(\d+(?:\.\d+)?)(%|px|in|cm|mm|pt|)")
_PIXELS = {"": 1, "px": 1, "pt": 4 / 3, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4}
_SLIDE_PIXELS = {"width": 880, "height": 450}
_ADDRESS = re.compile(r"(\]\(\s*|\]:[ \t]*)(?:<((?:[^<>\\\n]|\\.)*)>|((?:[^\s()]|\([^\s()]*\))+))")
_DEEPEST, _NARROWEST_COLUMN = 4, 0.1
_TITLE_PAGE = "::: title\n"


class Column(NamedTuple):
    row: int
    """Columns that stand side by side have the same one."""
    left: float
    right: float
    """As shares of the slide's width."""


class Block(NamedTuple):
    kind: Literal["text", "formula", "picture", "code", "table", "rule"]
    source: str = ""
    """A formula's LaTeX, a picture's name, or the code."""
    label: str = ""
    """A formula's number, or a picture's description."""
    click: int = 0
    """How many clicks it takes to appear."""
    line: Line = ()
    rows: tuple[tuple[Line, ...], ...] = ()
    alignments: tuple[str, ...] = ()
    """Of a table's columns: "left", "center" or "right"."""
    heading: int = 0
    """Its level."""
    indent: int = 0
    marker: str = ""
    """The bullet or the number of a list's item, on its first block."""
    column: Column | None = None
    width: float = 0
    height: float = 0
    """The most that a picture takes of its column's width and of the slide's height, if that is given."""
    on_title_page: bool = False

    @property
    def parts(self) -> list[Styled]:
        return [*self.line, *(part for row in self.rows for cell in row for part in cell)]


@lru_cache(maxsize=512)
def blocks(slide: str) -> tuple[Block, ...]:
    """As in Pandoc, a click is taken by `. . .`, and by each item of a list within `::: incremental`."""
    reader = _Reader()
    reader.read(SyntaxTreeNode(parser().parse(slide)).children, Block("text"), is_incremental=False)
    return tuple(reader.blocks)


def clicks(slide: str) -> int:
    """How many pauses it has. A slide that runs on to further screens takes more clicks."""
    return max((block.click for block in blocks(slide)), default=0)


def formulas(slide: str) -> list[tuple[str, bool]]:
    """The LaTeX of each, and whether it stands within a line."""
    found = []
    for block in blocks(slide):
        found += [(block.source, False)] * (block.kind == "formula")
        found += [(part.source, True) for part in block.parts if part.is_formula]
    return found


def as_title_page(title: str, slide: str) -> str:
    return f"{_TITLE_PAGE}# {' '.join(title.split())}\n\n{slide}"


def is_title_page(slide: str) -> bool:
    return slide.startswith(_TITLE_PAGE)


def picture_names(slide: str) -> list[str]:
    return [block.source for block in blocks(slide) if block.kind == "picture"]


def written_address(name: str) -> str:
    """A picture's name as it stands between Markdown's round brackets."""
    return "<" + re.sub(r"[\\<>&]", r"\\\g<0>", name) + ">" if re.search(r"[\s()\\<>&]", name) else name


def with_pictures_renamed(slide: str, names: Mapping[str, str]) -> str:
    def renamed(address: re.Match[str]) -> str:
        name = unescapeAll(address[2] or address[3] or "")
        return address[1] + written_address(names[name]) if names.get(name, name) != name else address[0]

    return _ADDRESS.sub(renamed, slide)


class _Reader:
    """`place` is a block without content, which tells where the next one stands."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._click, self._marker, self._rows = 0, "", 0

    def read(self, nodes: Iterable[SyntaxTreeNode], place: Block, is_incremental: bool) -> None:
        for node in nodes:
            deeper = place._replace(indent=min(place.indent + 1, _DEEPEST))
            match node.type:
                case "paragraph":
                    self._paragraph(_inline(node), place)
                case "heading":
                    self._paragraph(_inline(node), place._replace(heading=int(node.tag[1])))
                case "bullet_list" | "ordered_list":
                    self._list(node, deeper, is_incremental)
                case "blockquote":
                    self.read(node.children, deeper, is_incremental)
                case "div":
                    self._div(node, place, is_incremental)
                case "math_block":
                    self._formula(node.content, place)
                case "fence" | "code_block":
                    self._add(place, kind="code", source=node.content.removesuffix("\n").expandtabs(4))
                case "table":
                    rows = [row.children for part in node.children for row in part.children]
                    cells = tuple(tuple(_line(_inline(cell)) for cell in row) for row in rows)
                    sides = tuple(str(cell.attrs.get("style", ":left")).partition(":")[2] for cell in rows[0])
                    self._add(place, kind="table", rows=cells, alignments=sides)
                case "hr":
                    self._add(place, kind="rule")
                case "pause":
                    self._pause()

    def _pause(self) -> None:
        self._click = self.blocks[-1].click + 1 if self.blocks else 0

    def _add(self, place: Block, **content: Any) -> None:
        self.blocks.append(place._replace(click=self._click, marker=self._marker, **content))
        self._marker = ""

    def _list(self, node: SyntaxTreeNode, place: Block, is_incremental: bool) -> None:
        for number, item in enumerate(node.children, start=int(node.attrs.get("start", 1))):
            if is_incremental:
                self._pause()
            self._marker = f"{number}." if node.type == "ordered_list" else BULLET
            self.read(item.children, place, is_incremental)
            if self._marker:
                self._add(place)

    def _div(self, node: SyntaxTreeNode, place: Block, is_incremental: bool) -> None:
        classes = node.meta["classes"]
        is_incremental = "incremental" in classes or (is_incremental and "nonincremental" not in classes)
        place = place._replace(on_title_page=place.on_title_page or "title" in classes)
        columns = [child for child in node.children if child.type == "div" and "column" in child.meta["classes"]]
        if "columns" not in classes or place.column or not columns:
            self.read(node.children, place, is_incremental)
            return
        given = [_share(column.attrs, "width") for column in columns]
        rest = (1 - sum(given)) / max(given.count(0), 1)
        shares, left = [max(share or rest, _NARROWEST_COLUMN) for share in given], 0.0
        self._rows += 1
        for child in node.children:
            column = None
            if child in columns:
                column = Column(self._rows, left, left := left + shares[columns.index(child)] / sum(shares))
            self.read([child], place._replace(column=column), is_incremental)

    def _paragraph(self, tokens: Sequence[Token], place: Block) -> None:
        """A picture or a displayed formula breaks it."""
        parts: list[Styled] = []
        for token, part in read_tokens(tokens):
            if token.type != "image" and not (token.meta.get("display") and not place.heading):
                parts.append(part)
                continue
            self._text(parts, place)
            parts = []
            if token.type == "image":
                size = {side: _share(token.attrs, side) for side in _SLIDE_PIXELS}
                self._add(place, kind="picture", source=token.attrs["src"], label=part.source, heading=0, **size)
            else:
                self._formula(part.source, place)
        self._text(parts, place)

    def _text(self, parts: list[Styled], place: Block) -> None:
        if line := list(line_of(parts)):
            line[0] = line[0]._replace(source=line[0].source.lstrip(" \n"))
            line[-1] = line[-1]._replace(source=line[-1].source.rstrip(" \n"))
        if trimmed := line_of(line):
            self._add(place, line=trimmed)

    def _formula(self, latex: str, place: Block) -> None:
        """A formula's only number stands at the slide's edge. Several are the typesetter's to place."""
        tag = _TAG.search(latex) if latex.count(r"\tag") == 1 else None
        self._add(
            place, kind="formula", source=(_TAG.sub("", latex) if tag else latex).strip(), label=tag[1] if tag else ""
        )


def _inline(node: SyntaxTreeNode) -> list[Token]:
    token = node.children[0].token
    return (token and token.children) or []


def _line(tokens: Sequence[Token]) -> Line:
    return line_of(part for _, part in read_tokens(tokens))


def _share(attributes: Mapping[str, Any], side: str) -> float:
    if not (length := _LENGTH.fullmatch(str(attributes.get(side, "")))):
        return 0
    return min(float(length[1]) * (0.01 if length[2] == "%" else _PIXELS[length[2]] / _SLIDE_PIXELS[side]), 1)
