"""A formula too wide to be read from the back row is broken into lines, before its relations and sums."""

import re
from collections.abc import Iterator

from ..formula import Typeset
from ..rich_text import users_formula

_MARK = re.compile(r"\\[A-Za-z]+|\\.|.", re.S)
_OPENING, _CLOSING = {"{", r"\left", r"\begin"}, {"}", r"\right", r"\end"}
_BREAKS = {*"=+-<>", r"\le", r"\leq", r"\ge", r"\geq", r"\approx", r"\cdot", r"\times", r"\quad", r"\qquad"}


def within(latex: str, width: float, ink: str) -> Typeset | None:
    """As it is if it is no wider, or cannot be broken."""
    whole = users_formula(latex, ink, False)
    if whole is None or whole.width <= width:
        return whole
    lines, used = [""], 0.0
    for term in _terms(latex):
        if (typeset := users_formula("{}" + term, ink, False)) is None:
            return whole
        if used and used + typeset.width > width:
            lines, used = [*lines, "{}"], 0
        lines[-1] += term
        used += typeset.width
    return (
        users_formula(r"\begin{aligned}&" + r"\\&".join(lines) + r"\end{aligned}", ink, False) if lines[1:] else whole
    )


def _terms(latex: str) -> Iterator[str]:
    depth, term = 0, ""
    for mark in _MARK.findall(latex):
        if depth == 0 and mark in _BREAKS and term.rstrip()[-1:] not in "^_(=,":
            yield term
            term = ""
        depth += (mark in _OPENING) - (mark in _CLOSING)
        term += mark
    yield term
