"""Co-training's views as a parameter that can be typed."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from ssl_core.arrays import Ints
from ssl_core.params import AUTO, Choice, is_auto
from ssl_core.text import InputError, Text


@dataclass(frozen=True, kw_only=True)
class FeatureGroups(Choice):
    """Two groups of features. Typed, they are such as "1-3+7/4-6"; the algorithm checks any other form."""

    def allowed(self) -> Text:
        return Text("two groups of features, such as 1-3+7/4-6")

    def accepts(self, value: Any) -> bool:
        return not isinstance(value, str) or value == AUTO or self.ranges(value) is not None

    def parse(self, word: str) -> Any:
        return AUTO if word.lower() in ("", "none", AUTO) else word

    @staticmethod
    def typed(views: Sequence[Ints]) -> str:
        """The word for two groups of rising columns."""

        def group(view: Ints) -> str:
            runs = np.split(view + 1, np.flatnonzero(np.diff(view) > 1) + 1)
            return "+".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)

        return "/".join(map(group, views))

    @staticmethod
    def ranges(word: str) -> list[list[range]] | None:
        """Each group's columns, from 0. None if `word` does not name two groups."""
        groups = [re.split("[+,]", group) for group in word.replace(" ", "").split("/")]
        if len(groups) != 2 or not all(re.fullmatch(r"\d{1,9}(-\d{1,9})?", part) for part in groups[0] + groups[1]):
            return None
        found = [[range(int(part.split("-")[0]) - 1, int(part.split("-")[-1])) for part in group] for group in groups]
        return found if all(part and part.start >= 0 for part in found[0] + found[1]) else None


def columns_of(views: Any, n_features: int) -> list[Ints] | None:
    """Each learner's columns, from 0, if `views` gives them."""
    if is_auto(views):
        return None
    if isinstance(views, str) and (groups := FeatureGroups.ranges(views)):
        if max(part.stop for group in groups for part in group) > n_features:
            raise InputError("views names a feature that the data lacks: they go from 1 to {n}.", n=n_features)
        return [np.unique(np.concatenate(group)) for group in groups]
    if not _are_views(views, n_features):
        raise InputError("views must be two lists of column numbers from 0 to {last}.", last=n_features - 1)
    return [np.array(view) for view in views]


def _are_views(views: Any, n_features: int) -> bool:
    if not isinstance(views, list | tuple | np.ndarray) or len(views) != 2:
        return False
    return all(
        view.ndim == 1 and view.dtype.kind in "iu" and len(view) > 0 and 0 <= view.min() <= view.max() < n_features
        for view in map(np.asarray, views)
    )
