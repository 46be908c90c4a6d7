"""Every number that the three EM methods show comes out of the formula beside it, priors and smoothing included."""

from typing import NamedTuple

import numpy as np
import pytest
from scipy.stats import multivariate_normal

from ssl_core import GaussianMixtureEM, MixtureOfExperts, NaiveBayesEM
from tests.core.formulas.audit import NAMES, Audit, Run, assert_says, each_run

RESPONSIBILITY = r"\gamma_{ji}=\frac{\alpha_i\,p(x_j\mid i)}{\sum_k\alpha_k\,p(x_j\mid k)}"
EQUATION_13_5 = r"\gamma_{ji}=\frac{\alpha_i\,p(x_j\mid\mu_i,\Sigma_i)}{\sum_k\alpha_k\,p(x_j\mid\mu_k,\Sigma_k)}"
CLASS_BELIEF = r"p(y\mid x_j)=\sum_i\beta_{y|i}\,\gamma_{ji},\quad\gamma_{ji}\propto\alpha_i\,p(x_j\mid i)"
MEAN = r"\mu_i=\frac{1}{m_i}\sum_j\gamma_{ji}\,x_j,\quad m_i=\sum_j\gamma_{ji}"
MODEL_STEPS = ("start", "maximize", "maximize hard", "maximize em1", "maximize em2", "start words", "maximize words")


class Model(NamedTuple):
    """A drawn model, worked out on every point."""

    alpha: np.ndarray
    beta: np.ndarray
    densities: np.ndarray
    penalty: float
    gamma: np.ndarray
    beliefs: np.ndarray
    ll: float


def prior_of(run, k):
    """The imaginary points of the first model and of the later ones, and their covariance Ψ, in the plane."""
    per_label, per_point = 2 / max(run.labeled.sum() / k, 1), 2 / (len(run.X) / k)
    strengths = (per_label**2, per_label * per_point) if run.model.prior == "auto" else [run.model.prior] * 2
    return *strengths, shaped(run, np.diag(run.X.var(axis=0))) / k


def shaped(run, covariance):
    forms = {"diagonal": np.diag(np.diag(covariance)), "round": np.eye(2) * np.trace(covariance) / 2}
    return forms.get(run.model.covariance, covariance)


def assert_gaussians(run, frame, gamma, strength):
    psi = prior_of(run, gamma.shape[1])[2]
    for weights, mean, covariance in zip(gamma.T, frame.gaussians.means, frame.gaussians.covariances, strict=True):
        assert mean == pytest.approx(weights @ run.X / weights.sum())
        scatter = shaped(run, (run.X - mean).T * weights @ (run.X - mean))
        assert covariance == pytest.approx((scatter + strength * psi) / (weights.sum() + strength))


def smoothing_of(run):
    return run.labeled.mean() if run.model.smoothing == "auto" else run.model.smoothing


def bins_of(run, frame):
    return [(x[:, None] >= edges[1:-1]).sum(axis=1) for x, edges in zip(run.X.T, frame.cells.edges, strict=True)]


def assert_bars(run, frame, counts_of):
    for bins, bars in zip(bins_of(run, frame), frame.cells.histograms, strict=True):
        counts = counts_of(bins, bars.shape[1]) + smoothing_of(run)
        assert bars == pytest.approx(counts / counts.sum(axis=1, keepdims=True))


def word_shares(frame):
    return np.exp(frame.field.densities.log_shares)


def components(run, frame):
    """β, each point's density under each component, and the prior's penalty."""
    if frame.key.endswith("words"):
        shares = word_shares(frame)
        densities = np.prod(shares ** run.X[:, None], axis=2)
        return np.eye(run.classes), densities, -np.log(shares * shares.shape[1]).sum()
    if frame.cells is not None:
        bars = frame.cells.histograms
        densities = np.prod([b[:, bins].T for b, bins in zip(bars, bins_of(run, frame), strict=True)], axis=0)
        return np.eye(run.classes), densities, -smoothing_of(run) * sum(np.log(b * b.shape[1]).sum() for b in bars)
    drawn = frame.gaussians
    _, strength, psi = prior_of(run, len(drawn.means))
    ratios = psi @ np.linalg.inv(drawn.covariances)
    divergence = (np.trace(ratios, axis1=1, axis2=2) - 2 - np.log(np.linalg.det(ratios))).sum() / 2
    densities = [multivariate_normal(*each).pdf(run.X) for each in zip(drawn.means, drawn.covariances, strict=True)]
    return drawn.class_shares, np.transpose(densities), strength * divergence


