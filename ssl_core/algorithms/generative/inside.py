"""Inside EM: the weights that E gives and M uses, the lower bound, and the likelihood beside the accuracy."""

from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from scipy.special import entr, logsumexp, rel_entr

from ssl_core.algorithms.generative.marks import WHOLE, FirstGroups, Responsibilities, WeightedPoints
from ssl_core.algorithms.generative.mixture import Mixture
from ssl_core.algorithms.generative.naive_bayes.binning import Histograms
from ssl_core.algorithms.generative.naive_bayes.word_counts import WordShares
from ssl_core.arrays import Floats
from ssl_core.inside import InsideView, Moment
from ssl_core.mark import Mark
from ssl_core.panes import Axis, Bar, Bars, Curves, Group, Line, Objective, Pane, Spot, Term, nothing_yet
from ssl_core.recording import Recording
from ssl_core.steps import PlaceTags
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
    return log[step].field.expect(_prepared(log), log.given)[0]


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
    point = moment.subject
    if point is None and phase == "end" and (log.given < 0).any():
        point = int(np.where(log.given < 0, beliefs.max(axis=1), np.inf).argmin())
    shown = _largest(np.ones(len(gamma.T)) if moment.point is None else gamma[moment.point], _MOST_COMPONENTS)
    plots = WeightedPoints(
        shown,
        gamma.T[shown],
        model.shares[shown].argmax(axis=1).tolist(),
        [Text("{name}: Σγ = {total}", name=_name(model, i), total=gamma[:, i].sum()) for i in shown],
        source.gaussians if phase == "M" else None,
        title=Text("Each point counts by its weight γ")
        if len(shown) == len(model.weights)
        else Text("Each point counts by its weight γ ({shown} of {all} shown)", shown=len(shown), all=len(gamma.T)),
    )
    has_beta = len(model.shares) > len(model.shares.T)
    if point is not None:
        bars = _point_bars(log, source.field, point)
    else:
        bars = _beta_bars(model, shown) if has_beta else _alpha_bars(model, shown, gamma)
    split = Responsibilities(beliefs[:0] if phase == "start" else _split(gamma, source.field, beliefs))
    note = _weights_note(phase, model.densities)
    marks: list[Mark] = [split]
    if has_beta:
        marks.append(PlaceTags(model.densities.data_means()[shown], [Text("{t}", t=i + 1) for i in shown]))
    shares = (1, 1) if len(shown) > 3 and has_beta else (5, 3) if len(shown) > 2 else (5, 2)
    return Group([plots, bars], shares, stacked=True, note=note, on_plot=marks)


def _split(gamma: Floats, model: Mixture, beliefs: Floats) -> Floats:
    """The class shares. A point that lies wholly in one class's components is not split, however soft their β."""
    wholly = np.eye(beliefs.shape[1])
    is_split = (gamma @ wholly[model.shares.argmax(axis=1)]).max(axis=1) < WHOLE
    return np.where(is_split[:, None], beliefs, wholly[beliefs.argmax(axis=1)])


def _largest(values: Floats, most: int) -> list[int]:
    return sorted(np.argsort(-values, kind="stable")[:most].tolist())


def _name(model: Mixture, i: int) -> Text:
    return Text("{c:class}", c=i) if len(model.shares) == len(model.shares.T) else Text("no. {i}", i=i + 1)


def _weights_note(phase: str, densities: Any) -> Text:
    if phase == "start":
        return Text("Only the labeled points have weight so far, so the first model rests on them.")
    if phase == "E":
        return Text("E: the model stands still, and each point gives most weight to what explains it best.")
    if phase == "end":
        return Text("Each point takes the class that holds most of its weight.")
    if isinstance(densities, WordShares):
        return Text("M: the weights stand still, and each word's β becomes its share of the class's weighted counts.")
    if isinstance(densities, Histograms):
        return Text("M: the weights stand still, and each bar becomes the share of its class's weight in that bin.")
    return Text("M: the weights stand still, and each Gaussian moves to fit its own weighted points.")


