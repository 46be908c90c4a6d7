"""A table in uneven units is standardized alike by every way in."""

import json

import numpy as np
import pytest
import sslviz
from scipy import sparse
from sklearn.datasets import load_wine
from sklearn.preprocessing import scale
from sslviz.cli.main import main

from ssl_core import HarmonicFunction

WINE = load_wine(as_frame=True)

pytestmark = pytest.mark.usefixtures("qapp")


@pytest.fixture
def printed(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    WINE.frame.assign(target=WINE.target_names[WINE.target]).to_csv("wine.csv", index=False)

    def call(command):
        assert main(command.split()) == 0
        return capsys.readouterr()

    return call


def test_wine_as_a_file_runs_as_the_built_in_set(printed):
    options = "--labeled 3 -a harmonic"
    own, built_in, raw = (
        json.loads(printed(f"run {source} {options} --json").out)
        for source in ("wine.csv", "wine", "wine.csv --no-standardize")
    )
    assert own == built_in and own["standardized"] and not raw["standardized"]
    assert own["accuracy"] > raw["accuracy"] + 0.15
    said = printed(f"run wine.csv {options}")
    assert "standardized" in said.out and "since 'proline'" in said.err and "--no-standardize" in said.err
    assert "standardiz" not in "".join(printed(f"run wine.csv {options} --no-standardize"))


@pytest.mark.parametrize("line", ["algorithm: harmonic", "setups: [{algorithm: harmonic, standardize: true}]"])
def test_the_option_overrules_a_lesson(printed, tmp_path, line):
    (tmp_path / "week.md").write_text(f"```sslviz\nsource: wine.csv\nlabeled: 3\n{line}\n```\n")
    assert "The features are standardized" in printed("run week.md").err
    raw = printed("run week.md --no-standardize")
    assert raw.out == printed("run wine.csv --labeled 3 -a harmonic --no-standardize").out
    assert "standardiz" not in "".join(raw)


def test_an_experiment_scores_the_file_as_the_built_in_set(printed):
    own, built_in = json.loads(printed("evaluate wine.csv wine -a seeded-kmeans --repeats 2 --json").out)["results"]
    assert own | {"dataset": "wine"} == built_in and own["standardized"]


def test_an_export_draws_the_standardized_run(printed, tmp_path):
    pictures = []
    for switch in ("", "--standardize", "--no-standardize"):
        printed(f"export wine.csv --labeled 3 -a seeded-kmeans -o wine.png {switch}")
        pictures.append((tmp_path / "wine.png").read_bytes())
    assert pictures[0] == pictures[1] != pictures[2]


def test_a_regression_table_is_standardized_but_not_its_target(printed):
    command = "run wine.csv -a coreg --set max_iter=2 --features alcohol,hue,proline --label-column ash --labeled 20"
    usual, on, off = (
        json.loads(printed(f"{command} --json {switch}").out) for switch in ("", "--standardize", "--no-standardize")
    )
    assert usual == on and usual["values"] != off["values"]
    assert WINE.data.ash.min() <= min(usual["values"]) and max(usual["values"]) <= WINE.data.ash.max()


def test_load(printed):
    np.testing.assert_allclose(sslviz.load("wine.csv")[0], scale(WINE.data), atol=1e-12)
    np.testing.assert_array_equal(sslviz.load("wine.csv", standardize=False)[0], WINE.data)


@pytest.mark.parametrize("positions", [None, WINE.data[["hue", "proline"]]], ids=["at the features", "placed"])
def test_animate(positions, capsys):
    y = np.where(np.arange(178) % 20, -1, WINE.target)
    usual = sslviz.animate("seeded-kmeans", WINE.data, y, positions=positions)
    assert "standardize=False" in capsys.readouterr().err
    np.testing.assert_allclose(usual.logs[0].X, scale(WINE.data), atol=1e-12)
    raw = sslviz.animate("seeded-kmeans", WINE.data, y, positions=positions, standardize=False)
    assert "standardize" not in capsys.readouterr().err
    np.testing.assert_array_equal(raw.logs[0].X, WINE.data)


def test_a_given_graph_is_no_table():
    W = np.diag([2.0, 1, 500], 1) + np.diag([2.0, 1, 500], -1)
    model, y, positions = HarmonicFunction(graph="precomputed"), [0, -1, -1, 1], np.arange(8).reshape(4, 2) * (1, 1000)
    assert sslviz.animate(model, W, y, positions=positions).logs[0][-1].labels.tolist() == [0, 0, 1, 1]
    with pytest.raises(ValueError, match="sparse data cannot be standardized"):
        sslviz.animate(model, sparse.csr_array(W), y, positions=positions, standardize=True)