def first_weights(run, frame, beta, densities):
    if len(beta) == run.classes:
        return np.bincount(run.given[run.labeled]) / run.labeled.sum()
    # The grouping of the labels is not shown, so α is solved from the drawn beliefs, which are linear in it.
    equations = (beta.T - frame.field.scores(run.X)[:, :, None]) * (densities.T / densities.sum(axis=1)).T[:, None]
    alpha = np.linalg.svd(equations.reshape(-1, len(beta)))[2][-1]
    return alpha / alpha.sum()


def models(run):
    """The model of each step that draws one, by its index. Each α comes from the γ of the model before."""
    if not hasattr(run, "models"):
        run.models, gamma = {}, None
        for frame in run.so_far(run.frames[-1], *MODEL_STEPS):
            beta, densities, penalty = components(run, frame)
            alpha = first_weights(run, frame, beta, densities) if gamma is None else gamma.mean(axis=0)
            beliefs = (alpha * densities) @ beta / (densities @ alpha)[:, None]
            assert frame.field.scores(run.X) == pytest.approx(beliefs, abs=1e-7)
            joint = alpha * densities * np.where(run.labeled[:, None], beta.T[run.given], 1)
            gamma, ll = joint / joint.sum(axis=1, keepdims=True), np.log(joint.sum(axis=1)).sum()
            run.models[frame.index] = Model(alpha, beta, densities, penalty, gamma, beliefs, ll)
    return run.models


def model_at(run, frame):
    return models(run)[run.so_far(frame, *MODEL_STEPS)[-1].index]


def likelihood(run, frame):
    ll = model_at(run, frame).ll

    def is_exact(shown):
        return shown == pytest.approx(ll, abs=1e-4)

    return {"log-likelihood": is_exact, "round": len(run.so_far(frame, *MODEL_STEPS)) - 1}


def climbed(run, frame):
    """What every M step says, and the γ that it starts from."""
    old, new = model_at(run, run.before(frame)), model_at(run, frame)
    assert new.ll - new.penalty >= old.ll - old.penalty - 1e-9
    gain = new.ll - old.ll

    def tells_the_gain(shown):
        assert_says(str(shown), [max(abs(gain), 0.01)] if abs(gain) > 1e-6 else [])
        return ("rises" if gain > 1e-6 else "because of the prior" if gain < -1e-6 else "the same") in str(shown)

    return likelihood(run, frame) | {"change": tells_the_gain}, old


def expect(run, frame):
    beliefs = model_at(run, frame).beliefs
    assert np.array_equal(frame.labels, run.winners(beliefs))
    point = np.where(run.unlabeled, beliefs.max(axis=1), 2).argmin()
    assert list(frame.focus.points) == [point]
    note = frame.focus.notes[0].render(class_names=NAMES)
    assert note == f"{beliefs[point].max():.0%} for {NAMES[beliefs[point].argmax()]}"
    return expect_labeled(run, frame) | {"changed": (frame.labels != run.before(frame).labels).sum()}


def expect_labeled(run, frame):
    return {"round": len(run.so_far(frame, *MODEL_STEPS))}


def end(run, frame):
    model = model_at(run, frame)
    assert np.array_equal(frame.labels, run.winners(model.beliefs))
    return likelihood(run, frame)


def audit_of(algorithm, belief, **runs):
    audit = Audit(
        algorithm,
        stopped=lambda: Run(algorithm(max_iter=2, tol=0)),
        all_labeled=lambda: Run(algorithm(max_iter=3), labeled=14),
        one_label=lambda: Run(algorithm(tol=0.01), labeled=1),
        three_classes=lambda: Run(algorithm(tol=0.01), classes=3),
        **runs,
    )
    audit.step("expect first", "expect", formula=belief)(expect)
    audit.step("expect labeled")(expect_labeled)
    audit.step("converged", "stopped")(end)
    return audit


