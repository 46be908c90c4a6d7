"""Rewrites a formula into LaTeX that means the same, and that the typesetter prints rightly."""

import re
from collections import deque

from ssl_core.scenes.macros import Tokens, expanded, joined, take, take_argument, tokens_of
from ssl_core.text import InputError

from .alphabets import BOLD_SYMBOL, FONT_COMMANDS, in_alphabet, restyled

DEEPEST = 30
"""How far braces, brackets and environments may be nested."""
_USUAL_MACROS = "".join(rf"\def\{letter}{{\mathbb{{{letter}}}}}" for letter in "RNZQC") + r"\def\xspace{}"
_DEPTHS = {"{": 1, r"\left": 1, r"\begin": 1, "}": -1, r"\right": -1, r"\end": -1}
_DOUBLE_BARS = {r"\|", r"\Vert", r"\lVert", r"\rVert"}
_ROW_SKIP = re.compile(r"\*?\[ *(-?)([\d.]+ *(?:pt|em|ex|mm|cm|in|mu|bp)) *\]")
_NEW_ROW = "\\\\"


def mended(latex: str) -> str:
    tokens, depth = tokens_of(expanded(latex, _USUAL_MACROS)), 0
    for token in tokens:
        if (depth := depth + _DEPTHS.get(token, 0)) > DEEPEST:
            raise too_deep()
    try:
        return joined(_mended(tokens))
    except RecursionError:  # Commands can nest without braces.
        raise too_deep() from None


def too_deep() -> InputError:
    return InputError("It is nested more than {n} levels deep.", n=DEEPEST)


def _mended(tokens: Tokens, font: str = "") -> list[str]:
    """`font` is the command whose argument they are."""
    done: list[str] = []
    in_formula, lefts = False, []
    while tokens:
        match token := tokens.popleft():
            case r"\ref" | r"\eqref":  # The label's name would be printed.
                raise InputError("{command} is not known.", command=token)
            case "{":
                tokens.appendleft(token)
                done += _argument(tokens, done[-1] if done else token, font)
            case r"\mathrm" if font in BOLD_SYMBOL:
                done += [r"\mathbf", *_argument(tokens, token, r"\mathbf")]
            case r"\mathcal" | r"\mathscr" if font in BOLD_SYMBOL:
                done += ["{", *(in_alphabet(letter, "BOLD SCRIPT") for letter in take_argument(tokens, token)), "}"]
            case _ if token in FONT_COMMANDS:
                done += [token, *_argument(tokens, token, token)]
            case r"\operatorname":  # A name would lose its spaces, and its commands would be spelled out.
                has_limits, name = take(tokens, "*"), _argument(tokens, token)
                if any(part[0] == "\\" for part in name):
                    done += _operator([r"\mathrm", *name], tokens, has_limits)
                else:
                    done += [token, *"*" * has_limits, *name]
            case r"\mathop":
                done += _operator(_argument(tokens, token, font), tokens, True)
            case r"\tag":
                done += [r"\qquad", *_label(tokens)]
            case r"\begin":
                done += _environment(tokens, font)
            case r"\left":
                done.append(token)
                lefts.append(len(done) if _next(tokens) in _DOUBLE_BARS else 0)
            case r"\right" if lefts and (left := lefts.pop()) and _next(tokens) in _DOUBLE_BARS:
                # A double bar grows only in steps of a whole line, and a single one as far as is needed.
                done[left] = r"|\mkern-2mu\left|"
                tokens[0] = r"|\mkern-2mu\right|"
                done.append(token)
            case "\\\\":
                done += [*_row_skip(tokens), token, " "]  # Before a letter, it would be taken for an escaped command.
                font = ""
            case "&" | r"\bf" | r"\rm":
                done.append(token)
                font = r"\mathbf" if token == r"\bf" else ""
            case _:
                in_formula ^= token == "$"
                done.append(restyled(token, "" if in_formula else font))
    return done


def _next(tokens: Tokens) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    return tokens[0] if tokens else ""


def _argument(tokens: Tokens, command: str, font: str = "") -> list[str]:
    return ["{", *_mended(deque(take_argument(tokens, command)), font), "}"]


def _operator(name: list[str], tokens: Tokens, has_limits: bool) -> list[str]:
    """The typesetter ignores `\\nolimits` after `\\mathop`, so such scripts go inside it."""
    if take(tokens, r"\nolimits") or not (has_limits or _next(tokens) == r"\limits"):
        name = ["{", *name, "}"]
        while _next(tokens) in ("_", "^"):
            script = tokens.popleft()
            name += [script, *_argument(tokens, script)]
    return [r"\mathop", "{", *name, "}"]


def _label(tokens: Tokens) -> list[str]:
    """What follows `\\tag`, as text: in a tag, a formula would be spelled out."""
    is_bare, label = take(tokens, "*"), _argument(tokens, r"\tag")[1:-1]
    return [r"\text", "{", *(label if is_bare else ["(", *label, ")"]), "}"]


def _row_skip(tokens: Tokens) -> list[str]:
    """The typesetter ignores the length after a row, so a strut makes the row that much deeper."""
    if skip := _ROW_SKIP.match("".join(list(tokens)[:20])):
        for _ in skip[0]:
            tokens.popleft()
        return [] if skip[1] else [rf"\raisebox{{-{skip[2]}}}{{$\rule[-0.36em]{{0pt}}{{0pt}}$}}"]
    if _next(tokens) == "[":  # It starts the next row.
        tokens.extendleft("}{")
    return []


def _environment(tokens: Tokens, font: str) -> list[str]:
    name = "".join(take_argument(tokens, r"\begin"))
    if name.rstrip("*") not in ("align", "flalign", "eqnarray"):
        return [r"\begin", f"{{{name}}}"]
    body, *after = _split(list(tokens), r"\end")
    if not after:
        raise InputError("A {bracket} is missing after {command}.", bracket=r"\end", command=rf"\begin{{{name}}}")
    for _ in range(len(body) + 1):
        tokens.popleft()
    take_argument(tokens, r"\end")
    rows = [_split(row, "&") for row in _split(body, _NEW_ROW)]
    if name.startswith("eqnarray"):  # Its relations have a column of their own.
        rows = [[cells[0], sum(cells[1:], [])] for cells in rows]
    width = max(len(cells) + len(cells) % 2 for cells in rows)
    table: list[str] = []
    for cells in rows:
        before, *tagged = _split([token for cell in cells for token in ("&", *cell)][1:], r"\tag")
        if tagged:  # The numbers stand in a column of their own.
            label = _label(rest := deque(sum(tagged, [])))
            before += [*rest, *"&" * (width + 1 - len(cells)), *label]
        table += [_NEW_ROW, *before]
    return [r"\begin", "{align}", *_mended(deque(table[1:]), font), r"\end", "{align}"]


def _split(tokens: list[str], separator: str) -> list[list[str]]:
    """At those separators that are in no group or environment."""
    parts: list[list[str]] = [[]]
    depth = 0
    for token in tokens:
        if token == separator and depth == 0:
            parts.append([])
        else:
            depth += _DEPTHS.get(token, 0)
            parts[-1].append(token)
    return parts
