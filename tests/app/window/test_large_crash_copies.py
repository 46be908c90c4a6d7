"""Work of any size has a crash copy."""

from dataclasses import replace

import numpy as np
import pytest
from sslviz.models.document import Document
from sslviz.models.errand import Errand
from sslviz.models.recovery import Recovery

from ssl_core.scenes.scene import Feature, Lesson, Scene

POINTS = np.random.default_rng(0).normal(size=(2100, 1000))
LARGE = Scene(POINTS, features=tuple(Feature(f"f{i}") for i in range(1000)), first_means=(2099,))


@pytest.fixture
def work(qapp, tmp_path):
    document = Document(Lesson((Scene(),)))
    recovery = Recovery(document, tmp_path)
    yield document, recovery
    recovery.close()


def after_a_crash(recovery):
    recovery.flush()
    recovery._copy.lock.unlock()
    return recovery.find(Errand())


@pytest.mark.parametrize("n_pages", [1, 2])
def test_large_points_are_written_once_and_come_back(work, tmp_path, qtbot, n_pages):
    document, recovery = work
    document.arrange([LARGE] * n_pages, 0)
    qtbot.waitUntil(lambda: any(tmp_path.glob("[!.]*.home")), timeout=60_000)
    (file,) = tmp_path.glob("*.npy")
    written = file.stat().st_mtime_ns
    document.edit(replace(LARGE.with_labels(np.array([7]), 1), notes="Mine"))
    orphan = after_a_crash(recovery)
    assert list(tmp_path.glob("*.npy")) == [file] and file.stat().st_mtime_ns == written
    scenes = orphan.lesson.scenes
    assert len(scenes) == n_pages and all(np.array_equal(each.points, POINTS) and not each.unknown for each in scenes)
    assert (scenes[0].notes, scenes[0].run_key) == ("Mine", document.scene.run_key)
    orphan.discard()
    assert list(tmp_path.iterdir()) == []


def test_changed_points_replace_their_file(work, tmp_path):
    document, recovery = work
    document.edit(LARGE)
    recovery.flush()
    document.edit(LARGE.without_points(np.arange(len(LARGE)) == 0))
    orphan = after_a_crash(recovery)
    orphan.leave()
    assert np.array_equal(orphan.lesson.scenes[0].points, POINTS[1:]) and len(list(tmp_path.glob("*.npy"))) == 1


def test_a_copy_whose_points_are_damaged_is_passed_over(work, tmp_path):
    document, recovery = work
    document.edit(LARGE)
    recovery.flush()
    next(tmp_path.glob("*.npy")).write_bytes(b"")
    assert after_a_crash(recovery) is None