GAUSSIAN = audit_of(
    GaussianMixtureEM,
    EQUATION_13_5,
    strong_prior=lambda: Run(GaussianMixtureEM(prior=20, tol=1e-4)),
    diagonal=lambda: Run(GaussianMixtureEM("diagonal", prior=3, tol=0.01)),
    round=lambda: Run(GaussianMixtureEM("round", tol=0.01)),
    no_prior=lambda: Run(GaussianMixtureEM(prior=0, tol=0.01), labeled=5),
)
EXPERTS = audit_of(
    MixtureOfExperts,
    CLASS_BELIEF,
    hard=lambda: Run(MixtureOfExperts(variant="hard", tol=0.01), labeled=5),
    em2=lambda: Run(MixtureOfExperts(variant="em2", covariance="round", tol=0.01), labeled=5),
)
BAYES = audit_of(
    NaiveBayesEM,
    RESPONSIBILITY,
    laplace=lambda: Run(NaiveBayesEM(bins=6, smoothing=1, tol=0.01)),
    words=lambda: Run(NaiveBayesEM(model="multinomial"), classes=3, counts=True),
)
BAYES.step("expect words first", "expect words", formula=RESPONSIBILITY)(expect)


@GAUSSIAN.step("start", formula=r"p(x)=\sum_i\alpha_i\,p(x\mid\mu_i,\Sigma_i)")
def start_from_labels_and_prior(run, frame):
    assert_gaussians(run, frame, 1.0 * (run.given[:, None] == np.arange(run.classes)), prior_of(run, run.classes)[0])
    return likelihood(run, frame)


EXPERTS.step("start", formula=r"p(x,y)=\sum_i\alpha_i\,\beta_{y|i}\,p(x\mid\mu_i,\Sigma_i)")(likelihood)


@GAUSSIAN.step("maximize", formula=MEAN)
@EXPERTS.step("maximize hard", formula=MEAN)
def refit_gaussians(run, frame):
    said, old = climbed(run, frame)
    assert_gaussians(run, frame, old.gamma, prior_of(run, len(old.alpha))[1])
    assert "em" in frame.key or np.array_equal(frame.gaussians.class_shares, old.beta)
    return said


@EXPERTS.step("maximize em1", formula=r"\beta_{y|i}=\sum_{y_j=y}\gamma_{ji}\,/\sum_{D_l}\gamma_{ji}")
@EXPERTS.step("maximize em2", formula=r"\beta_{y|i}\propto\sum_{y_j=y}\gamma_{ji}+\beta_{y|i}\sum_{D_u}\gamma_{ji}")
def refit_class_shares(run, frame):
    old = climbed(run, frame)[1]
    counts = np.transpose([old.gamma[run.given == y].sum(axis=0) for y in range(run.classes)])
    if frame.key == "maximize em2":
        counts += old.beta * old.gamma[run.unlabeled].sum(axis=0)[:, None]
    beta = counts / counts.sum(axis=1, keepdims=True)
    assert frame.gaussians.class_shares == pytest.approx(beta, abs=1e-7)
    return refit_gaussians(run, frame)


@BAYES.step("bins")
def cut_into_bins(run, frame):
    for x, edges in zip(run.X.T, frame.cells.edges, strict=True):
        assert edges == pytest.approx(np.linspace(x.min(), x.max(), len(edges)))


@BAYES.step("start", formula=r"p(x\mid i)=\prod_f\beta_{if}(x_f)")
def count_blurred_labels(run, frame):
    def blurred(bins, size):
        deviations = 0.2 * size / np.sqrt(np.bincount(run.given[run.labeled]))[run.given]
        w = np.exp(-(((np.arange(size) - bins[:, None]) / deviations[:, None]) ** 2) / 2)
        return (run.given == np.arange(run.classes)[:, None]) @ (w / w.sum(axis=1, keepdims=True))

    assert_bars(run, frame, blurred)
    assert "blurred" in frame.sentence and "20% of the range" in run.why(frame, 0)
    return likelihood(run, frame)


