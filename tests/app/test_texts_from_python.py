"""Texts through `sslviz.load` and `sslviz.animate`."""

from io import StringIO

import numpy as np
import pytest
import sslviz
from pptx import Presentation
from scipy.sparse import issparse
from shiboken6 import isValid
from sslviz.cli.main import main
from sslviz.drawing.type import document, fitted
from tqdm import tqdm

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


def test_an_export_shows_the_progress_of_its_layout(qapp, tmp_path, monkeypatch, capsys):
    bars = {}

    def progress_bar(name, **options):
        return bars.setdefault(name, tqdm(file=StringIO(), **options))

    monkeypatch.setattr(tqdm, "monitor_interval", 0)
    monkeypatch.setattr("sslviz.cli.export.progress_bar", progress_bar)
    rows = (f"{'AB'[n % 2]}\tthe word{n % 2} and thing{n % 5} of line{n}\n" for n in range(20))
    (path := tmp_path / "texts.txt").write_text("".join(rows))
    assert main(["export", str(path), "--labeled", "2", "-o", str(tmp_path / "a.png")]) == 0
    assert bars["t-SNE"].n >= 300 and not capsys.readouterr().out


def test_a_title_from_python_is_plain_words_and_has_no_formula_to_fail(qapp, tmp_path):
    movie = sslviz.animate("seeded-kmeans", [[0, 0], [1, 1], [3, 3]], [0, -1, 1], title=r"Costs $\oops$")
    assert r"Costs $\oops$" in Presentation(movie.save(tmp_path / "a.pptx")).slides[0].shapes.title.text
