"""Gives a scene to the user's code in the form that it takes, and turns its answers back."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from ssl_core.arrays import Floats, Ints
from ssl_core.own import mistakes
from ssl_core.own.roles import Roles
from ssl_core.own.tensors import untensored
from ssl_core.scenes.edges import as_edges
from ssl_core.text import InputError


class _Rows(np.ndarray):
    def __contains__(self, pair: object) -> bool:
        """With a plain array, `(i, j) in must_link` holds as soon as one of the two numbers matches."""
        rows = np.asarray(self)
        return bool((rows == pair).all(axis=1).any()) if rows.ndim == 2 and np.ndim(pair) == 1 else pair in rows  # type: ignore[arg-type]


class Exchange:
    def __init__(self, roles: Roles, X: Floats, codes: Ints, n_classes: int) -> None:
        if roles.takes_signs and n_classes != 2:
            raise InputError(
                "It was read as taking labels of −1 and +1, but there are {n} classes. "
                "If it takes class numbers, say so in a comment: # classes from 0",
                n=n_classes,
            )
        self._roles, self._X, self._codes, self._n_classes = roles, X, codes, n_classes
        self._labeled, self._unlabeled = np.flatnonzero(codes >= 0), np.flatnonzero(codes < 0)
        self.order = np.argsort(codes < 0, kind="stable") if roles.labeled_first else np.arange(len(X))
        """The scene's row for each of the code's."""

    def arguments(self, k: int, links: Mapping[str, Any], edges: Any) -> dict[str, Any]:
        """By the user's names. They are copies, so the code may write into them."""
        X, place = self._X, np.argsort(self.order)
        y = np.array([-1, 1, 0])[self._codes] if self._roles.takes_signs else self._codes
        values: dict[str, Any] = {
            "X": X[self.order],
            "y": y[self.order],
            "X_l": X[self._labeled],
            "y_l": y[self._labeled],
            "X_u": X[self._unlabeled],
            "rows": place[self._labeled],
            "l": len(self._labeled),
            "k": k,
        }
        if form := self._roles.form:
            X_l, y_l = X[self._labeled], y[self._labeled]
            seeds = [place[self._codes == c].tolist() for c in range(self._n_classes)]
            points = [X[self._codes == c].view(_Rows) for c in range(self._n_classes)]
            values["D_l"] = values["S"] = {
                "pairs": list(zip(X_l, y_l.tolist(), strict=True)),
                "both": (X_l, y_l),
                "table": np.column_stack([X_l, y_l]),
                "list": seeds,
                "dict": dict(enumerate(seeds)),
                "list of points": points,
                "dict of points": dict(enumerate(points)),
            }[form]
        for role in self._roles.links:
            values[role] = place[np.array(links[role], dtype=int).reshape(-1, 2)].view(_Rows)
        if edges is not None:
            given = as_edges(edges, len(X))
            values |= {"edges": place[given.pairs].view(_Rows), "weights": given.weights.copy()}
        elif self._roles.needs_edges:
            raise InputError("The function takes edges, and this data has none. Open a graph, or add a file of edges.")
        return {name: values[role] for role, name in self._roles.names.items() if role in values}

    def _rows_of(self, labels: Any) -> Ints:
        """The points that these labels are for: all, or only the unlabeled ones."""
        is_list = isinstance(labels, list | tuple) or np.ndim(labels := untensored(labels)) > 0
        return self._unlabeled if is_list and len(labels) == len(self._unlabeled) else self.order

    def labels(self, given: Any) -> Ints:
        """Each point's class number, from labels or from the members of each cluster."""
        if (clusters := self._as_clusters(given)) is not None:
            given = clusters
        given = untensored(given)
        given = given[:, 0] if isinstance(given, np.ndarray) and given.shape[1:] == (1,) else given
        rows = self._rows_of(given)
        values = mistakes.checked_labels(given, len(rows), self._n_classes)
        labels = self._codes.copy()
        labels[rows] = self._from_signs(values, self._codes[rows])
        return labels

    def focus(self, given: Any, labels: Any) -> Ints:
        """The scene's rows. The code counts them as it counts the labels that it shows."""
        rows = self._rows_of(self._as_clusters(labels) or labels)
        return rows[mistakes.checked_focus(given, len(rows))]

    def _from_signs(self, values: Ints, known: Ints) -> Ints:
        if self._n_classes != 2 or (values >= 0).all() and not self._roles.takes_signs:
            return values
        if self._roles.takes_signs and ((values < 0).any() or values.all()):
            return np.array([-1, 1, 0])[values]  # Here 0 means no class yet.
        are_signs = values.all() and ((values[known == 0] < 0).any() or self._roles.thinks_in_signs)
        return np.maximum(values, 0) if are_signs and (values > 0).any() | self._roles.thinks_in_signs else values

    def result(self, returned: Any) -> Ints:
        """The labels in what the code has returned: alone or among other things."""
        if not isinstance(returned, tuple) or all(map(np.isscalar, returned)):
            return self.labels(returned)
        found = {labels.tobytes(): labels for labels in map(self._if_labels, returned) if labels is not None}
        found.pop(self._codes.tobytes() if len(found) > 1 else b"", None)
        if len(found) != 1:
            raise InputError("The function returned {n} things. Return only the labels.", n=len(returned))
        return found.popitem()[1]

    def _if_labels(self, thing: Any) -> Ints | None:
        try:
            return self.result(thing)
        except (ValueError, TypeError):
            return None

    def _as_clusters(self, returned: Any) -> list[int] | None:
        """Figures 13.7 and 13.9 give the clusters C1, ..., Ck."""
        groups = [returned.get(c) for c in range(len(returned))] if isinstance(returned, dict) else returned
        if not isinstance(groups, list) or not all(isinstance(g, list | set | np.ndarray) for g in groups):
            return None
        members = [(row, c) for c, group in enumerate(groups) for row in np.ravel(list(group)).tolist()]
        if sorted(row for row, _ in members) != list(range(len(self.order))):
            return None
        return [c for _, c in sorted(members)]
