"""Right programs that share no code with those of `versions.py`, and go other ways to the book's results."""

TSVM_BY_QUADRATIC_PROGRAM = """
from scipy.optimize import minimize

def solve(X, t, cost):
    Z = t[:, None] * np.column_stack([X, np.ones(len(X))])
    A = np.hstack([Z, np.eye(len(X))])
    margins = {"type": "ineq", "fun": lambda v: A @ v - 1, "jac": lambda v: A}
    v = minimize(
        lambda v: (v[:2] @ v[:2] / 2 + cost @ v[3:], np.r_[v[:2], 0, cost]),
        np.r_[0, 0, 0, np.ones(len(X))],
        jac=True,
        bounds=[(None, None)] * 3 + [(0, None)] * len(X),
        constraints=margins,
        options={"ftol": 1e-10, "maxiter": 300},
    ).x
    return v[:2], v[2], v[3:]

def mine(X, y):
    C_l, C_u = 2.0, 0.05
    free, t = y < 0, 2.0 * y - 1
    w, b, _ = solve(X[~free], t[~free], np.full((~free).sum(), C_l))
    t[free] = np.where(X[free] @ w + b > 0, 1, -1)
    while C_u < C_l:
        xi = solve(X, t, np.where(free, C_u, C_l))[2] * free
        i, j = (xi * (t > 0)).argmax(), (xi * (t < 0)).argmax()
        if t[i] > t[j] and min(xi[i], xi[j]) > 1e-6 and xi[i] + xi[j] > 2 + 1e-6:
            t[[i, j]] *= -1
        else:
            C_u = min(2 * C_u, C_l)
    return (t > 0).astype(int)
"""

TSVM_AS_A_CLASS = """
class Transductive:
    def fit(self, X, y):
        Cl, Cu = 1.5, 0.1
        given, rest = X[y >= 0], X[y < 0]
        guess = SVC(kernel="linear", C=Cl).fit(given, y[y >= 0]).predict(rest)
        while Cu < Cl:
            weights = [Cl] * len(given) + [Cu] * len(rest)
            self.svm = SVC(kernel="linear").fit(np.vstack([given, rest]), np.r_[y[y >= 0], guess], weights)
            xi = 1 - np.where(guess == 1, 1, -1) * self.svm.decision_function(rest)
            pairs = np.argwhere(np.outer((guess == 1) & (xi > 0), (guess == 0) & (xi > 0)) & (xi[:, None] + xi > 2))
            if len(pairs):
                guess[pairs[np.random.randint(len(pairs))]] = 0, 1
            else:
                Cu = min(2 * Cu, Cl)
        return self

    def predict(self, X):
        return self.svm.predict(X)
"""

PROPAGATION_BY_INVERSE = """
from sklearn.metrics.pairwise import rbf_kernel

def mine(X, y, gamma=2.0):
    W = rbf_kernel(X, gamma=gamma) * (1 - np.eye(len(X)))
    root = np.diag(W.sum(axis=0) ** -0.5)
    F = np.linalg.inv(np.eye(len(X)) - 0.7 * root @ W @ root) @ np.eye(y.max() + 2)[y, :-1]
    return F.argmax(axis=1)
"""

PROPAGATION_ON_A_SPARSE_GRAPH = """
from scipy.sparse import csgraph, identity
from scipy.sparse.linalg import spsolve
from sklearn.neighbors import kneighbors_graph

def mine(X, y, k=4, sigma=1.5, alpha=0.8):
    W = kneighbors_graph(X, k, mode="distance")
    W.data = np.exp(-W.data**2 / 2 / sigma**2)
    system = (1 - alpha) * identity(len(X)) + alpha * csgraph.laplacian((W + W.T) / 2, normed=True)
    scores = spsolve(system.tocsc(), np.transpose([1.0 * (y == c) for c in range(y.max() + 1)]))
    return np.where(y >= 0, y, scores.argmax(axis=1))
"""

SELF_TRAINING_FROM_A_POOL = """
def mine(X, y, tau=0.6):
    train, targets, pool = list(X[y >= 0]), list(y[y >= 0]), list(np.flatnonzero(y < 0))
    while pool:
        p = LogisticRegression().fit(train, targets).predict_proba(X[pool])
        taken = [(i, row.argmax()) for i, row in zip(pool, p) if row.max() > tau]
        if not taken:
            break
        for i, label in taken:
            train.append(X[i]), targets.append(label), pool.remove(i)
            y[i] = label
    return y
"""

SELF_TRAINING_ONE_BY_ONE = """
class Kernel:
    def fit(self, X, y):
        self.X, self.votes = X, np.eye(y.max() + 1)[y]
        return self

    def predict_proba(self, X):
        near = 1 / (0.1 + ((X[:, None] - self.X) ** 2).sum(axis=2)) @ self.votes
        return near / near.sum(axis=1, keepdims=True)

    def predict(self, X):
        return self.predict_proba(X).argmax(axis=1)

def mine(X, y):
    while (y < 0).any():
        p = Kernel().fit(X[y >= 0], y[y >= 0]).predict_proba(X) * (y < 0)[:, None]
        i, c = np.unravel_index(p.argmax(), p.shape)
        y[i] = c
    return y
"""

SEEDED_WITH_LISTS = """
import math

def mine(X, y, max_iter=50):
    seeds = [[i for i in range(len(X)) if y[i] == c] for c in sorted(set(y) - {-1})]
    clusters = seeds
    for _ in range(max_iter):
        centers = [[sum(X[i][a] for i in cluster) / len(cluster) for a in (0, 1)] for cluster in clusters]
        old, clusters = clusters, [list(each) for each in seeds]
        for i in range(len(X)):
            if y[i] == -1:
                clusters[min(range(len(seeds)), key=lambda c: math.dist(X[i], centers[c]))].append(i)
        if clusters == old:
            break
    return [next(c for c, cluster in enumerate(clusters) if i in cluster) for i in range(len(X))]
"""

