"""What is said about S4VM."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from ssl_core.algorithms.svm import sides
from ssl_core.algorithms.svm.narration import POSITIVE_SHARE, cost, of_class_shown, rbf_gamma
from ssl_core.algorithms.svm.s4vm.separators import Candidate, Search, UnitCube
from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.fields import Field
from ssl_core.guide import Chart, Example, Family, Guide, Level, Remedy, StepKind
from ssl_core.mark import Facts
from ssl_core.params import RANDOM_STATE, Choice, Count, Number
from ssl_core.recording import Recording
from ssl_core.steps import CLEAR, REST, Boundaries, Event, Ring, Step
from ssl_core.text import Text

_STARTS_DRAWN = 6

GUIDE = Guide(
    name="s4vm",
    title="S4VM (safe S3VM)",
    family=Family.SVM,
    summary="Finds several wide-margin separators, and changes the SVM's answer only as far as is safe under them all.",
    assumption="The true labeling is one of the wide-margin separators that it finds.",
    fails="It is safe only if the truth is a candidate. All candidates are held near the labels' class share, so give "
    "the share if the labels misstate it.",
    limits="At most 3,000 points: it holds a kernel matrix and fits hundreds of SVMs. It labels only the points that "
    "it was given; a new point takes the class of the nearest.",
    repeats={"search": "Random starts each seek a wide gap.", "candidate": "Each candidate may be the truth."},
    citation="Li and Zhou 2011, 2015",
    example=Example("islands", {"seed": 4}),
    inductive=False,
    baseline="SVM",
    pseudocode=(
        "y~0~ = the labeling of a supervised SVM",
        "draw N labelings at random",
        "for each, until it repeats",
        "  fit an SVM on all points",
        "  relabel by score, keeping the share",
        "end",
        "group them; keep each group's best",
        "J~t~(y) = gain over y~0~ if t is the truth",
        "y = the labeling with the best worst J~t~",
        "if the worst J~t~(y) < 0, keep y~0~",
        "output y",
    ),
    steps={
        "start": StepKind(
            "fit the labels", (1,), "A plain SVM for {c:class} gives y~0~, the answer not to make worse.", Level.ROUND
        ),
        "search": StepKind(
            "improve the starts",
            (2, 3, 4, 5),
            "Boundaries from {starts} random starts seek a wide gap; {moving} still {moving:moves|move}.",
        ),
        "candidate": StepKind(
            "keep a candidate",
            (7,),
            "Candidate {t} of {count} differs from the plain SVM on {differs} {differs:point|points}.",
            formula=r"\frac{1}{2} \|w\|^2 + C_1 \sum \xi_i + C_2 \sum \xi_j = $objective",
        ),
        "together": StepKind(
            "compare them",
            (7, 8),
            "Any candidate may be the truth. All call y~0~ wrong on {agreed} {agreed:point|points}.",
            Level.ROUND,
            notable=True,
        ),
        "choose": StepKind(
            "choose safely",
            (8, 9),
            "Changing {changed} {changed:label|labels} is safe, whichever candidate is true.",
            Level.ROUND,
            notable=True,
            formula=r"y \approx \arg \max_y \min_t J_t(y)",
        ),
        "keep": StepKind(
            "stay safe",
            (9, 10),
            "No change was found that gains under every candidate, so y~0~ stays.",
            Level.ROUND,
            notable=True,
        ),
        "done": StepKind(
            "output the labels",
            (11,),
            "Done: ready for the worst candidate, it overrules the plain SVM on {changed} {changed:point|points}.",
            Level.ROUND,
        ),
    },
    params=(
        Choice(
            "kernel", "Kernel", "Each feature is first scaled to [0, 1].", options={"rbf": "RBF", "linear": "Linear"}
        ),
        Number(
            "risk",
            "Caution λ",
            "One new error counts as much as this many mended ones.",
            slider=(0, 10),
            at_least=0,
            at_most=1e6,
        ),
        Count("n_candidates", "Candidates", "T: at most this many separators are kept.", slider=(1, 20)),
        POSITIVE_SHARE,
        rbf_gamma(
            "The kernel is exp(−γ d²) on the scaled features. Automatic: one over their mean distance.", (0.1, 100), 1e6
        ),
        Count(
            "n_starts",
            "Starts",
            "N: how many labelings the search starts from.",
            slider=(1, 300),
            at_most=2000,
            advanced=True,
        ),
        cost(
            "c_labeled",
            "Label cost C~1~",
            "The price of a labeled point inside the margin.",
            (0.1, 1000),
            advanced=True,
        ),
        cost(
            "c_unlabeled",
            "Other cost C~2~",
            "The price of an unlabeled point inside the margin.",
            (0.001, 10),
            advanced=True,
        ),
        RANDOM_STATE,
    ),
    charts=(
        Chart("Starts still changing", {"moving": "starts"}),
        Chart("Objective of each candidate", {"objective": "objective"}),
    ),
)

FOR_MORE_POINTS = Text("TSVM with the linear kernel takes far more.")
UNSOLVED = Text("An SVM was not solved to the end. Try lower costs.")
HELD_BY_SHARE = Text(
    "The class share, not a gap, stopped every candidate, so the truth may not be among them. If the classes' sizes "
    "differ, give their share."
)


def svms_share(share: float) -> Remedy:
    return Remedy(Text("Use the SVM's class share"), {"positive_share": share})


@dataclass(frozen=True, eq=False)
class Votes(Facts):
    """Who gives which points to class `c`: the supervised SVM by f > 0, each candidate, and the safe choice."""

    c: int
    f: Floats
    candidates: Mask
    n_shown: int = 0
    chosen: Mask | None = None


@dataclass(frozen=True, eq=False)
class Starts(Facts):
    """For each labeling of the search: on how many points it differs from y0, and its objective."""

    c: int
    differs: Ints
    objectives: Floats


class Narrator:
    def __init__(self, codes: Ints, cube: UnitCube, pair: tuple[int, int], svm: Field, f: Floats) -> None:
        self._codes, self._cube, self._pair, self._svm = codes, cube, pair, cube.unscaled(svm, pair)
        self._y0 = sides.as_labels(codes, f > 0, pair)
        self._votes = Votes(pair[1], f, np.zeros((0, len(f)), dtype=bool))

    def start(self) -> Step:
        say, alone = {"c": self._pair[1]}, self._boundaries([])
        return Step("start", say, self._y0, field=self._svm, boundaries=alone, ring=CLEAR, facts=self._votes)

    def round(self, t: int, moving: int, search: Search) -> Iterator[Event]:
        if t.bit_count() == 1 or t == 3 or not moving:  # Rounds 1, 2, 3, 4, 8, 16, ... and the last.
            yield lambda: self._search(t, moving, search)

    def candidates(self, found: list[Candidate]) -> Iterator[Event]:
        Z = np.array([candidate.signs > 0 for candidate in found])
        differs = (self._y0 == self._pair[1]) != Z
        for t, candidate in enumerate(found, start=1):
            yield lambda: Step(
                "candidate",
                {"t": t, "count": len(found), "objective": candidate.objective, "differs": differs[t - 1].sum()},
                labels=sides.as_labels(self._codes, Z[t - 1], self._pair),
                boundaries=self._boundaries(found[:t], active=t),
                metrics={"objective": candidate.objective},
                facts=replace(self._votes, candidates=Z, n_shown=t),
            )
        agreed = differs.all(axis=0)
        ring, lines = Ring(Text("wrong under all"), agreed), self._boundaries(found)
        yield lambda: Step("together", {"agreed": agreed.sum()}, self._y0, ring=ring, boundaries=lines)

    def choice(self, Z: Floats, y_hat: Floats, J: Floats) -> Step:
        labels = sides.as_labels(self._codes, y_hat > 0, self._pair)
        changed = labels != self._y0
        return Step(
            "choose" if changed.any() else "keep",
            {"changed": changed.sum(), "gain": max(float(J.min()), 0.0)},
            labels=labels,
            ring=Ring(Text("changed"), changed),
            facts=replace(self._votes, candidates=Z > 0, n_shown=len(Z), chosen=y_hat > 0),
        )

    def done(self, labels: Ints, changed: Mask, field: Field) -> Step:
        return Step(
            "done",
            {"changed": changed.sum()},
            labels=labels,
            ring=Ring(Text("changed"), changed),
            field=CLEAR if changed.any() else field,
            boundaries=CLEAR if REST in self._pair else None,
        )

    def _search(self, t: int, moving: int, search: Search) -> Step:
        c, models = self._pair[1], search.models
        facts = Starts(c, ((search.labelings > 0) != (self._y0 == c)).sum(axis=1), search.objectives())
        fields = [self._cube.unscaled(self._cube.field_of(model)) for model in models[:_STARTS_DRAWN]]
        say = {"round": t, "moving": moving, "starts": len(models)}
        boundaries = Boundaries(fields, [Text("candidates")] * len(fields))
        return Step("search", say, field=CLEAR, boundaries=boundaries, metrics={"moving": moving}, facts=facts)

    def _boundaries(self, found: list[Candidate], active: int | None = None) -> Boundaries:
        fields = [self._svm, *(self._cube.unscaled(candidate.field, self._pair) for candidate in found)]
        return Boundaries(fields, [Text("y~0~: plain SVM")] + [Text("candidates")] * len(found), active)


def explain(log: Recording, index: int, point: int) -> list[Text]:
    if log.given[point] >= 0:
        return [Text("Its label is given, and every candidate keeps it.")]
    votes = of_class_shown(Votes, log, log[index], point)[-1]
    c, f, cast = votes.c, float(votes.f[point]), votes.candidates[: votes.n_shown, point]
    reasons = [Text("The supervised SVM scores it f = {f}, where f > 0 means {c:class}.", f=f, c=c)]
    if len(cast):
        reasons.append(Text("Candidates that give it to {c:class}: {yes} of {n}.", c=c, yes=cast.sum(), n=len(cast)))
    if votes.chosen is None:
        return reasons
    if votes.chosen[point] == (f > 0):
        reasons.append(Text("The safe choice keeps the SVM's answer here."))
    else:
        reasons.append(Text("The safe choice overrules the SVM here."))
    if log[index].key == "done" and len(log.class_names) > 2 and not votes.chosen[point]:
        reasons.append(Text("No class claims it, so it goes to the one whose supervised score is highest."))
    return reasons