def _alpha_bars(model: Mixture, shown: list[int], gamma: Floats) -> Bars:
    bars = [
        Bar(
            _name(model, i),
            model.weights[i] * model.shares[i],
            range(model.shares.shape[1]),
            Text("{part} / {whole} = {alpha:.0%}", part=gamma[:, i].sum(), whole=gamma.sum(), alpha=model.weights[i]),
        )
        for i in shown
    ]
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=Text("α is each one's share of all the weight"))


def _beta_bars(model: Mixture, shown: list[int]) -> Bars:
    bars = []
    for i in shown:
        beta = model.shares[i]
        name = Text("{name}, α = {alpha:.0%}", name=_name(model, i), alpha=model.weights[i])
        words = Text("β = {beta:.2f} for {c:class}", beta=beta.max(), c=beta.argmax())
        bars.append(Bar(name, beta, range(len(beta)), words))
    return Bars(bars, Axis(None, 0, 1, "hidden"), title=Text("β is how each Gaussian splits among the classes"))


def _point_bars(log: Recording, model: Mixture, point: int) -> Bars:
    """Bayes' rule for one point: each component's factors, and its share of their products."""
    row, given, densities = model.densities.prepare(log.X[[point]]), log.given[point], model.densities
    gamma, classes = model.expect(row, log.given[[point]])[0][0], model.shares.argmax(axis=1)
    if isinstance(densities, Histograms) and log.X.shape[1] <= 2:
        logs, what = densities.log_shares[:, row.indices], Text("α × the bars of its bins")
    else:
        logs, what = densities.log_densities(row).T, Text("α × the density there")
    bars = []
    for i in _largest(gamma, _MOST_BARS):
        factors = [short_number(model.weights[i]), *map(_from_log, logs[i])]
        factors += [short_number(model.shares[i, given])] if given >= 0 else []
        name, share = Text("{name}", name=" × ".join(factors)), Text("γ = {share:.0%}", share=gamma[i])
        bars.append(Bar(name, gamma[i] * model.shares[i], range(model.shares.shape[1]), share, int(classes[i])))
    if given >= 0:
        what = Text("{what} × its label's share", what=what)
    title = Text("{i:point}: {what}, scaled to 100%", i=point, what=what)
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
    steps, values = log.series("log-likelihood")
    t = len(models) - (phase in ("M", "end"))
    if t == len(steps):
        return nothing_yet(Text("This round is still being computed."))
    whole_run = _likelihood_curve(moment, len(models))
    if values[t] - values[t - 1] <= _LEAST_GAIN * max(abs(values[t]), 1):
        top = nothing_yet(Text("The model is at the top of its lower bound, so this round cannot raise LL."))
        return Group([top, whole_run], (5, 2), stacked=True)
    hill = _hill(log, steps[t - 2] if t > 1 else None, steps[t - 1], steps[t])
    picture, note = _hill_picture(hill, phase, t)
    return Group([picture, whole_run], (5, 2), stacked=True, note=note)


