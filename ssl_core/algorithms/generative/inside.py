"""Inside EM: the weights that E gives and M uses, the lower bound, and the likelihood beside the accuracy."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr, logsumexp, rel_entr

from ssl_core.algorithms.generative.marks import WHOLE, FirstGroups, Responsibilities, WeightedPoints
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.arrays import Floats
from ssl_core.inside import InsideView, Moment
from ssl_core.panes import Axis, Bar, Bars, Curves, Group, Line, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.recording import Recording
from ssl_core.text import Text, short_number

_MOST_COMPONENTS, _MOST_BARS = 6, 4
MOST_VALUES = 2_000_000
"""Points × features × components, for one E step per picture."""
MOST_VALUES_FOR_BOUND = 100_000
"""The bound takes an E step at every place along its curve."""
_ALONG = np.arange(-4, 14) / 8
"""Places on the path from a round's old model, at 0, through its new one, at 1."""
_OLD, _NEW = 4, 12
_LEAST_GAIN = 1e-9  # As a share of LL. Less is rounding error.


class _Place(NamedTuple):
    """Where a step stands in the run."""

    models: list[int]
    """The steps that gave a model, so far."""
    phase: str
    """One of none, start, E, M and end."""

    @classmethod
    def of(cls, moment: Moment) -> "_Place":
        frame = moment.frame
        models = [step for step in moment.log.series("log-likelihood")[0] if step <= frame.index]
        if not models or models[-1] == frame.index:
            return cls(models, ("none", "start", "M")[min(len(models), 2)])
        return cls(models, "E" if frame.key.startswith("expect") else "end")


@lru_cache(maxsize=2)
def _prepared(log: Recording) -> Any:
    return log[log.series("log-likelihood")[0][0]].field.densities.prepare(log.X)


@lru_cache(maxsize=6)
def _gamma(log: Recording, step: int) -> Floats:
    """The responsibilities under that step's model."""
    return log[step].field.gamma(_prepared(log), log.given)


def _absent(moment: Moment, most: int) -> Pane | None:
    if moment.frame.field is None:
        return nothing_yet(Text("This view appears once there is a model, at the next step."))
    if moment.log.X.size * len(moment.frame.field.weights) > most:
        return nothing_yet(
            Text("This picture takes at most {most} values (points × features × components).", most=most)
        )
    return None


def weights(moment: Moment) -> Pane:
    if absent := _absent(moment, MOST_VALUES):
        return replace(absent, on_plot=[Responsibilities(np.zeros((0, 2)))])
    log, frame, (models, phase) = moment.log, moment.frame, _Place.of(moment)
    model: Mixture = frame.field
    source = log[models[-2 if phase == "M" else -1]]
    if phase == "start":
        groups, labeled = frame.get(FirstGroups), log.given >= 0
        gamma = np.zeros((len(log.given), len(model.weights)))
        gamma[labeled] = groups.weights if groups else model.shares[log.given[labeled]]
    else:
        gamma = _gamma(log, source.index)
    beliefs = gamma @ source.field.shares
    point = moment.point
    shown = _largest(np.ones(len(gamma.T)) if point is None else gamma[point], _MOST_COMPONENTS)
    plots = WeightedPoints(
        shown,
        gamma.T[shown],
        model.shares[shown].argmax(axis=1).tolist(),
        [_name(model, i) for i in shown],
        source.gaussians if phase == "M" else None,
        title=Text("Each point counts by its weight γ")
        if len(shown) == len(model.weights)
        else Text("Each point counts by its weight γ ({shown} of {all} shown)", shown=len(shown), all=len(gamma.T)),
    )
    marks = [Responsibilities(beliefs[:0] if phase == "start" else _split(gamma, source.field, beliefs))]
    if point is None:
        return replace(plots, on_plot=marks)
    return Group([plots, _point_bars(log, source.field, point)], (3, 2), stacked=True, on_plot=marks)


def _split(gamma: Floats, model: Mixture, beliefs: Floats) -> Floats:
    """The class shares. A point that lies wholly in one class's components is not split, however soft their β."""
    wholly = np.eye(beliefs.shape[1])
    is_split = (gamma @ wholly[model.shares.argmax(axis=1)]).max(axis=1) < WHOLE
    return np.where(is_split[:, None], beliefs, wholly[beliefs.argmax(axis=1)])


def _largest(values: Floats, most: int) -> list[int]:
    return sorted(np.argsort(-values, kind="stable")[:most].tolist())


def _name(model: Mixture, i: int) -> Text:
    if len(model.shares) == len(model.shares.T):
        return Text("{c:class}: share α = {alpha:.0%}", c=i, alpha=model.weights[i])
    return Text("Gaussian {i}: {beta:.0%} {c:class}", i=i + 1, beta=model.shares[i].max(), c=model.shares[i].argmax())


