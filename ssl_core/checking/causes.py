"""Names a mistake only if the book's algorithm, made to have it, gives the user's results on every scene."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from ssl_core.algorithms.check import Figure, Mistake, Reading
from ssl_core.text import Text

_LEAST_PROOFS = 2
"""Any mistake may hit one wrong result by chance."""

Judge = Callable[[int, Reading], bool | None]
"""Whether the figure, so read, gives the user's result on the scene of this number. None if it cannot tell."""


class Cause(NamedTuple):
    mistake: Mistake
    reading: Reading
    """The figure with that mistake."""


def causes(figure: Figure, judge: Judge, in_turn: Sequence[int]) -> tuple[Reading, list[Cause]] | None:
    """The likeliest reading under which some mistakes give all results. `in_turn` has the telling scenes first."""
    for reading in figure.readings():
        found = []
        for mistake in figure.mistakes:
            forms = ({**reading, "mistake": mistake.name, "amount": amount} for amount in mistake.amounts)
            if form := next((form for form in forms if _reproduces(judge, in_turn, reading, form)), None):
                found.append(Cause(mistake, form))
        if found:
            return reading, found
    return None


def _reproduces(judge: Judge, in_turn: Sequence[int], right: Reading, mistaken: Reading) -> bool:
    if any(judge(i, mistaken) is False for i in in_turn):
        return False
    return sum(bool(judge(i, mistaken)) and judge(i, right) is False for i in in_turn) >= _LEAST_PROOFS


def told(found: Sequence[Cause]) -> Text:
    said, *others = (cause.mistake.says for cause in found)
    if not others:
        return Text("This mistake reproduces your results: {mistake}.", mistake=said)
    for other in others:
        said = Text("{one}; or {other}", one=said, other=other)
    return Text("Each of these mistakes reproduces your results, so look for one of them: {mistakes}.", mistakes=said)
