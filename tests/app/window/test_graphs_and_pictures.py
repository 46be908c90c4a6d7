"""Dropping a graph or a folder of pictures on the window, pointing at a point, and labeling it there."""

import networkx as nx
import numpy as np
from PIL import Image
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QImage
from PySide6.QtTest import QTest


def drop(user, *paths):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    buttons = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    user.window.dropEvent(QDropEvent(QPointF(300, 300), Qt.DropAction.CopyAction, content, *buttons))


def seen_when_pointing(user, point):
    canvas = user.window.canvas
    QTest.mouseMove(canvas, user.pixel(user.session.plane.positions[point]))
    image = canvas.grab().toImage().convertToFormat(QImage.Format.Format_RGBA8888)
    return np.array(image.constBits()).reshape(image.height(), image.width(), 4)[..., :3]


def test_a_dropped_graph_names_its_nodes_and_runs_on_labels_given_by_hand(user, tmp_path, monkeypatch):
    nx.write_gml(nx.relabel_nodes(nx.barbell_graph(5, 0), dict(enumerate("abcdefghij"))), tmp_path / "a.gml")
    drop(user, tmp_path / "a.gml")
    user.wait(lambda: len(user.scene) == 10)
    named = []
    monkeypatch.setattr("sslviz.drawing.neighbors.draw_fitted", lambda painter, box, name, *_: named.append(name))
    seen_when_pointing(user, 2)
    assert named[-1] == "c"
    for key, point in (("1", 0), ("2", 9)):
        user.press(key)
        user.click_point(point)
    user.wait_for_run()
    assert user.session.run.log[-1].labels.tolist() == [0] * 5 + [1] * 5


def test_edges_dropped_with_their_points_join_them(user, tmp_path):
    (tmp_path / "a.edges").write_text("0 2\n1 3\n")
    (tmp_path / "a.json").write_text(
        '{"format": "sslviz-scene", "version": 3, "classes": ["A", "B"], "points": [[0, 0], [9, 0], [9, 1], [0, 1]],'
        '"labels": [0, 1, null, null], "setups": [{"algorithm": "harmonic"}]}'
    )
    drop(user, tmp_path / "a.edges", tmp_path / "a.json")
    user.wait(lambda: user.scene.edges is not None)
    user.wait_for_run()
    assert user.session.run.log[-1].labels.tolist() == [0, 1, 0, 1]


def test_pointing_into_a_dropped_folder_shows_the_picture(user, tmp_path):
    for n in range(12):
        (folder := tmp_path / "pictures" / "ab"[n // 6]).mkdir(parents=True, exist_ok=True)
        Image.new("RGB", (30, 30), (255 * (n // 6), 20 * n, 77)).save(folder / f"{n % 6}.png")
    drop(user, tmp_path / "pictures")
    user.wait(
        lambda: len(user.scene) == 12 and user.scene.layout is not None and not user.session.improving_layout.is_busy
    )
    assert user.scene.is_labeled.sum() == 4
    point = int(np.flatnonzero(user.scene.labels < 0)[0])
    assert (seen_when_pointing(user, point) == (0, 20 * point, 77)).all(axis=2).sum() > 1000
    user.press("2")
    user.click_point(point)
    assert user.scene.labels[point] == 1
