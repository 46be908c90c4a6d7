import numpy as np
import pytest
from threadpoolctl import threadpool_info, threadpool_limits

from ssl_core import SeededKMeans
from ssl_core.fitting.threads import CLASSROOM_POINTS


def blas_threads():
    return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "blas"}


def started(n_points):
    steps = SeededKMeans().iter_fit(np.random.default_rng(0).normal(size=(n_points, 2)), [0, 1] + [-1] * (n_points - 2))
    next(steps)
    return steps


@pytest.fixture(autouse=True)
def two_threads():
    with threadpool_limits(2):
        yield


def test_small_fits_have_one_thread_and_the_last_to_end_gives_the_others_back():
    first, second = started(30), started(30)
    list(first)
    assert blas_threads() == {1}
    second.close()
    assert blas_threads() == {2}


def test_a_large_fit_keeps_the_threads():
    steps = started(CLASSROOM_POINTS + 1)
    assert blas_threads() == {2} and list(steps)
