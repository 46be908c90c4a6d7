"""Every equation on the course's slides is worked out in numbers, beside the very LaTeX that the class sees.

`shows` ties a test to its equations. If a slide's equation changes, or a new one has no test, the last test fails.
"""

import re
from itertools import product
from types import SimpleNamespace

import numpy as np
import pytest
from numpy.linalg import inv, norm
from numpy.testing import assert_allclose
from scipy.optimize import approx_fprime, minimize
from scipy.special import softmax
from scipy.stats import multivariate_normal

from ssl_core import GaussianMixtureEM, HarmonicFunction, LabelPropagation, MixtureOfExperts
from ssl_core.scenes.slides import blocks
from tests.core.lessons.test_course import page
from tests.core.lessons.test_lessons import COURSE, decision, frames, lesson

CHECKED = set()


def unspaced(latex):
    return re.sub(r"\\[,;]|\s", "", latex)


def shows(*equations):
    """Each is its LaTeX, after its number if it has one."""
    CHECKED.update(map(unspaced, equations))
    return lambda test: test


def gradient(function, at):
    return approx_fprime(at.ravel(), lambda flat: function(flat.reshape(at.shape)), 1e-7).reshape(at.shape)


@shows(r"l \ll u, \qquad m = l + u")
def test_the_field_has_few_labels():
    unlabeled = page("A field of melons").unlabeled
    assert 0 < (~unlabeled).sum() < unlabeled.sum() / 5


def joint(X, alpha, mu, Sigma):
    return np.column_stack([a * multivariate_normal(m, S).pdf(X) for a, m, S in zip(alpha, mu, Sigma, strict=True)])


def log_likelihood(X, y, *model):
    terms = joint(X, *model)
    return np.log(terms[y >= 0, y[y >= 0]]).sum() + np.log(terms[y < 0].sum(axis=1)).sum()


def shares(X, y, *model):
    terms = joint(X, *model)
    return np.where(y[:, None] >= 0, np.eye(2)[y], terms / terms.sum(axis=1, keepdims=True))


@pytest.fixture(scope="module")
def em():
    """The program's first two rounds on the course's bands, with enough labels to need no prior."""
    scene = page("EM: share the points").scene.with_labels_kept(6)
    X, y = scene.points, scene.labels
    with pytest.warns(UserWarning, match="still rising"):
        fits = [GaussianMixtureEM(prior=0, covariance="full", max_iter=rounds).fit(X, y) for rounds in (1, 2)]
    first, second = ((fit.weights_, fit.means_, fit.covariances_) for fit in fits)
    return SimpleNamespace(X=X, y=y, fit=fits[0], first=first, second=second)


@shows(
    r"13.1 p(x) = \sum_{i=1}^N \alpha_i \, p(x \mid \mu_i, \Sigma_i)",
    r"13.2 f(x) = \mathrm{arg\,max}_j \sum_{i=1}^N p(y = j \mid \Theta = i, x) \cdot p(\Theta = i \mid x)",
    r"13.3 p(\Theta = i \mid x) = \alpha_i \, p(x \mid \mu_i, \Sigma_i) \,/\, p(x)",
)
def test_the_mixture_is_a_density_and_its_posterior_predicts(em):
    grid = np.array(list(product(np.arange(-12, 12, 0.2), repeat=2)))
    assert joint(grid, *em.first).sum() * 0.2**2 == pytest.approx(1, abs=1e-4)
    posterior = joint(em.X, *em.first) / joint(em.X, *em.first).sum(axis=1, keepdims=True)
    assert_allclose(posterior, em.fit.predict_proba(em.X), atol=1e-9)
    assert np.array_equal((posterior @ np.eye(2)).argmax(axis=1), em.fit.predict(em.X))


@shows(r"13.22 p(x \mid \theta) = \sum_i \alpha_i \, p(x \mid \theta_i)")
def test_experts_predict_by_the_same_rule_with_more_components():
    stripes = page("Another model")
    fit = MixtureOfExperts(**stripes.scene.setups[0].params).fit(stripes.X, stripes.scene.labels)
    terms = joint(stripes.X, fit.weights_, fit.means_, fit.covariances_)
    posterior = terms / terms.sum(axis=1, keepdims=True)
    assert_allclose(posterior @ fit.class_shares_, fit.predict_proba(stripes.X), atol=1e-9)


