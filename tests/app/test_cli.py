import csv
import json
import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from PIL import Image
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from sslviz import i18n
from sslviz.cli.main import main

from ssl_core import LabelPropagation
from ssl_core.algorithms import catalog
from ssl_core.scenes.builtin import builtin

ROOT = Path(__file__).parents[2]
MELONS = "编号,色泽,密度,含糖率,好瓜\n" + "".join(
    f"{i + 1},{'绿黑'[i % 2]},{i % 2 * 4 + i / 50:.2f},{i % 5}.5,{'是否'[i % 2] if i < 4 else '?'}\n" for i in range(20)
)


@pytest.fixture
def sslviz(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("melons.csv").write_bytes(MELONS.encode("gbk"))

    def call(command):
        try:
            status = main(command.split())
        except SystemExit as stop:
            status = stop.code
        return status, *capsys.readouterr()

    yield call
    i18n.set_language("en")


def answer(sslviz, command):
    status, out, err = sslviz(command + " --json")
    assert status == 0, err
    return json.loads(out)


def test_list(sslviz):
    found = answer(sslviz, "list")
    assert [entry["name"] for entry in found["algorithms"]] == list(catalog.algorithms())
    assert {"moons", "watermelon", "iris", "wine", "digits", "breast-cancer"} <= {d["name"] for d in found["datasets"]}
    assert "c_unlabeled=0.0001" in sslviz("list")[1]


def test_a_data_file_runs_with_no_option_and_its_guesses_go_to_stderr(sslviz):
    _, out, err = sslviz("run melons.csv --json")
    result = json.loads(out)
    assert (result["n_points"], result["n_features"], result["n_labeled"]) == (20, 3, 4)
    assert result["labels"] == ["是", "否"] * 10
    assert "Ignored: 编号." in err and "Class column: 好瓜." in err and "16 of 20 rows" in err


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ("--features 密度,4", (20, 2, 4)),
        ("--features 2-4", (20, 3, 4)),
        ("--features 3 --features 4 --label-column 色泽", (20, 2, 20)),
        ("--label-column 色泽 --labeled 3", (20, 3, 6)),
        ("--label-column none --features 3,4", (20, 2, 0)),
        ("--unlabeled 否 --encoding gbk", (20, 3, 18)),
    ],
)
def test_options_for_data_files(sslviz, options, expected):
    result = answer(sslviz, f"run melons.csv {options}")
    assert (result["n_points"], result["n_features"], result["n_labeled"]) == expected


def test_standardizing_and_the_view_change_what_the_algorithm_sees(sslviz):
    def accuracy(options):
        return answer(sslviz, f"run wine -a seeded-kmeans {options}")["accuracy"]

    assert accuracy("") == accuracy("--view alcohol,hue") > 0.9
    assert accuracy("--no-standardize") < 0.8 and accuracy("--view ash,magnesium --only-view") < 0.7


def test_links_choose_constrained_kmeans_and_are_kept(sslviz):
    Path("links.txt").write_text("0 1 1\n1 3 -1\n")
    result = answer(sslviz, "run melons.csv --links links.txt")
    labels = result["labels"]
    assert result["algorithm"] == "constrained-kmeans" and labels[0] == labels[1] != labels[3]
    assert answer(sslviz, "run iris --links links.txt")["algorithm"] == "constrained-kmeans"
    assert "tsvm does not use links" in sslviz("run melons.csv --links links.txt -a tsvm")[2]


def test_run_writes_results_and_events(sslviz):
    result = answer(sslviz, "run melons.csv -o out.csv --events steps.jsonl")
    rows = list(csv.DictReader(Path("out.csv").read_text("utf-8-sig").splitlines()))
    assert [row["predicted label"] for row in rows] == result["labels"]
    assert [row["given label"] for row in rows] == ["是", "否"] * 2 + [""] * 16
    assert all(0.5 <= float(row["confidence"]) <= 1 for row in rows)
    steps = [json.loads(line)["step"] for line in Path("steps.jsonl").read_text().splitlines()]
    assert steps == list(range(1, result["steps"] + 1))


