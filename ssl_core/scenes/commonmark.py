"""The Markdown that lessons are written in: CommonMark, with GitHub's tables and Pandoc's formulas and divs.

Besides markdown-it's own tokens there are `math_block` and `math_inline`, whose content is LaTeX, `pause`, and
`div_open` and `div_close`. A div's classes are in `meta["classes"]`. A div and a picture may have a `width` in `attrs`.
"""

import re
from functools import cache

from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from mdit_py_cjk_friendly import cjk_friendly

_ENVIRONMENTS = r"(?:align|alignat|aligned|flalign|equation|eqnarray|gather|multline|displaymath)\*?"
_UNBROKEN = r"(?:[^\\\n]|\\.|\n(?![ \t]*\n))"
FORMULA = re.compile(
    rf"""\$\$(?P<display>(?:(?!\$\$).)+)\$\$
    | \$(?=[^\s$])(?P<tight>(?:(?!\$){_UNBROKEN})+)(?<=\S)\$(?!\d)
    | \$[ ](?P<spaced>(?=[^$\n]*[\\^_=])[^$\n]+[ ])\$(?!\d)
    | \\\((?P<round>(?:(?!\\[()]){_UNBROKEN})+)\\\)
    | \\\[(?P<square>(?=(?:(?!\\[\[\]]).)*?(?:[_^=]|\\[A-Za-z]))(?:(?!\\[\[\]]){_UNBROKEN})+)\\\]
    | (?P<bare>\\begin\{{(?P<name>{_ENVIRONMENTS})\}}(?:(?!\\begin\{{(?P=name)\}}).)*?\\end\{{(?P=name)\}})""",
    re.S | re.X,
)
"""Prices are no formulas, and neither is `\\[1\\]`, which is how Pandoc writes plain brackets."""
_OWN_LINES = re.compile(rf"\$\$|\\\[|\\begin\{{({_ENVIRONMENTS})\}}")
_DIV = re.compile(r":{3,}[ \t]*(\{[^{}]*\}|[\w-]+)?[ \t:]*")
_ATTRIBUTES = re.compile(r"\{[ \t]*(?:[.#][\w-]|[\w-]+=)[^{}\n]*\}")
_SAFE_ADDRESS = re.compile(r"(?:https?://|mailto:)[^\s\x00-\x1f]+", re.I)
_MOST_LINES_OF_A_FORMULA = 200


@cache
def parser(joins_lines: bool = True) -> MarkdownIt:
    """Shared, so do not change it. HTML stays text."""
    md = MarkdownIt("commonmark", {"html": False, "maxNesting": 60})
    md.enable(["table", "strikethrough"]).use(cjk_friendly)
    interrupts = ["paragraph", "reference", "blockquote", "list"]
    md.block.ruler.before("table", "math_block", _math_block, {"alt": interrupts})
    md.block.ruler.before("table", "div", _div, {"alt": interrupts})
    md.block.ruler.before("table", "pause", _pause, {"alt": interrupts})
    md.core.ruler.after("block", "close_divs", _close_divs)
    md.inline.ruler.before("escape", "math_inline", _math_inline)
    md.inline.ruler.before("escape", "picture_size", _picture_size)
    # A picture's name is a file's, and stays as it is written. `is_safe_address` decides what becomes a link.
    md.normalizeLink = lambda url: url  # type: ignore[method-assign]
    md.validateLink = lambda url: True  # type: ignore[method-assign]
    return md if joins_lines else md.disable("newline")


def is_safe_address(address: str) -> bool:
    return bool(_SAFE_ADDRESS.fullmatch(address))


def latex_of(formula: re.Match[str]) -> str:
    return next(filter(None, formula.groups())).strip()


def attributes(written: str) -> tuple[list[str], dict[str, str]]:
    """The classes and the values in `{.column width="40%"}`, or the one class in `column`."""
    if not written.startswith("{"):
        return written.split(), {}
    values = dict(re.findall(r"""(?<![\w-])([\w-]+)=["']?([^\s"'}]*)""", written))
    return re.findall(r"(?<=[{\s])\.([\w-]+)", written), values


def _line(state: StateBlock, number: int) -> str:
    return state.src[state.bMarks[number] + state.tShift[number] : state.eMarks[number]].rstrip()


def _math_block(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """A formula that starts a line and ends one. Its lines are never read as lists or headings."""
    if state.is_code_block(first) or not (opening := _OWN_LINES.match(_line(state, first))):
        return False
    closing = rf"\end{{{opening[1]}}}" if opening[1] else {"$$": "$$", r"\[": r"\]"}[opening[0]]
    lines = []
    for last in range(first, min(end, first + _MOST_LINES_OF_A_FORMULA)):
        lines.append(_line(state, last))
        if closing in lines[-1][opening.end() * (last == first) :]:
            break
    inside, closed, after = "\n".join(lines)[opening.end() :].partition(closing)
    is_bracketed_words = closing == r"\]" and last == first and not FORMULA.fullmatch(lines[0])
    if not closed or after or is_bracketed_words or re.search(r"\n\n#", inside):
        return False
    if not silent:
        token = state.push("math_block", "math", 0)
        token.content = opening[0] + inside + closing if opening[1] else inside.strip()
        token.map, state.line = [first, last + 1], last + 1
    return True


def _div(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    """As in Pandoc, a fence with a name opens, and a bare one closes, however many colons they have."""
    opened = state.env.setdefault("open_divs", [])
    if state.is_code_block(first) or not (fence := _DIV.fullmatch(_line(state, first))) or not (fence[1] or opened):
        return False
    if silent:
        return True
    if state.level != len(opened):  # Inside a list or a quotation.
        return False
    if fence[1]:
        token = state.push("div_open", "div", 1)
        token.meta["classes"], values = attributes(fence[1])
        token.info, token.attrs = fence[1], {**values}
        opened.append(token)
    else:
        token = state.push("div_close", "div", -1)
        opened.pop().map[1] = first + 1
    token.map, state.line = [first, end if fence[1] else first + 1], first + 1
    return True


def _close_divs(state: StateCore) -> None:
    for token in reversed(state.env.pop("open_divs", [])):
        state.tokens.append(token.copy(type="div_close", nesting=-1, map=None, attrs={}))


def _pause(state: StateBlock, first: int, end: int, silent: bool) -> bool:
    if state.is_code_block(first) or _line(state, first) != ". . .":
        return False
    if not silent:
        state.push("pause", "", 0).map, state.line = [first, first + 1], first + 1
    return True


def _math_inline(state: StateInline, silent: bool) -> bool:
    if not (formula := FORMULA.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("math_inline", "math", 0)
        token.content, token.meta["display"] = latex_of(formula), any(formula.group("display", "square", "bare"))
    state.pos = formula.end()
    return True


def _picture_size(state: StateInline, silent: bool) -> bool:
    follows_picture = not state.pending and state.tokens and state.tokens[-1].type == "image"
    if silent or not follows_picture or not (written := _ATTRIBUTES.match(state.src, state.pos, state.posMax)):
        return False
    state.tokens[-1].attrs |= {k: v for k, v in attributes(written[0])[1].items() if k in ("width", "height")}
    state.pos = written.end()
    return True