@shows(
    r"13.4 LL = \sum_{D_l} \ln \left( \alpha_{y_j} \, p(x_j \mid \mu_{y_j}, \Sigma_{y_j}) \right)"
    r" + \sum_{D_u} \ln \sum_{i=1}^N \alpha_i \, p(x_j \mid \mu_i, \Sigma_i)",
    r"13.5 \gamma_{ji} = \frac{\alpha_i \, p(x_j \mid \mu_i, \Sigma_i)}"
    r"{\sum_{k=1}^N \alpha_k \, p(x_j \mid \mu_k, \Sigma_k)}",
    r"\frac{\partial LL}{\partial \mu_i} = \Sigma_i^{-1} \sum_{j=1}^m \gamma_{ji} \, (x_j - \mu_i) = 0",
)
def test_the_shares_come_out_of_the_likelihoods_derivative(em):
    alpha, mu, Sigma = em.first
    assert log_likelihood(em.X, em.y, *em.first) == pytest.approx(em.fit.log_likelihoods_[-1])
    gamma = shares(em.X, em.y, *em.first)
    stated = [inv(Sigma[i]) @ (gamma[:, i] @ (em.X - mu[i])) for i in range(2)]
    assert_allclose(stated, gradient(lambda mu: log_likelihood(em.X, em.y, alpha, mu, Sigma), mu), atol=1e-3)
    assert np.abs(stated).max() > 0.1, "the derivative is not just zero on both sides"


@shows(
    r"13.6 \mu_i = \frac{1}{m_i} \sum_{j=1}^m \gamma_{ji} \, x_j, \qquad m_i = \sum_{j=1}^m \gamma_{ji}",
    r"13.7 \Sigma_i = \frac{1}{m_i} \sum_{j=1}^m \gamma_{ji} \, (x_j - \mu_i)(x_j - \mu_i)^\top",
    r"13.8 \alpha_i = m_i \,/\, m",
)
def test_the_m_step_is_the_programs_next_round(em):
    gamma, (alpha, mu, Sigma) = shares(em.X, em.y, *em.first), em.second
    for i, m_i in enumerate(gamma.sum(axis=0)):
        assert_allclose(mu[i], gamma[:, i] @ em.X / m_i)
        assert_allclose(Sigma[i], (gamma[:, i] * (em.X - mu[i]).T) @ (em.X - mu[i]) / m_i, atol=1e-6)
        assert alpha[i] == pytest.approx(m_i / len(em.X))


def slack(y, f):
    return np.maximum(0, 1 - y * f)


def tsvm_objective(X, y, costs, w, b):
    return w @ w / 2 + costs @ slack(y, X @ w + b)


def line(frame):
    b, *ends = decision(frame, np.array([[0.0, 0], [1, 0], [0, 1]]))
    return np.array(ends) - b, b


@shows(
    r"13.9 \min_{w, b, \hat{y}} \; \frac{1}{2} \|w\|^2 + C_l \sum_{i=1}^l \xi_i + C_u \sum_{i=l+1}^m \xi_i",
    r"\xi_i = \max(0, \; 1 - \hat{y}_i f(x_i)), \qquad f(x) = w^\top x + b",
)
def test_each_solve_of_tsvm_minimizes_the_objective():
    swaps, random = page("swap by swap"), np.random.default_rng(0)
    for frame in frames(swaps.log, "solve"):
        (w, b), y = line(frame), 2 * frame.labels - 1
        costs = np.where(swaps.unlabeled, frame.say["cu"], 1)
        reached = tsvm_objective(swaps.X, y, costs, w, b)
        assert reached == pytest.approx(float(frame.metrics["objective"]), rel=0.01)
        nearby = [tsvm_objective(swaps.X, y, costs, w + d[:2], b + d[2]) for d in random.normal(0, 0.05, (200, 3))]
        assert reached < min(nearby) + 1e-4


@shows(r"\min_{\hat{y}_i = \pm 1} \xi_i = \max(0, \; 1 - |f(x_i)|)")
def test_the_best_pseudo_label_leaves_the_hat_loss():
    f = np.linspace(-3, 3, 61)
    assert_allclose(np.minimum(slack(1, f), slack(-1, f)), np.maximum(0, 1 - np.abs(f)))


@shows(r"2^{100} > 10^{30}")
def test_all_labelings_outlast_the_universe():
    assert 2**100 > 10**30 > 100 * 1e9 * 13.8e9 * 365.25 * 86400