@pytest.mark.parametrize("algorithm", ["tsvm", "label-propagation"])
def test_the_changes_in_the_events_add_up_to_the_result(sslviz, algorithm):
    result = answer(sslviz, f"run moons --points 60 -a {algorithm} --events steps.jsonl")
    events = [json.loads(line) for line in Path("steps.jsonl").read_text().splitlines()]
    labels = [-1] * 60
    for event in events:
        for point, label in event["changed"]:
            assert labels[point] != label
            labels[point] = label
    assert min(labels) == 0 and [events[0]["classes"][label] for label in labels] == result["labels"]


def test_a_command_has_the_librarys_defaults_and_says_what_was_chosen(sslviz):
    scene = builtin("digits")
    model = LabelPropagation().fit(scene.points, scene.labels)
    result = answer(sslviz, "run digits -a label-propagation")
    assert result["params"] == {} and result["chosen"] == model.chosen_ and model.chosen_["alpha"] < 0.99
    assert result["labels"] == [str(label) for label in model.transduction_]
    assert f"alpha={model.alpha_:.3g}" in sslviz("run digits -a label-propagation")[1]
    assert "alpha" not in answer(sslviz, "run digits -a label-propagation --set alpha=0.5")["chosen"]
    assert answer(sslviz, "run digits -a label-propagation --only-view --set alpha=auto")["chosen"]["alpha"] == 0.99


@pytest.mark.parametrize(
    "command", ["run moons -a self-training --points 60 --seed 3", "evaluate iris -a tri-training harmonic --repeats 2"]
)
def test_two_calls_print_the_same(sslviz, command):
    first = sslviz(command + " --json")
    assert first[0] == 0 and first == sslviz(command + " --json")
    assert first[1] != sslviz(command + " --json --seed 4")[1]


def test_the_documented_command_reproduces_exercise_13_4(sslviz):
    lines = (ROOT / "docs" / "results.md").read_text("utf-8").splitlines()
    command = next(line for line in lines if line.startswith("sslviz evaluate iris digits"))
    status, out, _ = sslviz(command.removeprefix("sslviz"))
    assert status == 0 and set(out.splitlines()) <= set(lines)
    figures = [line.split()[3:5] for line in out.splitlines() if "  test points" in line]
    assert figures == [["0.7111", "0.7333"], ["0.7685", "0.7704"]]


def test_evaluate_takes_several_sources_and_algorithms(sslviz):
    command = "evaluate moons melons.csv --points 100 --label-column 色泽 -a harmonic -a seeded-kmeans --repeats 2"
    results = answer(sslviz, command + " --split 20/50/30")["results"]
    assert [(r["dataset"], r["algorithm"], r["n_labeled"], r["n_test"]) for r in results] == [
        ("moons", "harmonic", 20, 30),
        ("moons", "seeded-kmeans", 20, 30),
        ("melons.csv", "harmonic", 4, 6),
        ("melons.csv", "seeded-kmeans", 4, 6),
    ]


