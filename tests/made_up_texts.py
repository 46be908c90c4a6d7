"""Texts of two classes. Each word is one of the class's own, or one that both share."""

import numpy as np


def made_up(n, seed=0, own_words=25, length=7):
    random, truth = np.random.default_rng(seed), ["farm", "advert"] * (n // 2)
    stems = np.where(random.random((n, length)) < 0.6, np.tile([["vine"], ["prize"]], (n // 2, 1)), "the")
    numbers = random.integers(own_words, size=(n, length))
    return [" ".join(map("{}{}".format, *row)) for row in zip(stems, numbers, strict=True)], truth