@BAYES.step("maximize", formula=r"\beta_{if}(k)\propto $smoothing+\sum_{x_{jf}=k}\gamma_{ji}")
def count_again(run, frame):
    said, old = climbed(run, frame)
    assert_bars(run, frame, lambda bins, size: old.gamma.T @ np.eye(size)[bins])
    return said | {"smoothing": smoothing_of(run)}


def assert_word_shares(run, frame, gamma):
    counts = 1 + gamma.T @ run.X
    assert word_shares(frame) == pytest.approx(counts / counts.sum(axis=1, keepdims=True))


@BAYES.step("start words", formula=r"\beta_{iw}\propto $smoothing+\sum_{y_j=i}x_{jw}")
def count_labeled_words(run, frame):
    assert_word_shares(run, frame, run.given[:, None] == np.arange(run.classes))
    return likelihood(run, frame) | {"smoothing": 1}


@BAYES.step("maximize words", formula=r"\beta_{iw}\propto $smoothing+\sum_j\gamma_{ji}\,x_{jw}")
def count_words_again(run, frame):
    said, old = climbed(run, frame)
    assert_word_shares(run, frame, old.gamma)
    return said | {"smoothing": 1}


@each_run(GAUSSIAN, EXPERTS, BAYES)
def test_every_step_says_what_the_points_give(audit, name):
    audit.assert_true(name)


@pytest.mark.parametrize("audit", [GAUSSIAN, EXPERTS, BAYES], ids=lambda audit: audit.guide.name)
def test_no_formula_or_number_lacks_a_check(audit):
    audit.assert_complete()


def test_a_dip_is_put_down_to_the_prior_and_no_other_step_speaks_of_it():
    frames = GAUSSIAN.run("strong_prior").frames
    dips = [frame for frame in frames if frame.key == "maximize" and frame.say["ll"] < frame.say["before"]]
    assert dips and dips == [frame for frame in frames if "prior" in frame.sentence]


def falling(values):
    return np.argsort(-values, kind="stable")


def in_percent(share):
    return round(100 * share, 1)


def prior_evidence(run, frame, model):
    return prior_of(run, len(model.alpha))[frame.index > 1], model.penalty


def gaussian_evidence(run, frame, model, point):
    likeliest = falling(model.alpha * model.densities[point])[:2]
    factors = [number for c in likeliest for number in (model.alpha[c], np.log(model.densities[point, c]))]
    return [*factors, *prior_evidence(run, frame, model)]


def experts_evidence(run, frame, model, point):
    gamma = model.gamma[point]
    shares = [in_percent(n) for i in falling(gamma)[:3] if gamma[i] >= 5e-4 for n in (gamma[i], model.beta[i].max())]
    return [*shares, *prior_evidence(run, frame, model)]


def bayes_evidence(run, frame, model, point):
    two = falling(model.beliefs[point])[:2]
    bars = np.array([b[two, bins[point]] for b, bins in zip(frame.cells.histograms, bins_of(run, frame), strict=True)])
    telling = falling(np.abs(np.log(bars[:, 0] / bars[:, 1])))
    blur = [20] if frame.key in ("start", "expect first") else []
    each = [number for f in telling for number in (f + 1, *bars[f])]
    return [*model.alpha[two], *each, *blur, smoothing_of(run), model.penalty]


@pytest.mark.parametrize(
    ("audit", "evidence"), [(GAUSSIAN, gaussian_evidence), (EXPERTS, experts_evidence), (BAYES, bayes_evidence)]
)
def test_why_gives_the_numbers_of_the_drawn_model(audit, evidence):
    run = audit.run("three_classes")
    for frame in [frame for frame in run.frames if frame.key != "bins"]:
        model = model_at(run, frame)
        for point in (0, 20, 31):
            beliefs, words = model.beliefs[point], run.why(frame, point)
            assert_says(words, [*map(in_percent, beliefs[falling(beliefs)]), *evidence(run, frame, model, point)])
            assert f"{beliefs.max():.1%} for {NAMES[beliefs.argmax()]}" in words
