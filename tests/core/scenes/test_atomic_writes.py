import subprocess
import sys

from ssl_core.scenes.files import replacing
from tests.phrases import ROOT

WRITER = """
import sys
from pathlib import Path
from ssl_core.scenes.files import replacing
with replacing(Path(sys.argv[1])) as scratch:
    scratch.write_text("theirs")
    print(flush=True)
    input()
"""


def halfway_through(path):
    words = [sys.executable, "-c", WRITER, path]
    process = subprocess.Popen(words, cwd=ROOT, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    process.stdout.readline()
    return process


def save(path):
    with replacing(path) as scratch:
        scratch.write_text("mine")


def names(folder):
    return {path.name for path in folder.iterdir()}


def test_the_next_save_removes_what_a_killed_one_left_and_nothing_else(tmp_path):
    with halfway_through(tmp_path / "killed.gif") as process:
        process.kill()
    assert any(name.endswith(".gif") for name in names(tmp_path))
    for name in (".sslviz-0123abcd.json", ".sslviz-my-notes.txt"):
        (tmp_path / name).touch()
    save(tmp_path / "a.json")
    assert names(tmp_path) == {"a.json", ".sslviz-my-notes.txt"}


def test_a_save_leaves_the_writes_that_are_under_way_alone(tmp_path):
    with halfway_through(tmp_path / "other.gif") as process, replacing(tmp_path / "own.gif") as scratch:
        scratch.write_text("own")
        save(tmp_path / "a.json")
        process.communicate(b"\n")
    written = {path.name: path.read_text() for path in tmp_path.iterdir()}
    assert written == {"a.json": "mine", "own.gif": "own", "other.gif": "theirs"}