def _point_bars(log: Recording, model: Mixture, point: int) -> Bars:
    """Bayes' rule for one point: each component's factors, and its share of their products."""
    row, given = model.densities.prepare(log.X[[point]]), log.given[point]
    gamma, logs = model.gamma(row, log.given[[point]])[0], model.densities.log_densities(row)[0]
    bars = []
    for i in _largest(gamma, _MOST_BARS):
        factors = [short_number(model.weights[i]), _from_log(logs[i])]
        factors += [short_number(model.shares[i, given])] if given >= 0 else []
        name, share = Text("{name}", name=" × ".join(factors)), Text("γ = {share:.0%}", share=gamma[i])
        beta = model.shares[i]
        bars.append(Bar(name, gamma[i] * beta, range(len(beta)), share, int(beta.argmax())))
    title = Text("{i:point}: α × density", i=point)
    if given >= 0:
        title = Text("{what} × its label's share", what=title)
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=title)


def _from_log(log: float) -> str:
    """With many features, a density lies beyond floating point."""
    return short_number(np.exp(log)) if abs(log) < 700 else f"1e{log / np.log(10):.0f}".replace("-", "−")


class _Hill(NamedTuple):
    """At each of `_ALONG`: LL, this round's lower bound, and the last round's."""

    likelihood: Floats
    bound: Floats
    last_bound: Floats | None


@lru_cache(maxsize=4)
def _hill(log: Recording, last: int | None, old: int, new: int) -> _Hill:
    """The steps that gave the model before the round's old one, the old one, and the new one."""
    path = [log[old].field.toward(log[new].field, share) for share in _ALONG]
    logs = np.array([model.log_joint(_prepared(log), log.given) for model in path])
    penalties = np.array([model.densities.penalty for model in path])

    def bound(step: int) -> Floats:
        gamma = _gamma(log, step)
        values = logs[:, gamma > 0] @ gamma[gamma > 0] + entr(gamma).sum() + penalties
        if log.params.get("variant") == "em2":  # EM-II guesses the unlabeled points' classes too.
            beta, totals = log[step].field.shares, gamma[log.given < 0].sum(axis=0)
            values -= [totals @ rel_entr(beta, model.shares + 1e-300).sum(axis=1) for model in path]
        return values

    return _Hill(logsumexp(logs, axis=2).sum(axis=1) + penalties, bound(old), None if last is None else bound(last))


def lower_bound(moment: Moment) -> Pane:
    if absent := _absent(moment, MOST_VALUES_FOR_BOUND):
        return absent
    log, (models, phase) = moment.log, _Place.of(moment)
    steps = log.series("log-likelihood")[0]
    t = len(models) - (phase in ("M", "end"))
    if t == len(steps):
        return nothing_yet(Text("This round is still being computed."))
    hill = _hill(log, steps[t - 2] if t > 1 else None, steps[t - 1], steps[t])
    if hill.likelihood[_NEW] - hill.likelihood[_OLD] <= _LEAST_GAIN * max(abs(hill.likelihood[_NEW]), 1):
        return nothing_yet(Text("The model is at the top of its lower bound, so this round cannot raise LL."))
    # Only with the prior is the top of the bound exactly at the new model.
    name = Text("LL with prior") if moment.frame.field.densities.penalty else Text("LL")
    return _hill_picture(hill, name, phase, t)


def _hill_picture(hill: _Hill, name: Text, phase: str, t: int) -> Curves:
    zero = hill.likelihood[_OLD]
    likelihood, bound = hill.likelihood - zero, hill.bound - zero
    last = None if hill.last_bound is None else hill.last_bound - zero
    gain, climb, lift = likelihood[_NEW], bound[_NEW], 0 if last is None else -last[_OLD]
    parts: list[Line | Spot] = [Line(_ALONG, likelihood, name)]
    if phase == "start":
        note = Text("EM will climb a simpler curve beneath this one.")
    else:
        parts.append(Line(_ALONG, bound, Text("lower bound"), "focus"))
    if phase == "E" and last is None:
        note = Text("E builds a bound that touches LL at the present model.")
    elif phase == "E" and last is not None:
        parts += [Line(_ALONG, last, Text("last bound"), "muted", "dashed")]
        parts += [Line([0, 0], [-lift, 0], ink="alert", style="arrow")]
        note = Text("E lifts the bound until it touches LL again.")
    elif phase != "start":
        parts += [Line([1, 1], [climb, gain], ink="muted", style="dotted")]
        parts += [Line([0, 1], [0, 0], ink="muted", style="dotted")]
        parts += [Line([1, 1], [0, climb], ink="alert", style="arrow")]
        note = Text("M climbs to the top of the bound, and LL lies above it.")
    at = _OLD if phase in ("start", "E") else _NEW
    parts += [Spot(_ALONG[at], likelihood[at], ink="ink"), Spot(_ALONG[at], bound[at])][: 1 + (phase != "start")]
    parts.sort(key=lambda part: isinstance(part, Line) and part.style == "arrow")  # The dots would hide its head.
    ticks = [(place, Text("model {t}", t=t - 1 + place)) for place in (0, 1)]
    low = -max(0.6 * gain, 1.3 * lift)
    y = Axis(None, low, gain + 0.25 * (gain - low), "hidden")
    x = Axis(None, _ALONG[0], _ALONG[-1], ticks=ticks)
    return Curves(x, y, parts, title=Text("Log-likelihood LL, from one model to the next"), note=note)


