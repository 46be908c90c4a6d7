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
@pytest.mark.parametrize("words", ["run", "export -o a.png -a tsvm", "evaluate --repeats 2 --jobs 1"])
def test_relative_inputs_are_found_after_the_file_has_loaded(words, tmp_path, monkeypatch):
    (elsewhere := tmp_path / "elsewhere").mkdir()
    (tmp_path / "mine.py").write_text(CODE.format(folder=".") + f"os.chdir({str(elsewhere)!r})", encoding="utf-8")
    (tmp_path / "points.csv").write_text("u,v,class\n" + "".join(f"{i}.5,{i % 3}.5,{'ab'[i % 2]}\n" for i in range(40)))
    monkeypatch.chdir(tmp_path)
    command, *options = words.split()
    assert main([command, "points.csv", "--labeled", "2", "-a", "mine.py", *options]) == 0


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
