"""Finding submissions, and the algorithm within a notebook."""

import json
import zipfile

import pytest

from ssl_core.checking.homework import submissions
from ssl_core.checking.homework.notebooks import script_of
from ssl_core.checking.homework.submissions import Collection
from ssl_core.text import InputError


def zipped(path, members):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in members.items():
            archive.writestr(name, data)
    return path.read_bytes()


def collected(folder, *names):
    (scratch := folder / "deep" / "scratch").mkdir(parents=True)
    collection = Collection(scratch)
    for name in names:
        collection.add(str(folder / name))
    return {each.file.removeprefix(f"{folder.as_posix()}/"): each for each in collection.submissions}, collection


def test_a_zip_file_stays_within_its_folder_and_loses_no_code(tmp_path):
    inner = zipped(tmp_path / "inner.zip", {"tsvm.py": "inner"})
    members = {"../../up.py": "up", "/up.py": "root", "li\\a.py": "", "wu.zip": inner, "bad.zip": "no", "xu/a.pdf": ""}
    data = zipped(
        tmp_path / "hw.zip", members | {"__MACOSX/a.py": "", "li/.ipynb_checkpoints/a.ipynb": "", "NAME.py": ""}
    )
    (tmp_path / "hw.zip").write_bytes(data.replace(b"NAME", "张三".encode("gbk")))
    found, collection = collected(tmp_path, "hw.zip")
    names = ["bad.zip", "li/a.py", "up (2).py", "up.py", "wu.zip/tsvm.py", "张三.py", "xu"]
    assert list(found) == [f"hw.zip/{name}" for name in names]
    assert [found[f"hw.zip/{name}"].path.read_text() for name in names[2:5]] == ["root", "up", "inner"]
    assert "damaged" in str(found["hw.zip/bad.zip"].problem) and collection.passed_over[0].endswith("xu/a.pdf")
    assert all(path.is_relative_to(tmp_path / "deep" / "scratch") for path in tmp_path.rglob("*.py"))


def test_what_is_too_large_costs_only_its_own_row(tmp_path, monkeypatch):
    monkeypatch.setattr(submissions, "MOST_MEGABYTES", 1)
    monkeypatch.setattr(submissions, "MOST_MEGABYTES_IN_ALL", 2)
    many = zipped(tmp_path / "many.zip", {f"{n}.py": " " * 900_000 for n in range(3)})
    deep = b""
    for _ in range(4):
        deep = zipped(tmp_path / "deep.zip", {"d.zip": deep})
    zipped(tmp_path / "hw.zip", {"big.py": " " * 1_000_001, "many.zip": many, "deep.zip": deep, "right.py": ""})
    found, _ = collected(tmp_path, "hw.zip")
    problems = {name.split("/")[1]: str(each.problem)[:22] for name, each in found.items()}
    too_much = "The zip file holds too"
    assert problems == {
        "big.py": "The file is larger tha",
        "deep.zip": too_much,
        "many.zip": too_much,
        "right.py": "None",
    }
    assert sum(path.stat().st_size for path in (tmp_path / "deep").rglob("*.py")) == 0


def test_a_file_is_taken_once_and_may_name_its_function(tmp_path):
    (tmp_path / "hw").mkdir()
    (tmp_path / "hw" / "a.py").touch()
    (tmp_path / "b.py").touch()
    found, _ = collected(tmp_path, "hw", "hw/a.py", "b.py:mine")
    assert [(file, each.name) for file, each in found.items()] == [("hw/a.py", ""), ("b.py", "mine")]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ("li/a.py li/b.pdf li/notes/c.pdf wu/a.pdf xu/a.txt data/iris.csv task.pdf", "wu xu"),
        ("week3/li/a.py week3/wu/a.docx", "week3/wu"),
        ("A/li/a.py A/wu/a.py A/xu/a.pdf B/li/a.py B/ma/a.py", "A/xu"),
        ("li/src/a.py li/text/a.pdf wu/src/a.py", ""),
        ("li_1_7_a.py li_1_8_b.pdf wu_2_9_a.pdf wu_2_10_b.png iris.csv", "wu_2_10_b.png"),
        ("HW_li_try_a.py HW_li_try.pdf HW_ma_try_a.py HW_wu_try.txt HW_wu_try_a.rar", "HW_wu_try_a.rar"),
    ],
)
def test_a_student_without_code_gets_a_row(tmp_path, files, expected):
    zipped(tmp_path / "hw.zip", dict.fromkeys(files.split(), ""))
    found, _ = collected(tmp_path, "hw.zip")
    assert [name[7:] for name, each in found.items() if each.problem is submissions.NO_CODE] == expected.split()


def test_of_folders_that_are_named_one_by_one_only_those_without_code_get_such_a_row(tmp_path):
    for name in ("li/a.py", "li/mine.pdf", "wu/mine.pdf", "hw/ma/a.py", "hw/xu/.keep"):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).touch()
    collection = Collection(tmp_path)
    for name in ("li", "wu", "hw"):
        collection.add(str(tmp_path / name), is_alone=name == "hw")
    assert [each.file[-2:] for each in collection.submissions if each.problem] == ["wu", "xu"]


def notebook(folder, *cells):
    cells = [{"cell_type": "code", "source": cell.splitlines(keepends=True)} for cell in cells]
    (folder / "hw.ipynb").write_text(json.dumps({"cells": [{"cell_type": "markdown", "source": "# (("}, *cells]}))
    return folder / "hw.ipynb"


def test_a_notebook_gives_its_algorithm_without_magics_and_demos(tmp_path):
    path = notebook(
        tmp_path,
        "!pip install x\n%matplotlib inline\nimport math, not_installed as plt\nfrom also_missing import load",
        "%%bash\nls -l",
        "STEP = 2; print(1 / 0)\nX, y = load('iris.csv')\nmath.floor?",
        "def helper(x):\n    return (x\n        % STEP)\ndef tsvm(X, y):\n    return 'first try'",
        "%%time\ndef tsvm(X, y):\n    return [helper(x) + math.floor(y) for x in X]",
        "def self_training(X, y):\n    return plt",
        "def propagate(X, y:",
        "def plot_it(X, y):\n    plt.plot(tsvm(X, y))\nplot_it(X, y)\ntsvm = tsvm(X, y)\ninput()",
        "for STEP in (5, 6):\n    %time tsvm(X, y)",
    )
    names = {}
    exec(script_of(path, "tsvm"), names)
    assert names["tsvm"]([3, 4], 1.5) == [2, 1]
    with pytest.raises(InputError, match="hw.ipynb, cell 8, line 1: SyntaxError"):
        script_of(path, "label-propagation")


def test_a_helper_does_not_stand_in_for_a_broken_algorithm(tmp_path):
    with pytest.raises(InputError, match="cell 3, line 2"):
        script_of(notebook(tmp_path, "def fit(X, y): return y", "def mine(X, y):\n    return fit(X y)"), "tsvm")
    (tmp_path / "hw.ipynb").write_text("[]")
    with pytest.raises(InputError, match="not a Jupyter notebook"):
        script_of(tmp_path / "hw.ipynb", "tsvm")
