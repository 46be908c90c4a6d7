"""Graph files and folders of pictures: read, laid out, saved, evaluated and filmed."""

import base64
import csv
import json
import shutil
from io import BytesIO

import networkx as nx
import numpy as np
import pytest
import sslviz
from PIL import Image
from scipy.spatial.distance import pdist, squareform
from sslviz.cli.main import main

from ssl_core.lessons.files import load_lesson
from ssl_core.scenes.edges import as_edges
from ssl_core.scenes.scene import Lesson, Scene
from ssl_core.scenes.scene_file import save_lesson
from ssl_core.scenes.thumbnails import pixels_of
from ssl_core.tables import picture_folders
from ssl_core.tables.graph_files import is_graph_file, read_graph, with_edges
from ssl_core.tables.picture_folders import read_pictures
from ssl_core.text import InputError

CLUB = nx.karate_club_graph()


def written(path, text):
    path.write_text(text, encoding="utf-8")
    return path


def weights(scene):
    return {(a, b): w for (a, b), w in zip(scene.edges.pairs.tolist(), scene.edges.weights, strict=True)}


def printed(capsys, *words):
    capsys.readouterr()
    assert not main([*map(str, words), "--json"])
    return json.loads(capsys.readouterr().out)


@pytest.mark.parametrize(
    ("name", "write"),
    [("a.gml", nx.write_gml), ("a.graphml", nx.write_graphml), ("a.edgelist", nx.write_edgelist)],
)
def test_what_networkx_writes_is_read(name, write, tmp_path):
    write(CLUB, tmp_path / name)
    scene = read_graph(tmp_path / name).scene
    assert weights(scene) == {(a, b): w for a, b, w in CLUB.edges(data="weight")}
    assert scene.names == tuple(map(str, CLUB))
    if name != "a.edgelist":
        assert [scene.classes[label] for label in scene.labels] == [club for _, club in CLUB.nodes(data="club")]


def test_named_nodes_keep_their_names_and_loops_and_repeats_are_reported(tmp_path):
    path = written(tmp_path / "a.csv", "source,target,weight\nAnn Lee,李雷,2\n李雷,Ann Lee,3\nBo,Bo,1\n")
    imported = read_graph(path)
    assert is_graph_file(path) and not is_graph_file(written(tmp_path / "b.csv", "source,size,target\n1,2,3\n"))
    assert imported.scene.names == ("Ann Lee", "李雷", "Bo") and weights(imported.scene) == {(0, 1): 3}
    assert "1 edge, without 2 loops" in str(imported.notes[1])


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("a.edges", "a b\nc\n", "Row 2 of a.edges"),
        ("a.edges", "a b -1\n", "Row 1 of a.edges"),
        ("a.edges", "# nothing\n", "a.edges has no edges"),
        ("a.gml", "graph [ node [ id 1 ] edge [ source 1 target 2 ] ]", "Cannot read the graph in a.gml"),
        ("a.gml", "graph [ ]", "a.gml has no nodes"),
        ("a.gml", "graph [" + " node [ id 1 ]" * 50_001, "at most 50,000 nodes"),
        ("a.graphml", "<graphml", "Cannot read the graph in a.graphml"),
    ],
    ids=range(7),
)
def test_a_bad_graph_file_is_refused_with_its_cause(name, text, message, tmp_path):
    with pytest.raises(InputError, match=message):
        read_graph(written(tmp_path / name, text))


def test_edges_count_as_links_do_and_follow_dropped_rows(tmp_path):
    scene, path = Scene(np.zeros((3, 2))), tmp_path / "a.txt"
    assert weights(with_edges(scene, written(path, "0 1\n1 2 0.5\n"))[0]) == {(0, 1): 1, (1, 2): 0.5}
    assert weights(with_edges(scene, written(path, "i,j\n1,3\n"))[0]) == {(0, 2): 1}
    kept = np.array([True, False, True, True])
    assert weights(with_edges(scene, written(path, "0 1\n2 3\n"), kept=kept)[0]) == {(1, 2): 1}
    with pytest.raises(InputError, match="Row 2 of a.txt names point 7"):
        with_edges(scene, written(path, "0 1\n1 7\n"))


