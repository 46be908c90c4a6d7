"""The commands of docs/exercises.md work, and show what the page says that they show."""

import argparse
import json
import re
from pathlib import Path

import pytest
from sslviz.cli import window
from sslviz.cli.main import main

PAGE = (Path(__file__).parents[2] / "docs" / "exercises.md").read_text(encoding="utf-8")
COMMANDS = {
    section.split()[0]: [line.split() for line in re.findall("^sslviz (.+)", section, re.M)]
    for section in PAGE.split("\n## ")[1:]
}


@pytest.fixture
def printed(capsys, tmp_path, monkeypatch):
    """What an exercise's commands print. One that would open the window runs the same scene without it."""
    monkeypatch.chdir(tmp_path)

    def run(words):
        if words[0] not in ("run", "evaluate"):
            parser = argparse.ArgumentParser()
            window.add_arguments(parser)
            parser.parse_args(words)  # The window takes fewer options than `run`.
            words = ["run", *words]
        assert main(words) == 0
        return capsys.readouterr().out

    return lambda exercise: [run(words) for words in COMMANDS[exercise]]


def events(name):
    return [json.loads(line) for line in Path(name).read_text(encoding="utf-8").splitlines()]


def accuracy(output):
    return float(re.search(r"Accuracy on the unlabeled points: ([\d.]+)", output)[1])


def test_all_ten_exercises_have_a_command():
    assert list(COMMANDS) == [f"13.{number}" for number in range(1, 11)] and all(COMMANDS.values())


def test_em_writes_its_rising_likelihood(printed):
    printed("13.1")
    rounds = [event["metrics"]["log-likelihood"] for event in events("em.jsonl") if event["key"] == "maximize"]
    assert len(rounds) > 2 and rounds == sorted(rounds)


@pytest.mark.parametrize(
    ("exercise", "algorithm"), [("13.2", "naive-bayes"), ("13.3", "mixture-of-experts"), ("13.8", "self-training")]
)
def test_a_scene_runs_the_method_of_its_exercise(printed, exercise, algorithm):
    assert printed(exercise)[-1].startswith(f"{algorithm}:")


def test_tsvm_is_compared_on_two_data_sets(printed):
    lesson, table = printed("13.4")
    assert "20 points" in lesson and table.count("tsvm       test points") == 2


def test_only_the_true_share_gets_every_point_right(printed):
    _, balanced, shared = map(accuracy, printed("13.5"))
    assert balanced < shared == 1


def test_many_swaps_at_once_halve_the_steps(printed):
    single, many, _ = printed("13.6")
    steps = [int(re.search(r"(\d+) steps", output)[1]) for output in (single, many)]
    assert steps[1] < steps[0] / 2 and accuracy(single) == accuracy(many)


def test_three_ways_classify_the_test_points(printed):
    assert re.findall(r"induction=(\w+) +test points", printed("13.7")[1]) == ["vote", "rebuild", "retrain"]


def test_the_two_views_share_out_the_features(printed):
    printed("13.9")
    views = events("views.jsonl")[1]["values"]
    assert views["first"] and views["second"] and sorted(views["first"] + views["second"]) == list(range(1, 14))


def test_refusals_are_written_down(printed):
    printed("13.10")
    assert "refuse" in {event["key"] for event in events("links.jsonl")}
