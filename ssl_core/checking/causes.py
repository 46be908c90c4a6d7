"""Names a mistake only if the book's algorithm, made to have it, gives the user's results on every scene."""

from collections.abc import Callable, Sequence
from itertools import filterfalse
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
    for reading in filterfalse(figure.is_guess, figure.readings()):
        found = []
        for mistake in figure.mistakes:
            least = max(_LEAST_PROOFS, mistake.least_share * len(in_turn))
            forms = ({**reading, "mistake": mistake.name, "amount": amount} for amount in mistake.amounts)
            if form := next((form for form in forms if _proofs(judge, in_turn, reading, form) >= least), None):
                found.append(Cause(mistake, form))
        if found:
            return reading, found
    return None


def _proofs(judge: Judge, in_turn: Sequence[int], right: Reading, mistaken: Reading) -> int:
    """How many wrong results the mistake gives. One result that it cannot give undoes them all."""
    if any(judge(i, mistaken) is False for i in in_turn):
        return 0
    return sum(bool(judge(i, mistaken)) and judge(i, right) is False for i in in_turn)


def told(found: Sequence[Cause]) -> Text:
    said, *others = (cause.mistake.says for cause in found)
    if not others:
        return Text("This mistake reproduces your results: {mistake}.", mistake=said)
    for other in others:
        said = Text("{one}; or {other}", one=said, other=other)
    return Text("Each of these mistakes reproduces your results, so look for one of them: {mistakes}.", mistakes=said)