@pytest.mark.parametrize("size", [12, 100])
def test_the_layout_keeps_communities_together_and_no_two_nodes_in_one_place(size):
    graph = nx.planted_partition_graph(4, size, 6 / size, 0.1 / size, seed=0)
    graph.add_nodes_from("ab")
    distances = squareform(pdist(as_edges(graph, len(graph)).places)) + np.diag(np.full(len(graph), np.inf))
    community = np.arange(len(graph)) // size
    assert np.mean(community[distances.argmin(axis=1)] == community) > 0.85 and distances.min() > 0


@pytest.mark.parametrize("suffix", [".json", ".md"])
def test_a_table_with_edges_runs_is_evaluated_and_is_saved_whole(suffix, tmp_path, capsys):
    noise = np.random.default_rng(0).random((34, 3))
    rows = [f"{a},{b},{c},{club}" for (a, b, c), (_, club) in zip(noise, CLUB.nodes(data="club"), strict=True)]
    table = written(tmp_path / "club.csv", "\n".join(["a,b,c,class", *rows]))
    nx.write_weighted_edgelist(CLUB, edges := tmp_path / "club.edges")
    source = [table, "--edges", edges, "--labeled", 3]
    found = printed(capsys, "run", *source, "-a", "harmonic")
    assert found["accuracy"] > 0.85 and printed(capsys, "run", *source)["algorithm"] == "gcn"
    assert not main(["export", *map(str, source), "-o", str(saved := tmp_path / f"saved{suffix}")])
    (result,) = printed(capsys, "evaluate", *source, "-a", "harmonic", "--repeats", 3, "--jobs", 1)["results"]
    assert result["unlabeled"]["accuracy"] > 0.85 > 0.7 > result["unlabeled"]["supervised_accuracy"]
    assert (result["n_unlabeled"], result["n_test"]) == (28, 0)
    table.unlink(), edges.unlink()
    assert printed(capsys, "run", saved, "-a", "harmonic")["labels"] == found["labels"]


def test_erasing_a_node_takes_its_edges_and_name_and_leaves_the_others_in_place(tmp_path):
    scene = read_graph(written(tmp_path / "a.edges", "a b\nb c\nc d 2\n")).scene
    places, less = scene.edges.places, scene.without_points(np.arange(4) == 1)
    save_lesson(Lesson((less,)), tmp_path / "a.json")
    again = load_lesson(tmp_path / "a.json").scenes[0]
    assert again.names == ("a", "c", "d") and weights(again) == {(1, 2): 2} and again.run_key == less.run_key
    assert np.array_equal(again.edges.places, places[[0, 2, 3]])


@pytest.fixture
def folder(tmp_path):
    """Red and blue pictures of mixed sizes and formats, one outside the subfolders, and what systems leave behind."""
    root = tmp_path / "private-holiday"
    for name, color in (("red", (200, 30, 30)), ("blue", (30, 30, 200))):
        (root / name).mkdir(parents=True)
        for n, suffix in enumerate(["png", "JPG", "gif", "bmp", "webp", "tif"]):
            Image.new("RGB", (20 + 40 * n, 90), tuple(np.add(color, 5 * n))).save(root / name / f"secret{n}.{suffix}")
    exif = Image.Exif()
    exif[0x0112], exif[0x013B] = 6, "secret photographer"
    Image.new("RGB", (200, 100), (210, 40, 40)).save(root / "z.jpg", exif=exif, comment="secret")
    for name in (".DS_Store", "red/Thumbs.db", "red/._secret0.png", "notes.txt"):
        written(root / name, "x")
    return root


def test_a_folder_is_read_upright_and_saved_without_paths_or_metadata(folder, tmp_path, capsys):
    imported = read_pictures(folder)
    assert imported.scene.classes == ("blue", "red") and imported.scene.labels.tolist() == [0] * 6 + [1] * 6 + [-1]
    assert str(imported.notes[-1]).endswith(": notes.txt.")
    assert not main(["export", str(folder), "-o", str(saved := tmp_path / "a.json")])
    shutil.rmtree(folder)
    files = [base64.b64decode(file) for file in json.loads(saved.read_bytes())["thumbnails"]]
    assert not any(word in data for data in (saved.read_bytes(), *files) for word in (b"secret", b"holiday", b"Exif"))
    assert pixels_of(load_lesson(saved).scenes[0].thumbnails[-1]).shape == (96, 48, 3)
    assert printed(capsys, "run", saved)["labels"][-1] == "red"