SEEDED_WITH_MATRICES = """
def mine(X, y):
    seeds = np.eye(y.max() + 2)[y, :-1]
    member, cost = seeds, np.inf
    while True:
        mu = np.linalg.lstsq(member, X, rcond=None)[0]
        closest = (2 * X @ mu.T - (mu**2).sum(axis=1)).argmax(axis=1)
        member = seeds + np.eye(len(mu))[closest] * (y < 0)[:, None]
        cost, before = ((X - member @ mu) ** 2).sum(), cost
        if before - cost < 1e-12:
            return member.argmax(axis=1)
"""

CONSTRAINED_WITH_SETS = """
import random

def mine(X, must_link, cannot_link, n_clusters=2):
    friends, foes = ([{int(a + b - i) for a, b in links if i in (a, b)} for i in range(len(X))]
                     for links in (must_link, cannot_link))
    centers, seen = random.sample(list(X), n_clusters), []
    while True:
        clusters = [set() for _ in centers]
        for i, x in enumerate(X):
            placed = friends[i] & set(range(i))
            allowed = [r for r, cluster in enumerate(clusters) if placed <= cluster and not foes[i] & cluster]
            clusters[min(allowed, key=lambda r: np.linalg.norm(x - centers[r]))].add(i)
        if clusters in seen:
            return [[i in cluster for cluster in clusters].index(True) for i in range(len(X))]
        seen.append(clusters)
        centers = [X[list(cluster)].mean(axis=0) if cluster else old for cluster, old in zip(clusters, centers)]
"""

CONSTRAINED_WITH_CHAINS_AND_RESTARTS = """
def attempt(X, group, apart, means):
    for _ in range(60):
        labels, home = [], {}
        for i, d in enumerate(np.linalg.norm(X[:, None] - means, axis=2)):
            d[[r for other, r in home.items() if {other, group[i]} in apart]] = np.inf
            if np.isinf(d).all():
                return None
            labels.append(home.setdefault(group[i], d.argmin()))
        if len(set(labels)) < len(means):
            return None
        means, old = np.array([X[np.equal(labels, r)].mean(axis=0) for r in range(len(means))]), means
        if np.allclose(means, old):
            break
    return labels

def mine(X, must_link, cannot_link, k=3):
    group = np.arange(len(X))
    for a, b in must_link:
        group[group == group[a]] = group[b]
    apart = [{group[a], group[b]} for a, b in cannot_link]
    for _ in range(20):
        if labels := attempt(X, group, apart, np.random.permutation(X)[:k]):
            return labels
    raise ValueError("The links cannot be kept.")
"""

EM_AS_A_CLASS = """
from scipy.stats import multivariate_normal

class Mixture:
    def joint(self, X):
        return np.transpose([a * multivariate_normal.pdf(X, m, S) for a, m, S in self.parts])

    def fit(self, X, y):
        classes, rest = range(y.max() + 1), X[y < 0]
        self.parts = [(1 / len(classes), X[y == c].mean(axis=0), np.eye(2)) for c in classes]
        for _ in range(25):
            shares = self.joint(rest)
            shares, self.parts = shares / shares.sum(axis=1)[:, None], []
            for c in classes:
                points, w = np.vstack([rest, X[y == c]]), np.r_[shares[:, c], np.ones((y == c).sum())]
                spread = np.cov(points.T, aweights=w, bias=True) + 0.01 * np.eye(2)
                self.parts.append((w.sum() / len(X), np.average(points, axis=0, weights=w), spread))
        return self

    def predict(self, X):
        return self.joint(X).argmax(axis=1)
"""

EM_FROM_RANDOM_SHARES = """
from scipy.special import logsumexp

def mine(X, y):
    k = y.max() + 1
    barred = np.where((y[:, None] >= 0) & (y[:, None] != np.arange(k)), -np.inf, 0)
    scores, likelihood = np.log(np.random.dirichlet(np.ones(k), len(X))) + barred, -np.inf
    while True:
        r = np.exp(scores - logsumexp(scores, axis=1, keepdims=True))
        for c, n in enumerate(r.sum(axis=0)):
            mean = r[:, c] @ X / n
            L = np.linalg.cholesky(X.T * r[:, c] @ X / n - np.outer(mean, mean) + 1e-3 * np.eye(2))
            white = np.linalg.solve(L, (X - mean).T)
            scores[:, c] = np.log(n / len(X) / L[0, 0] / L[1, 1]) - (white**2).sum(axis=0) / 2 + barred[:, c]
        likelihood, before = logsumexp(scores, axis=1).sum(), likelihood
        if abs(likelihood - before) < 1e-3:
            return scores.argmax(axis=1)
"""

PROGRAMS = {
    "tsvm": {"a quadratic program": TSVM_BY_QUADRATIC_PROGRAM, "a class that predicts": TSVM_AS_A_CLASS},
    "label-propagation": {"an inverse": PROPAGATION_BY_INVERSE, "a sparse graph": PROPAGATION_ON_A_SPARSE_GRAPH},
    "self-training": {"a pool": SELF_TRAINING_FROM_A_POOL, "its own learner": SELF_TRAINING_ONE_BY_ONE},
    "seeded-kmeans": {"lists": SEEDED_WITH_LISTS, "matrices": SEEDED_WITH_MATRICES},
    "constrained-kmeans": {"sets": CONSTRAINED_WITH_SETS, "restarts": CONSTRAINED_WITH_CHAINS_AND_RESTARTS},
    "gaussian-mixture": {"a class": EM_AS_A_CLASS, "random shares": EM_FROM_RANDOM_SHARES},
}
