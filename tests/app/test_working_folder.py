"""Files go where the user said, even if their own code changes the working folder."""

import pytest
from sslviz.cli.main import main

CODE = """
import os

def mine(X, y):
    os.chdir({folder!r})
    y[y < 0] = 1
    return y
"""


@pytest.mark.usefixtures("qapp")
@pytest.mark.parametrize(
    "words",
    [
        "run -o a.csv --events a.jsonl",
        "export -o a.png",
        "evaluate --repeats 2 --jobs 1 --curve 2 -o a.csv -o a.png",
    ],
)
def test_relative_outputs_stay_in_the_folder_of_the_command(words, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (tmp_path / "mine.py").write_text(CODE.format(folder=str(elsewhere)), encoding="utf-8")
    monkeypatch.chdir(tmp_path)
    command, *options = words.split()
    assert main([command, "moons", "--points", "40", "-a", "mine.py", *options]) == 0
    assert {path.name for path in tmp_path.glob("a.*")} == {word for word in options if word.startswith("a.")}
    assert not list(elsewhere.iterdir())
