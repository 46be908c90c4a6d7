"""A lesson names a source and a seed, so those must give the same points in every release. Never renew the record."""

import json
from pathlib import Path

import numpy as np
import pytest
import sklearn.datasets  # noqa: F401  It is imported while NumPy still has its generator.
from scipy import stats

from ssl_core.scenes.builtin import GENERATED, builtin
from ssl_core.scenes.chance import Chance

RECORD = json.loads((Path(__file__).parent / "saved" / "named-points.json").read_text())


def test_every_generated_source_is_on_record():
    assert {key.split()[0] for key in RECORD} >= set(GENERATED)


@pytest.mark.parametrize("key", RECORD)
def test_the_points_and_labels_are_those_on_record(key, monkeypatch):
    monkeypatch.delattr(np.random, "default_rng")
    (name, seed), (weighted_sum, labeled) = key.split(), RECORD[key]
    scene = builtin(name, seed=int(seed))
    numbers = scene.points if scene.target is None else np.column_stack([scene.points, scene.target.truth])
    assert np.sin(np.arange(numbers.size) + 1) @ numbers.ravel() == pytest.approx(weighted_sum, rel=1e-9)
    assert np.flatnonzero(scene.is_labeled).tolist() == labeled


def test_the_normal_numbers_are_normal_also_in_the_tail():
    numbers = Chance(1).normal(400_000)
    assert stats.kstest(numbers, "norm").pvalue > 0.01
    assert stats.binomtest(int((abs(numbers) > 3.7).sum()), len(numbers), 2 * stats.norm.sf(3.7)).pvalue > 0.01