def _so_far(values: list[float], known: int, y: Axis, title: Text, rounds: int, ink: Any = "ink") -> Curves:
    parts: list[Line | Spot] = [Line(np.arange(known), values[:known], ink=ink)] if known else []
    parts += [Spot(known - 1, values[known - 1], ink=ink)] if known else []
    return Curves(Axis(None, 0, 1.03 * max(rounds, 1), "whole"), y, parts, title=title)


def _likelihood_curve(moment: Moment, known: int) -> Curves:
    values = moment.log.series("log-likelihood")[1]
    room = np.ptp(values) * 0.1 or 1
    title = Text("Log-likelihood LL, round by round")
    return _so_far(values, known, Axis(None, min(values) - room, max(values) + room), title, len(values) - 1)


@lru_cache(maxsize=4096)
def _accuracy(log: Recording, step: int, truth: bytes) -> float:
    known = np.frombuffer(truth, np.int16)
    return float((log[step].labels == known)[known >= 0].mean())


def likelihood_and_accuracy(moment: Moment) -> Pane:
    log, (models, phase) = moment.log, _Place.of(moment)
    if phase == "none":
        return nothing_yet(Text("This view appears once there is a model, at the next step."))
    likelihood, truth = _likelihood_curve(moment, len(models)), np.where(log.given < 0, moment.truth, -1)
    if (truth < 0).all():
        return Group([likelihood, nothing_yet(Text("No unlabeled point has a hidden class to check."))], stacked=True)
    # The step after a model's shows its labels.
    (steps, lls), hidden = log.series("log-likelihood"), truth.astype(np.int16).tobytes()
    values = [_accuracy(log, step + 1, hidden) for step in steps if step + 1 < len(log)]
    known = len(models) - (phase in ("start", "M"))
    y = Axis(None, min(values, default=0) - 0.04, max(values, default=1) + 0.04, "share")
    title, note = Text("Accuracy, round by round"), Text("EM sees only LL, and never the accuracy.")
    if known and values[known - 1] < values[0] and lls[known - 1] > lls[0]:
        note = Text("LL has risen, yet accuracy has fallen.")
    return Group([likelihood, _so_far(values, known, y, title, len(steps) - 1, "focus")], stacked=True, note=note)


def objective(moment: Moment) -> Objective:
    """(13.4)."""
    log, model, labeled = moment.log, moment.frame.field, moment.log.given >= 0
    of_labeled = of_unlabeled = None
    if model is not None:
        of_labeled = model.joint(model.densities.prepare(log.X[labeled]), log.given[labeled])[1]
        of_labeled -= model.densities.penalty
        whole = log[_Place.of(moment).models[-1]].metrics["log-likelihood"]
        of_unlabeled = 0.0 if labeled.all() else whole - of_labeled
    terms = [
        Term(r"\sum_{D_l}\ln p(x_j,y_j)", of_labeled, Text("labeled")),
        Term(r"+\sum_{D_u}\ln p(x_j)", of_unlabeled, Text("unlabeled")),
    ]
    return Objective(Text("Maximize LL"), terms)


VIEWS = (
    InsideView(
        "weights",
        "Weighted points",
        weights,
        "A small plot for each component, in which a point's area is its weight γ. An E step changes the"
        " weights, and an M step the model. Select a point to see Bayes' rule for it.",
    ),
    InsideView(
        "bound",
        "Lower bound",
        lower_bound,
        "The likelihood and its lower bound, from this round's old model to its new one. E lifts the bound"
        " until they touch, and M climbs to its top, so the likelihood with its prior never falls.",
    ),
    InsideView(
        "accuracy",
        "Likelihood and accuracy",
        likelihood_and_accuracy,
        "The log-likelihood and the accuracy, round by round. With a wrong model, one rises while the other falls.",
    ),
)
