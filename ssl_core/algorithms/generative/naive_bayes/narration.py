"""What is said about naive Bayes."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ssl_core.algorithms.generative import narration as shared
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.naive_bayes.binning import FIRST_BLUR
from ssl_core.algorithms.generative.narration import Narrator
from ssl_core.arrays import Floats, dense_rows
from ssl_core.guide import Example, Family, Guide, Level, StepKind
from ssl_core.params import AUTO, Choice, Number
from ssl_core.recording import Recording
from ssl_core.steps import Cells, Event, Step
from ssl_core.text import InputError, Text

USE_MULTINOMIAL = Text("For counts of words, set model to multinomial.")

_LINES = {"binned": range(1, 12), "multinomial": (12, 3, 4, 5, 13, 7, 14, 9, 10, 11)}
_ON_WORDS = shared.steps(expect=(4, 5, 13), end=(10, 11))


def _lines_in_use(params: Mapping[str, Any]) -> Sequence[int]:
    return _LINES.get(params["model"], _LINES["binned" if "bins" in params else "multinomial"])


def _makes_no_bins(scene: Any, values: Mapping[str, Any]) -> bool:
    return scene.is_sparse and values["model"] != "binned"


GUIDE = Guide(
    name="naive-bayes",
    title="Naive Bayes EM",
    family=Family.GENERATIVE,
    summary="Each class has a histogram per feature. EM guesses the missing labels softly, then counts again. "
    "Smoothing acts as a prior, so EM raises LL less a penalty.",
    assumption="Within a class, the features are independent.",
    fails="When features depend on each other within a class, EM explains that instead of the classes. "
    "With only two features, many histograms fit equally well, and the classes can drift.",
    limits="Up to 50 million values (points × features), unless they are sparse word counts.",
    repeats={
        "expect": "Share the points among the classes, and count again.",
        "expect words": "Share the points among the classes, and count again.",
    },
    citation="Nigam, McCallum, Thrun and Mitchell 2000; exercise 13.2",
    baseline="naive Bayes",
    example=Example("two-views", {"points": 200}),
    pseudocode=(
        "cut each numeric feature into bins",
        "count the labels, blurred over near bins",
        "repeat",
        "  E: for each point x~j~ and class i",
        "    labeled: γ~ji~ = 1 for its class, else 0",
        "    unlabeled: γ~ji~ ∝ α~i~ Π~f~ β~if~(bin of x~j~)",
        "  M: for each class i",
        "    β~if~ = its γ-weighted bars, smoothed",
        "    α~i~ = its share of all γ",
        "until LL stops rising",
        "give each point its likeliest class",
        "count the labeled points' words",
        "    unlabeled: γ~ji~ ∝ α~i~ × its words' β~iw~",
        "    β~iw~ = its γ-weighted counts, smoothed",
    ),
    lines_in_use=_lines_in_use,
    steps={
        "bins": StepKind(
            "bins", (1,), "Naive Bayes sees only the bin or category that a point has in each feature.", Level.ROUND
        ),
        "start": StepKind(
            "first model",
            (2,),
            "Count each class's labels into its bars, blurred over nearby bins.",
            Level.ROUND,
            notable=True,
            formula=r"p(x\mid i)=\prod_f\beta_{if}(x_f)",
        ),
        "maximize": StepKind(
            "M step",
            (7, 8, 9),
            "M step {round}: recount the bars from the shared points. {change}",
            Level.ROUND,
            formula=r"\beta_{if}(k)\propto $smoothing+\sum_{x_{jf}=k}\gamma_{ji}",
        ),
        **shared.steps(expect=(4, 5, 6), end=(10, 11)),
        "start words": StepKind(
            "first model",
            (12,),
            "Count the words of each class's labeled points.",
            Level.ROUND,
            notable=True,
            formula=r"\beta_{iw}\propto $smoothing+\sum_{y_j=i}x_{jw}",
        ),
        "expect words first": _ON_WORDS["expect first"],
        "expect words": _ON_WORDS["expect"],
        "maximize words": StepKind(
            "M step",
            (7, 14, 9),
            "M step {round}: recount the words from the shared points. {change}",
            Level.ROUND,
            formula=r"\beta_{iw}\propto $smoothing+\sum_j\gamma_{ji}\,x_{jw}",
        ),
    },
    params=(
        Number(
            "bins",
            "Bins",
            "How many bins each numeric feature is cut into. Automatic takes more as there are more points.",
            slider=(2, 20),
            integer=True,
            auto=True,
            at_least=2,
            at_most=1000,
            when=("model", (AUTO, "binned")),
            unless=_makes_no_bins,
        ),
        Number(
            "smoothing",
            "Smoothing",
            "Added to every count, so that an empty bin rules no class out. Automatic is the labeled share. "
            "For words it is a twentieth of a word's mean count in a class, at most 1, and less for small weights.",
            slider=(0.001, 10),
            auto=True,
            log=True,
            above=0,
            at_most=1e6,  # Past this, rounding in the penalty makes the likelihood dip.
        ),
        Choice(
            "model",
            "Model",
            "A histogram for each feature; or, for text, each feature counts a word.",
            options={AUTO: "Automatic", "binned": "Histograms", "multinomial": "Word counts"},
            advanced=True,
        ),
        *shared.STOPPING,
    ),
    charts=(shared.LIKELIHOOD_CHART,),
    inputs=("categorical",),
)


def negative_counts() -> InputError:
    return InputError("Negative values in data cannot be counts of words. Do not standardize, or set model to binned.")


class _CountNarrator(Narrator):
    def _shown(self, key: str, say: dict[str, Any], *facts: Any) -> Step:
        return super()._shown(key, say | {"smoothing": self.model.densities.smoothing})


class BinNarrator(_CountNarrator):
    def start(self, model: Mixture, ll: float, *facts: Any, **say: Any) -> Iterator[Event]:
        yield lambda: self._bins(model)
        yield from super().start(model, ll)

    def _bins(self, model: Mixture) -> Step:
        cells = self._marks(model).get("cells")
        return Step("bins", cells=cells and Cells(cells.edges, [0 * bars for bars in cells.histograms]))

    def _marks(self, model: Mixture) -> dict[str, Any]:
        edges = model.densities.binning.edges
        return {"cells": Cells(edges, model.densities.by_column())} if len(edges) == 2 else {}


class WordNarrator(_CountNarrator):
    start_key, first_expect_key, expect_key, maximize_key = (
        "start words",
        "expect words first",
        "expect words",
        "maximize words",
    )


def _word_evidence(model: Mixture, x: Any, given: int) -> list[Text]:
    best, second = np.argsort(-model.scores(x)[0], kind="stable")[:2]
    counts, logs = dense_rows(x, [0])[0], model.densities.log_shares
    words = np.flatnonzero(counts)
    telling = words[np.argsort(-np.abs(logs[best] - logs[second])[words] * counts[words], kind="stable")[:3]]
    return [
        Text(
            "Its count of word {w} is {n:g}, and that word's β is {values}.",
            w=w + 1,
            n=counts[w],
            values=[Text("{value} for {c:class}", value=np.exp(logs[c, w]), c=c) for c in (best, second)],
        )
        for w in telling
    ]


def _evidence(model: Mixture, x: Floats, given: int) -> list[Text]:
    best, second = np.argsort(-model.scores(x)[0], kind="stable")[:2]
    logs = model.densities.log_shares[:, model.densities.prepare(x).indices]

    def compared(values: Floats) -> list[Text]:
        return [Text("{value} for {c:class}", value=values[c], c=c) for c in (best, second)]

    bars = [
        Text("The bars β of its bin in feature {f}: {values}.", f=f + 1, values=compared(np.exp(logs[:, f])))
        for f in np.argsort(-np.abs(logs[best] - logs[second]), kind="stable")[:3]
    ]
    return [Text("The weights α, which the bars multiply: {values}.", values=compared(model.weights)), *bars]


def explain(log: Recording, index: int, point: int) -> list[Text]:
    evidence = _word_evidence if log.params["model"] == "multinomial" else _evidence
    reasons = shared.explain_by(evidence, log, index, point)
    if log[index].key in ("start", "expect first"):
        blur = Text(
            "These first bars blur each label by a bell curve, whose deviation is {blur:.0%} of the range over "
            "the root of its class's label count. Categories get the Laplacian correction instead.",
            blur=FIRST_BLUR,
        )
        reasons.append(blur)
    if model := log[index].field:
        smoothed = Text(
            "Smoothing adds {smoothing} to every count. It acts as a prior, "
            "so EM raises LL less a penalty, now {penalty}.",
            smoothing=model.densities.smoothing,
            penalty=abs(model.densities.penalty),
        )
        reasons.append(smoothed)
    return reasons
