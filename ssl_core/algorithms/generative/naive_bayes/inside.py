"""Inside naive Bayes on words: those that each class has learned from the unlabeled texts."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Pane, nothing_yet
from ssl_core.recording import Recording
from ssl_core.text import Text

_MOST_CLASSES, _MOST_WORDS = 6, 10


class Word(NamedTuple):
    letters: str
    strength: float
    """From 0 to 1."""
    is_new: bool


@dataclass(frozen=True, eq=False)
class WordLists(Pane):
    """For each of `classes`, its words, the strongest first."""

    classes: Sequence[int]
    lists: Sequence[Sequence[Word]]


@lru_cache(maxsize=2)
def _unseen_words(log: Recording) -> Ints:
    """The columns that no labeled text has, so that all that is known of them comes from the unlabeled."""
    return np.flatnonzero(log.X[np.flatnonzero(log.given >= 0)].sum(axis=0) == 0)


@lru_cache(maxsize=32)
def _telling(log: Recording, step: int, c: int) -> tuple[Ints, Floats]:
    """A word tells much if it is both common in the class and rarer in any other: β ln (β / the other's β)."""
    unseen = _unseen_words(log)
    logs = log[step].field.densities.log_shares[:, unseen]
    strengths = np.exp(logs[c]) * (logs[c] - np.delete(logs, c, axis=0).max(axis=0))
    best = np.argsort(-strengths, kind="stable")[: min(_MOST_WORDS, (strengths > 0).sum())]
    return unseen[best], strengths[best]


def learned_words(moment: Moment) -> Pane:
    log, scene, title = moment.log, moment.scene, Text("Words learned from unlabeled texts")
    if log.params["model"] != "multinomial" or scene is None:
        return nothing_yet(Text("This view is for counts of words."), title)
    models = [step for step in log.series("log-likelihood")[0] if step <= moment.frame.index]
    if (n := len(_unseen_words(log))) == 0:
        return nothing_yet(Text("Every word occurs in a labeled text."), title)
    if len(models) < 2:
        # Whether they can be learned is a question for the class, so not even the title tells yet.
        return nothing_yet(Text("{n} {n:word is|words are} in no labeled text.", n=n), Text("Unknown words"))
    classes, lists = sorted(np.argsort(-log[models[0]].field.weights, kind="stable")[:_MOST_CLASSES].tolist()), []
    for c in classes:
        words, strengths = _telling(log, models[-1], c)
        before = _telling(log, models[-2], c)[0] if len(models) > 2 else ()
        shares = zip(words, strengths / strengths.max(initial=0), strict=True)
        lists.append([Word(scene.features[w].name, share, w not in before) for w, share in shares])
    note = Text("Round {t}. No labeled text has these.", t=len(models) - 1)
    if any(word.is_new for listed in lists for word in listed):
        note = Text("Round {t}. No labeled text has these. Bold ones have just come up.", t=len(models) - 1)
    return WordLists(classes, lists, title=title, note=note)


WORDS = InsideView(
    "words",
    Text("Learned words").template,
    learned_words,
    "For texts: each class's most telling words among those that no labeled text has. Bold ones have just come up.",
)