def _hill_picture(hill: _Hill, phase: str, t: int) -> tuple[Curves, Text]:
    zero = hill.likelihood[_OLD]
    likelihood, bound = hill.likelihood - zero, hill.bound - zero
    last = None if hill.last_bound is None else hill.last_bound - zero
    gain, climb, lift = likelihood[_NEW], bound[_NEW], 0 if last is None else -last[_OLD]
    parts: list[Line | Spot] = [Line(_ALONG, likelihood, Text("LL"))]
    if phase == "start":
        note = Text("EM cannot see this curve whole, so it will climb a simpler one that lies beneath it.")
    else:
        parts.append(Line(_ALONG, bound, Text("lower bound"), "focus"))
    if phase == "E" and last is None:
        note = Text("E builds a lower bound: it touches LL at the present model, and is nowhere above it.")
    elif phase == "E" and last is not None:
        parts += [Line(_ALONG, last, Text("last round's bound"), "muted", "dashed")]
        parts += [Line([0, 0], [-lift, 0], ink="alert", style="arrow")]
        note = Text("E lifts the bound by {lift}, until it touches LL at the present model.", lift=lift)
    elif phase != "start":
        parts += [Line([1, 1], [climb, gain], ink="muted", style="dotted")]
        parts += [Line([0, 1], [0, 0], ink="muted", style="dotted")]
        parts += [Line([1, 1], [0, climb], ink="alert", style="arrow")]
        note = Text(
            "M climbs to the top of the bound, up by {climb}. LL is never below it, and gains {gain}.",
            climb=climb,
            gain=gain,
        )
    at = _OLD if phase in ("start", "E") else _NEW
    parts += [Spot(_ALONG[at], likelihood[at], ink="ink"), Spot(_ALONG[at], bound[at])][: 1 + (phase != "start")]
    parts.sort(key=lambda part: isinstance(part, Line) and part.style == "arrow")  # The dots would hide its head.
    ticks = [(place, Text("model {t}", t=t - 1 + place)) for place in (0, 1)]
    low = -max(0.6 * gain, 1.3 * lift)
    y = Axis(Text("gain over model {t}", t=t - 1), low, gain + 0.25 * (gain - low))
    x = Axis(None, _ALONG[0], _ALONG[-1], ticks=ticks)
    return Curves(x, y, parts, title=Text("Round {t}: along the path from one model to the next", t=t)), note


def _so_far(values: list[float], known: int, y: Axis, title: Text, rounds: int, ink: Any = "ink") -> Curves:
    parts: list[Line | Spot] = [Line(np.arange(known), values[:known], ink=ink)] if known else []
    parts += [Spot(known - 1, values[known - 1], ink=ink)] if known else []
    return Curves(Axis(None, 0, 1.03 * max(rounds, 1), "whole"), y, parts, title=title)


def _likelihood_curve(moment: Moment, known: int) -> Curves:
    values = moment.log.series("log-likelihood")[1]
    room = np.ptp(values) * 0.1 or 1
    title = Text("LL, round by round: {ll:,.1f}", ll=values[known - 1])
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
    steps, hidden = log.series("log-likelihood")[0], truth.astype(np.int16).tobytes()
    values = [_accuracy(log, step + 1, hidden) for step in steps if step + 1 < len(log)]
    known = len(models) - (phase in ("start", "M"))
    now = values[known - 1] if known else None
    title = Text("Accuracy, round by round: {now}", now="–" if now is None else f"{now:.1%}")
    y = Axis(None, min(values, default=0) - 0.04, max(values, default=1) + 0.04, "share")
    if now is not None and now < values[0]:
        note = Text("LL has risen, yet accuracy has fallen from {first:.1%}. EM sees only LL.", first=values[0])
    else:
        note = Text("EM sees only LL, which never falls. Accuracy needs the hidden classes, and may go either way.")
    return Group([likelihood, _so_far(values, known, y, title, len(steps) - 1, "focus")], stacked=True, note=note)


def objective(moment: Moment) -> Objective:
    log, model, labeled = moment.log, moment.frame.field, moment.log.given >= 0
    values: list[float | None] = [None] * 3
    if model is not None:
        penalty = model.densities.penalty
        of_labeled = model.expect(model.densities.prepare(log.X[labeled]), log.given[labeled])[1] - penalty
        whole = log[_Place.of(moment).models[-1]].metrics["log-likelihood"]
        values = [of_labeled, 0.0 if labeled.all() else whole - of_labeled - penalty, penalty]
    terms = [
        Term(r"\sum_{D_l}\ln p(x,y)", values[0], Text("labeled")),
        Term(r"+\sum_{D_u}\ln p(x)", values[1], Text("unlabeled")),
        Term(r"-R(\theta)", values[2], Text("prior")),
    ]
    return Objective(Text("Maximize LL"), terms)


VIEWS = (
    InsideView("weights", "Weighted points", weights),
    InsideView("bound", "Lower bound", lower_bound),
    InsideView("accuracy", "Likelihood and accuracy", likelihood_and_accuracy),
)