@shows(
    r"\xi_i' = \max(0, \; 1 + \hat{y}_i f(x_i)) = \max(0, \; 2 - \xi_i)",
    r"\xi_i + \xi_j > 2 \quad \Rightarrow \quad \xi_i' + \xi_j' < \xi_i + \xi_j",
)
def test_a_swap_pays_when_the_slacks_sum_to_over_two():
    y = np.array([1, -1])
    f = np.random.default_rng(0).uniform(-4, 1, (2000, 2)) * y
    before, after = slack(y, f), np.maximum(0, 1 + y * f)
    assert (before > 0).all()
    assert_allclose(after, slack(-y, f))
    assert_allclose(after, np.maximum(0, 2 - before))
    assert np.array_equal(after.sum(axis=1) < before.sum(axis=1), before.sum(axis=1) > 2)


@shows(r"13.10 C_u^+ = \frac{u_-}{u_+} \, C_u^-")
def test_balanced_costs_weigh_both_classes_alike():
    unequal = page("Unequal classes")
    frame = frames(unequal.log, "solve balanced")[0]
    u_minus, u_plus = np.bincount(frame.labels[unequal.unlabeled])
    minus = unequal.scene.setups[0].params["c_unlabeled"]
    plus = u_minus / u_plus * minus
    costs = np.where(unequal.unlabeled, np.where(frame.labels == 1, plus, minus), 1)
    reached = tsvm_objective(unequal.X, 2 * frame.labels - 1, costs, *line(frame))
    assert u_minus > 1.5 * u_plus and reached == pytest.approx(float(frame.metrics["objective"]), rel=0.01)


def graph_of(title):
    """The full graph of a page's points, with the labeled ones first."""
    scene, sigma = page(title).scene, 1.5
    order = np.argsort(scene.labels < 0, kind="stable")
    X, y = scene.points[order], scene.labels[order]
    W = np.exp(-(norm(X[:, None] - X, axis=2) ** 2) / (2 * sigma**2))
    np.fill_diagonal(W, 0)
    return X, y, W, np.diag(W.sum(axis=1)), {"graph": "full", "sigma": sigma}


def energy(W, f):
    return sum(W[i, j] * (f[i] - f[j]) ** 2 for i, j in np.ndindex(W.shape)) / 2


def in_blocks(M):
    return M[:2, :2], M[:2, 2:], M[2:, :2], M[2:, 2:]


@shows(
    r"E(f) = \frac{1}{2} \sum_{i=1}^m \sum_{j=1}^m W_{ij} \, (f_i - f_j)^2",
    r"E(f) = \sum_{i=1}^m d_i \, f_i^2 - \sum_{i=1}^m \sum_{j=1}^m W_{ij} \, f_i \, f_j",
    r"13.12 E(f) = f^\top (D - W) \, f",
    r"13.13 E(f) = \begin{pmatrix} f_l^\top & f_u^\top \end{pmatrix}"
    r" \begin{pmatrix} D_{ll} - W_{ll} & -W_{lu} \\ -W_{ul} & D_{uu} - W_{uu} \end{pmatrix}"
    r" \begin{pmatrix} f_l \\ f_u \end{pmatrix}",
    r"13.14 E(f) = f_l^\top (D_{ll} - W_{ll}) f_l - 2 f_u^\top W_{ul} f_l + f_u^\top (D_{uu} - W_{uu}) f_u",
    r"2 (D_{uu} - W_{uu}) f_u - 2 W_{ul} f_l = 0",
)
def test_every_form_of_the_energy_has_one_value():
    _, _, W, D, _ = graph_of("A graph is a matrix")
    (W_ll, W_lu, W_ul, W_uu), (D_ll, _, _, D_uu) = in_blocks(W), in_blocks(D)
    f = np.random.default_rng(0).normal(size=len(W))
    f_l, f_u = f[:2], f[2:]
    forms = [
        np.diag(D) @ f**2 - (W * np.outer(f, f)).sum(),
        f @ (D - W) @ f,
        f @ np.block([[D_ll - W_ll, -W_lu], [-W_ul, D_uu - W_uu]]) @ f,
        f_l @ (D_ll - W_ll) @ f_l - 2 * f_u @ W_ul @ f_l + f_u @ (D_uu - W_uu) @ f_u,
    ]
    assert_allclose(forms, energy(W, f))
    assert_allclose(2 * (D_uu - W_uu) @ f_u - 2 * W_ul @ f_l, gradient(lambda f: energy(W, f), f)[2:], atol=1e-5)


