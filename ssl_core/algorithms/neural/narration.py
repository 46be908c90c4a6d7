"""What is said about every neural method: the steps, settings and charts of the training loop."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, ClassVar, NamedTuple

import numpy as np

from ssl_core.algorithms.neural.marks import Batch, Copies, Losses, Unsure
from ssl_core.algorithms.neural.network import Attempt, Network, NetworkField, Task, Units
from ssl_core.arrays import Floats, Ints
from ssl_core.fields import lead
from ssl_core.guide import Chart, Example, Family, Guide, Level, StepKind
from ssl_core.inside import Moment
from ssl_core.panes import Objective, Term
from ssl_core.params import RANDOM_STATE, Number
from ssl_core.recording import Recording
from ssl_core.steps import Event, Step
from ssl_core.text import Text

_ROUNDS = 16
_MOST_COORDINATES = 20_000
"""With very many features, only the copies that pull hardest go into the log."""

THRESHOLD = Number(
    "threshold",
    "Threshold τ",
    "A guess becomes a target when its probability is above this.",
    slider=(0.5, 0.99),
    at_least=0,
    below=1,
)
NOISE = Number(
    "noise",
    "Noise σ",
    "How far the copies stray at the start, in standard deviations of the data.",
    slider=(0, 1.5),
    at_least=0,
    at_most=10,
)
FINAL_NOISE = Number(
    "final_noise",
    "Final share of noise",
    "The noise shrinks to this share of itself, which helps in a plane. With 1 it stays, as in the papers.",
    slider=(0, 1),
    at_least=0,
    at_most=1,
)
_PARAMS = (
    Number(
        "weight",
        "Weight w",
        "The full weight of the unlabeled term. With 0, the network learns from the labels alone.",
        slider=(0, 50),
        at_least=0,
        at_most=1e4,
    ),
    Number(
        "ramp",
        "Ramp",
        "The share of the training over which the weight rises from 0.",
        slider=(0, 1),
        at_least=0,
        at_most=1,
        advanced=True,
    ),
    Number(
        "n_updates",
        "Updates",
        "How many gradient steps the network takes.",
        slider=(50, 5000),
        log=True,
        integer=True,
        at_least=1,
        at_most=20_000,
        advanced=True,
    ),
    Number(
        "learning_rate",
        "Learning rate",
        "The size of Adam's steps. Automatic is 0.03 √(2 / features), and at most 0.03.",
        slider=(0.001, 0.1),
        log=True,
        auto=True,
        above=0,
        at_most=1,
        advanced=True,
    ),
    Number(
        "hidden_units",
        "Hidden units",
        "The width of each of the two hidden layers.",
        slider=(2, 128),
        log=True,
        integer=True,
        at_least=2,
        at_most=256,
        advanced=True,
    ),
    Number(
        "batch_size",
        "Batch size",
        "An update sees at most this many labeled points, and as many unlabeled ones.",
        slider=(16, 1024),
        log=True,
        integer=True,
        at_least=1,
        at_most=4096,
        advanced=True,
    ),
    RANDOM_STATE,
)


def guide(
    own_lines: tuple[str, ...],
    own_step: tuple[str, str, str],
    own_params: tuple[Number, ...] = (),
    after_update: tuple[str, ...] = (),
    answer: str = "give each point its likeliest class",
    **words: Any,
) -> Guide:
    """`own_lines` compute the unlabeled term, and `own_step` has the name, sentence and formula that show them."""
    loop = (*own_lines, "raise w along the ramp", "step down on L~l~ + w · L~u~", *after_update)
    update, last = 3 + len(own_lines), 3 + len(loop)
    name, sentence, formula = own_step
    steps = {
        "start": StepKind(
            "the data",
            (1,),
            "A small network is to learn from {labeled} labeled and {unlabeled} unlabeled points.",
            Level.ROUND,
        ),
        "random": StepKind(
            "random weights",
            (1,),
            "With random weights, the network knows nothing yet.",
            Level.ROUND,
        ),
        "ask": StepKind(name, tuple(range(3, update)), sentence, formula=formula),
        "train": StepKind(
            "train",
            tuple(range(update, last)),
            "Update {t}: {training}",
            Level.ROUND,
            formula=r"L = L_l + w\,L_u,\quad w = $w",
        ),
        "done": StepKind(
            "result",
            (last,),
            "Done: each unlabeled point takes its likeliest class.",
            Level.ROUND,
            notable=True,
        ),
    }
    return Guide(
        family=Family.NEURAL,
        limits="None of its own: an update sees one batch, however many points there are.",
        example=Example("even-moons"),
        baseline="the same network",
        pseudocode=("start from random weights θ", "for t = 1, …, T", *(f"  {line}" for line in loop), answer),
        steps=steps,
        params=(*own_params, *_PARAMS),
        charts=(
            Chart("The two loss terms", {"labeled": "labeled term", "unlabeled": "unlabeled term, weighted"}),
            Chart("The ramp", {"w": "weight w"}),
        ),
        **words,
    )


def contradicts(count: int) -> Text:
    return Text(
        "The network contradicts {n} of the given labels. If the labels are right, lower the weight w. "
        "More updates help only if there were very few.",
        n=count,
    )


class Update(NamedTuple):
    """The loop after `t` updates, before the next. `task` is that of the unlabeled `points`, if there are any."""

    t: int
    w: float
    student: Network
    teacher: Network
    points: Ints
    task: Task
    attempts: list[Attempt]


class Narrator:
    """Stops the training a few times, more often early on, when the boundary moves most."""

    term: ClassVar[tuple[str, Text]]
    """The weighted unlabeled term in LaTeX, and its name."""
    effect: ClassVar[Text]
    """What training on that term does. It follows "Update 85:"."""

    def __init__(self, X: Floats, codes: Ints, units: Units, params: Mapping[str, Any]) -> None:
        self.X, self.codes, self.units, self.params = X, codes, units, params
        self._last = params["n_updates"]
        self._stops = {int(np.ceil(self._last * (k / _ROUNDS) ** 2)) for k in range(_ROUNDS + 1)}

    def start(self) -> Step:
        labeled = np.count_nonzero(self.codes >= 0)
        return Step("start", {"labeled": labeled, "unlabeled": len(self.codes) - labeled}, labels=self.codes)

    def update(self, now: Update) -> Iterator[Event]:
        if now.t in self._stops:
            yield lambda: self._trained(now)
            if 0 < now.t < self._last and len(now.points):
                yield lambda: self.ask(now, _batch(now))

    def done(self) -> Step:
        return Step("done")

    def ask(self, now: Update, batch: Batch) -> Step:
        """The step that shows the method's own idea."""
        raise NotImplementedError

    @staticmethod
    def reason(batch: Batch, row: int) -> Text:
        """What the unlabeled term makes of one row of a batch."""
        raise NotImplementedError

    def networks(self, now: Update) -> dict[str, Any]:
        """The marks that show the model."""
        return {"field": self.field(now.teacher)}

    def field(self, network: Network) -> NetworkField:
        return NetworkField(self.units, network.sizes, network.theta)

    def _trained(self, now: Update) -> Step:
        losses = Losses(now.t, now.w, now.attempts[0].mean, now.attempts[-1].mean if len(now.points) else 0.0)
        marks: dict[str, Any] = self.networks(now) | {
            "facts": [losses, _batch(now)] if len(now.points) else losses,
            "metrics": {"labeled": losses.labeled, "unlabeled": now.w * losses.unlabeled, "w": now.w},
        }
        if now.t == 0:
            return Step("random", **marks)
        p = marks["field"].scores(self.X)
        labels = np.where(self.codes >= 0, self.codes, p.argmax(axis=1))
        return Step(
            "train",
            {"t": now.t, "w": now.w, "training": self._training(now)},
            labels=labels,
            confidence=lead(p),
            **marks,
        )

    def _training(self, now: Update) -> Text:
        if now.w == 0 or len(now.points) == 0:
            return Text("the network learns from the labels alone.")
        return (
            self.effect
            if now.w == self.params["weight"]
            else Text("fit the labels, and slowly turn up the unlabeled term.")
        )

    def hardest(self, batch: Batch) -> Ints:
        """The rows of the batch to draw, from the largest loss down. A point without a target is left out."""
        rows = np.argsort(-batch.losses, kind="stable")
        return rows[batch.targets[rows].any(axis=1)][: 1 + _MOST_COORDINATES // self.X.shape[1]]

    def unsure(self, batch: Batch) -> Unsure:
        return Unsure(batch.points[~batch.targets.any(axis=1)])

    def copies(self, now: Update, batch: Batch, is_first_weak: bool = False) -> Copies:
        rows = self.hardest(batch)
        places = np.stack([now.task.sources[rows], now.task.places[rows]], axis=1)
        labels = np.column_stack([batch.guesses[rows].argmax(axis=1), batch.predictions[rows].argmax(axis=1)])
        return Copies(batch.points[rows], self.units.outward(places), labels, pulls(batch)[rows], is_first_weak)


def _batch(now: Update) -> Batch:
    return Batch(now.points, now.task.guesses, now.task.targets, *now.attempts[-1])


def pulls(batch: Batch) -> Floats:
    """How much probability each prediction would have to move to reach its target."""
    return np.abs(batch.predictions - batch.targets).sum(axis=1) / 2


def numbers(batch: Batch, row: int) -> dict[str, Any]:
    """For a sentence: the class `c` that was guessed, with its probability `q` there and `p` in the prediction."""
    c = int(batch.guesses[row].argmax())
    q, p, loss = (float(value) for value in (batch.guesses[row, c], batch.predictions[row, c], batch.losses[row]))
    return {"c": c, "q": q, "p": p, "loss": loss + 0.0}


def disagreement(batch: Batch) -> dict[str, int]:
    """For a sentence, how many predictions have another class than their target."""
    has_target = batch.targets.any(axis=1)
    differs = has_target & (batch.predictions.argmax(axis=1) != batch.targets.argmax(axis=1))
    return {"n": len(batch.points), "kept": int(has_target.sum()), "differ": int(differs.sum())}


def explain(log: Recording, index: int, point: int, own_reason: Callable[[Batch, int], Text]) -> list[Text]:
    frame = log[index]
    if frame.field is None:
        return []
    p, given = frame.field.scores(log.X[[point]])[0], int(log.given[point])
    shares = [Text("{belief:.1%} for {c:class}", c=int(c), belief=float(p[c])) for c in np.argsort(-p)[:3]]
    reasons = [Text("The network's probabilities here: {shares}.", shares=shares)]
    if given >= 0:
        loss = float(-np.log(p[given]))
        return [*reasons, Text("Its label is {c:class}, which costs −ln p = {loss:.3f}.", c=given, loss=loss + 0.0)]
    batch, losses = frame.get(Batch), frame.get(Losses)
    assert batch is not None and losses is not None
    if point not in batch.points:
        return [*reasons, Text("It is not among the {n} unlabeled points of this batch.", n=len(batch.points))]
    weighing = Text("The unlabeled term averages {n} such costs, and has weight {w}.", n=len(batch.points), w=losses.w)
    return [*reasons, own_reason(batch, int(np.argmax(batch.points == point))), weighing]


def objective(moment: Moment, latex: str, name: Text) -> Objective:
    losses, key = moment.frame.get(Losses), moment.frame.key
    labeled, unlabeled = (round(losses.labeled, 3), round(losses.w * losses.unlabeled, 3)) if losses else (None, None)
    return Objective(
        Text("Minimize"),
        [
            Term(r"-\frac{1}{l}\sum \ln p(y \mid x)", labeled, Text("labeled term"), key == "train"),
            Term(latex, unlabeled, name, key in ("train", "ask")),
        ],
    )
