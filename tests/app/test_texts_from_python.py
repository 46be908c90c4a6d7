"""Texts through `sslviz.load` and `sslviz.animate`."""

import numpy as np
import pytest
import sslviz
from scipy.sparse import issparse
from shiboken6 import isValid
from sslviz.drawing.type import document, fitted

from ssl_core import NaiveBayesEM
from ssl_core.text import InputError
from tests.made_up_texts import made_up

CELLS, TRUTH = made_up(40)
CELLS[4] += " <script>alert(1)</script>"
Y = [*TRUTH[:4], *[None] * 36]


def test_loaded_counts_and_the_texts_alone_give_the_same_run(tmp_path):
    (path := tmp_path / "mail.tsv").write_text("".join(map("{}\t{}\n".format, TRUTH, CELLS)))
    X, y, truth = sslviz.load(path, labeled=2)
    assert issparse(X) and (y >= 0).sum() == 4 and truth.tolist() == [1, 0] * 20
    counted, plain = (sslviz.animate("naive-bayes", given, y, texts=CELLS, inside="words") for given in (X, None))
    assert np.array_equal(counted.logs[0][-1].labels, plain.logs[0][-1].labels)
    assert np.array_equal(plain.logs[0][-1].labels, NaiveBayesEM(model="multinomial").fit(X, y).transduction_)


def test_a_text_is_no_markup_in_a_page(tmp_path):
    film = sslviz.animate("naive-bayes", None, Y, texts=CELLS, why=5, steps="1:2")
    assert "<script>alert" not in film.save(tmp_path / "a.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("texts", ["one text", CELLS[:5], [None, *CELLS[1:]]])
def test_each_point_needs_a_string(texts):
    with pytest.raises(InputError, match="string"):
        sslviz.animate("harmonic", np.eye(40, 3), Y, texts=texts)


def test_words_that_were_cut_short_outlive_the_whole_ones(qapp):
    cut = fitted("many words " * 20, 16, 60, 20)
    document.cache_clear()
    assert isValid(cut) and cut.toPlainText().endswith("…")