@shows(
    r"13.11 W_{ij} = \exp \frac{-\|x_i - x_j\|^2}{2 \sigma^2}",
    r"13.15 f_u = (D_{uu} - W_{uu})^{-1} W_{ul} f_l",
    r"13.16 P = D^{-1} W, \qquad P_{uu} = D_{uu}^{-1} W_{uu}, \qquad P_{ul} = D_{uu}^{-1} W_{ul}",
    r"13.17 f_u = (I - P_{uu})^{-1} P_{ul} f_l",
    r"f_u = P_{uu} f_u + P_{ul} f_l",
)
def test_the_harmonic_solution_has_the_least_energy_and_is_the_programs():
    X, y, W, D, settings = graph_of("A graph is a matrix")
    (_, _, W_ul, W_uu), D_uu, (_, _, P_ul, P_uu) = in_blocks(W), in_blocks(D)[3], in_blocks(inv(D) @ W)
    f_l = 2.0 * y[:2] - 1
    f_u = inv(D_uu - W_uu) @ W_ul @ f_l
    assert_allclose(f_u, minimize(lambda f_u: energy(W, [*f_l, *f_u]), np.zeros(6)).x, atol=1e-4)
    assert_allclose(np.hstack([P_uu, P_ul]), np.hstack([inv(D_uu) @ W_uu, inv(D_uu) @ W_ul]))
    assert_allclose(f_u, inv(np.eye(6) - P_uu) @ P_ul @ f_l)
    assert_allclose(f_u, P_uu @ f_u + P_ul @ f_l)
    assert_allclose(f_u, HarmonicFunction(**settings).fit(X, y).label_distributions_[2:] @ [-1, 1], atol=1e-4)


@shows(
    r"13.18 F(0) = Y, \qquad Y_{ij} = \mathbb{I}(i \le l, \; y_i = j)",
    r"13.19 F(t+1) = \alpha S F(t) + (1 - \alpha) Y, \qquad S = D^{-1/2} W D^{-1/2}",
    r"13.20 F^* = (1 - \alpha)(I - \alpha S)^{-1} Y",
    r"13.21 \min_F \; \frac{1}{2} \sum_{i,j=1}^m W_{ij} \left\| \frac{F_i}{\sqrt{d_i}} - \frac{F_j}{\sqrt{d_j}}"
    r" \right\|^2 + \mu \sum_{i=1}^m \|F_i - Y_i\|^2",
    r"(I - S) F + \mu (F - Y) = 0",
    r"\mu = (1 - \alpha) \,/\, \alpha",
)
def test_the_iteration_its_limit_and_the_regularized_fit_agree():
    X, y, W, D, settings = graph_of("number by number")
    alpha, identity, root = 0.8, np.eye(len(W)), inv(np.sqrt(D))
    mu, S, Y = (1 - alpha) / alpha, root @ W @ root, (y[:, None] == np.arange(3)) * 1.0
    F, limit = Y, (1 - alpha) * inv(identity - alpha * S) @ Y
    for _ in range(200):
        F = alpha * S @ F + (1 - alpha) * Y
    assert_allclose(F, limit)
    fit = LabelPropagation(alpha=alpha, **settings).fit(X, y)
    assert_allclose(softmax(np.log(limit), axis=1), fit.label_distributions_, atol=1e-4)

    def objective(F, rows=None):
        return energy(W, root @ F).sum() + mu * ((F - Y)[:rows] ** 2).sum()

    anywhere = np.random.default_rng(0).normal(size=Y.shape)
    assert_allclose(gradient(objective, anywhere) / 2, (identity - S) @ anywhere + mu * (anywhere - Y), atol=1e-5)
    assert_allclose(gradient(objective, limit), 0, atol=1e-5)
    assert np.abs(gradient(lambda F: objective(F, 3), limit)).max() > 0.01, "the labeled rows alone are not enough"


def test_the_slides_show_these_equations_and_no_others():
    course = lesson(COURSE)
    for language in ("en", "zh"):
        lines = [block for scene in course.scenes for block in blocks(course.in_language(scene.slide, language))]
        assert {unspaced(block.label + block.source) for block in lines if block.kind == "formula"} == CHECKED
        assert {block.label for block in lines if block.label and block.kind == "formula"} == {
            f"13.{number}" for number in range(1, 23)
        }