def test_an_unreadable_picture_is_named_and_too_many_are_refused_unread(folder, monkeypatch):
    written(folder / "red" / "torn.png", "no picture")
    with pytest.raises(InputError, match="red/torn.png"):
        read_pictures(folder)
    assert "red/torn.png" in str(read_pictures(folder, drop_bad=True).notes[-1])
    monkeypatch.setattr(picture_folders, "MOST_PICTURES", 10)
    with pytest.raises(InputError, match="more than 10 pictures"):
        read_pictures(folder)


def test_the_results_of_a_folder_name_each_file(folder, tmp_path):
    def results(source, *options):
        assert not main(["run", str(source), *options, "-o", str(path := tmp_path / "results.csv")])
        return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))

    written(folder / "blue" / "a torn.png", "no picture")
    (folder / "z.jpg").rename(folder / "=z.jpg")
    loose, *others = results(folder, "--drop-bad-rows")
    assert list(loose.values())[:4] == ["1", "'=z.jpg", "", "red"]
    assert len(others) == 12 and all(row["file"].startswith(row["given label"] + "/secret") for row in others)
    less = read_pictures(folder, drop_bad=True).scene.without_points(np.arange(13) < 12)
    assert less.files == ("red/secret5.tif",)

    texts = {"a/1.txt": "rain and snow", "b/1.txt": "warm sun", "c.txt": "more snow"}
    for name, text in texts.items():
        (path := tmp_path / "texts" / name).parent.mkdir(parents=True, exist_ok=True)
        written(path, text)
    assert {row["file"]: row["text"] for row in results(tmp_path / "texts")} == texts


def test_transparent_pixels_are_white_and_sixteen_bits_keep_their_grays(tmp_path):
    Image.new("RGBA", (16, 16), (0, 0, 0, 0)).save(tmp_path / "a.png")
    Image.fromarray(np.tile(np.arange(16, dtype=np.uint16) * 4369, (16, 1))).save(tmp_path / "b.png")
    clear, ramp = read_pictures(tmp_path).scene.points
    assert (clear == 1).all() and ramp[:16] == pytest.approx(np.arange(16) / 15, abs=0.005)


def test_animate_shows_pictures_beside_the_users_features(qapp, tmp_path):
    X = np.random.default_rng(0).normal(size=(12, 5)) + 9 * (np.arange(12) % 2)[:, None]
    green, y = np.tile(np.uint8([0, 255, 0]), (9, 9, 1)), [0, 1, *[-1] * 10]
    Image.fromarray(green).save(path := tmp_path / "a.png")
    film = sslviz.animate("harmonic", X, y, pictures=[path, Image.fromarray(green), *[green] * 10], why=3)
    assert np.array_equal(film.logs[0].X, X)
    drawn = np.asarray(Image.open(BytesIO(film.save(tmp_path / "film.png").read_bytes())).convert("RGB"))
    assert (drawn == (0, 255, 0)).all(axis=2).sum() > 3000
    with pytest.raises(InputError, match="each of the 12 points"):
        sslviz.animate("harmonic", X, y, pictures=[green])
    with pytest.raises(InputError, match="missing.png"):
        sslviz.animate("harmonic", X, y, pictures=[tmp_path / "missing.png"] * 12)


def test_animate_takes_a_graph_without_features(qapp):
    y = [0, *[-1] * 32, 1]
    for log in sslviz.animate(["gcn", "label-propagation"], None, y, edges=CLUB).logs:
        assert len(log[-1].edges.pairs) == 78 and 14 <= log[-1].labels.sum() <= 20
    with pytest.raises(InputError, match="only edges"):
        sslviz.animate("tsvm", None, y, edges=CLUB)