def test_evaluate_saves_every_form(sslviz, qapp):
    outputs = " ".join(f"-o out.{suffix}" for suffix in ("csv", "json", "png", "svg", "pdf"))
    report = answer(sslviz, f"evaluate iris -a seeded-kmeans --repeats 2 --curve 1,4 {outputs}")
    assert json.loads(Path("out.json").read_text()) == report
    rows = list(csv.DictReader(Path("out.csv").read_text().splitlines()))
    expected = [r[part]["gain"] for r in report["results"] + report["curve"] for part in ("unlabeled", "test")]
    assert [float(row["gain"]) for row in rows] == expected
    with Image.open("out.png") as picture:
        assert picture.size == (1920, 1080) and (0x0B, 0x62, 0xA8) in {c for _, c in picture.getcolors(2**24)}
    lines = ElementTree.parse("out.svg").getroot().findall(".//{*}g[@stroke='#0b62a8']/{*}polyline")
    assert len(lines) == 2  # The legend's, and the curve.
    drawn = QImage(960, 540, QImage.Format.Format_RGB32)
    with QPainter(drawn) as painter:
        QSvgRenderer("out.svg").render(painter)
    # Two repeats give an interval far wider than the panel, and its band must not leave the frame.
    assert {drawn.pixelColor(x, y).name() for x in range(960) for y in (0, 539)} == {"#ffffff"}
    assert Path("out.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("run", "SOURCE"),
        ("run nothing.csv", "no file or built-in data set"),
        ("run empty", "empty is empty"),
        ("run moons -a nothing", "no algorithm 'nothing'"),
        ("run moons -a tsvm --set c_labeled=-1", "c_labeled must be"),
        ("run moons --features 1", "--features is for data files"),
        ("run iris --points 10", "--points is for generated data"),
        ("run iris --view 1", "two different features"),
        ("run iris --view 1,9", "no column '9'"),
        ("run iris --seed -1", "negative"),
        ("run broken.json", "not valid JSON"),
        ("run broken", "not valid JSON"),
        ("run gaps.csv", "row 3, column 'y' is empty"),
        ("run melons.csv --encoding utf-8", "is not utf-8 text"),
        ("run melons.csv --features weight", "no column 'weight'"),
        ("run melons.csv -a tsvm --set c=1", "no parameter 'c'"),
        ("run moons --labeled 0 -a tsvm", "No point has a label"),
        ("run melons.csv --links nothing.txt", "nothing.txt"),
        ("run melons.csv -o melons.csv", "the data itself"),
        ("run moons -o out.gif", "as CSV"),
        ("run moons -o nowhere/out.csv", "no folder"),
        ("evaluate iris -a tsvm --repeats 0", "repeats"),
        ("evaluate iris -a tsvm --split half", "three shares"),
        ("evaluate iris -a tsvm --curve few", "whole numbers"),
        ("evaluate iris -a tsvm --positive rose", "no class 'rose'"),
        ("evaluate iris -a tsvm -o out.gif", "saved as .csv"),
        ("evaluate iris -a harmonic --split 10/90/0 --labeled 50", "No point is left"),
        ("evaluate melons.csv -a tsvm nothing", "no algorithm 'nothing'"),
    ],
)
def test_a_mistake_exits_with_2_and_one_message(sslviz, command, cause):
    Path("gaps.csv").write_text("x,y,label\n1,2,A\n3,,B\n")
    Path("empty").mkdir()
    for name in ("broken.json", "broken"):
        Path(name).write_text('{"format": "sslviz-scene", "poi')
    status, out, err = sslviz(command)
    assert (status, out) == (2, "")
    assert err.startswith("sslviz: ") and err.count("\n") == 1 and cause in err


def test_an_experiment_needs_classes(sslviz):
    status, _, err = sslviz("evaluate melons.csv --label-column none -a tsvm")
    assert status == 2 and "No column holds a class." in err and "needs the true classes" in err.splitlines()[-1]


def bare_python(*arguments, cwd):
    environment = {
        name: value for name, value in os.environ.items() if name.startswith(("PYTHON", "SYSTEMROOT", "PATH"))
    }
    environment |= {"PYTHONPATH": str(ROOT), "LC_ALL": "C"}
    return subprocess.run([sys.executable, *arguments], cwd=cwd, env=environment, capture_output=True)


def test_a_picture_needs_no_display(sslviz, tmp_path):
    command = "-m sslviz evaluate melons.csv --label-column 2 -a harmonic --repeats 2 -o out.png --lang zh"
    done = bare_python(*command.split(), cwd=tmp_path)
    assert done.returncode == 0, done.stderr
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")


def test_opening_a_data_file_loads_neither_scikit_learn_nor_qt(sslviz, tmp_path):
    code = """import argparse, sys
from sslviz.cli import source
source.add_source_options(parser := argparse.ArgumentParser())
assert len(source.load("melons.csv", parser.parse_args([]))[0].scenes[0]) == 20
assert not {"sklearn", "scipy", "PySide6"} & set(sys.modules)"""
    done = bare_python("-c", code, cwd=tmp_path)
    assert done.returncode == 0, done.stderr
