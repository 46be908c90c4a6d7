"""Students edit scenes of 300 points against `sslviz serve` on 127.0.0.1. They share the machine with the server."""

import itertools
import json
import os
import statistics
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from tests.app.live.served import serving
from tests.benchmarks.speed_drag import ALGORITHMS
from tests.benchmarks.timing import Row, duration

EVERY_SECONDS, ROUNDS, EDITS = 5, 6, 15
CLASS_SIZE, MORE = 40, 20
_WATCHING = """
document.addEventListener("drawn", ({ detail }) => { if (detail?.points) window.shown = detail; });
window.nextPicture = ({ points }) => new Promise(end => {
  (function look() {
    if (String(shown.points) !== String(points)) requestAnimationFrame(() => setTimeout(end));
    else document.addEventListener("drawn", look, { once: true });
  })();
});
addEventListener("pointerup", ({ timeStamp }) => {
  window.wasAsked = false;
  window.painted = nextPicture(shown).then(() => performance.now() - timeStamp);
}, true);
const fetched = fetch;
window.fetch = (...request) => (window.wasAsked = true) && fetched(...request);
window.pixelOnScreen = ([x, y]) => {
  const [view] = shown.views, box = document.getElementById("picture").getBoundingClientRect();
  const across = view.left + view.width / 2 + (x - view.x) / view.unitX, scale = box.width / shown.size[0];
  return [box.left + across * scale, box.top + (view.top + view.height / 2 + (view.y - y) / view.unitY) * scale];
};
"""


def _nudges(scene, seed):
    """The held point, and where each edit puts it."""
    point = int(scene.is_labeled.argmax())
    offsets = np.random.default_rng(seed).uniform(0.1, 0.2, (100, 2)) * scene.points.std(axis=0).max()
    offsets[::2] *= -1  # To and fro, since a shorter way would be a tap.
    return point, (scene.points[point] + offsets).tolist()


def _window_seconds(scenes, folder):
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    from ssl_core.scenes.scene import Lesson, Scene
    from tests.benchmarks.speed_window import _until_painted

    application = QApplication.instance() or QApplication([])
    window = MainWindow(Lesson((Scene(),)), Preferences(folder), "en")
    window.showNormal()
    window.resize(1280, 720)
    document = window.session.document
    for scene in scenes:
        _until_painted(window, lambda scene=scene: document.open(Lesson((scene,)), ""))
        QTest.qWait(1000)
        (point, places), times = _nudges(scene, 0), []
        for place in places[:EDITS]:
            moved = scene.with_points_moved([point], place - scene.points[point])
            times.append(_until_painted(window, lambda moved=moved: document.edit(moved)))
            QTest.qWait(250)
        yield statistics.median(times)
    document.history.setClean()
    window.close()
    application.processEvents()


def _browser_seconds(server, scenes):
    """A phone's size. The point moves on after the drag's last picture, so the release must ask for a new one."""
    from playwright.sync_api import sync_playwright

    from tests.app.export.page.conftest import launch

    with sync_playwright() as playwright, launch(playwright) as browser:
        for number, scene in enumerate(scenes):
            page = browser.new_page(viewport={"width": 390, "height": 844})
            page.add_init_script(_WATCHING)
            with page.expect_response(lambda response: "recording" in (response.request.post_data or "")):
                page.goto(f"{server.link}#scene={number + 1}")
            (point, places), times = _nudges(scene, 0), []
            held = scene.points[point].tolist()
            for place in places[: 3 * EDITS]:
                page.wait_for_timeout(400)
                (x, y), end = page.evaluate("places => places.map(pixelOnScreen)", [held, held := place])
                page.mouse.move(x, y)
                page.mouse.down()
                page.evaluate("window.first = shown")
                page.mouse.move(x + 20, y + 20)
                page.evaluate("nextPicture(first)")
                page.mouse.move(*end)
                page.mouse.up()
                seconds = page.evaluate("painted") / 1000
                times += [seconds] * page.evaluate("wasAsked")
                if len(times) == EDITS:
                    break
            page.close()
            yield statistics.median(times)


def _class(server, scenes, size):
    """Each picture's seconds from the moment of its edit, or infinity if it was refused."""
    start = time.perf_counter() + 1

    def student(number):
        page, device, random = number % len(scenes), f"student {number}", np.random.default_rng([size, number])
        point, places = _nudges(scenes[page], random)
        server.ask("lesson", device)
        times, edits = [], []
        for turn, place in enumerate(places[:ROUNDS]):
            due = start + EVERY_SECONDS * (turn + random.random())
            time.sleep(max(due - time.perf_counter(), 0))
            edits.append(["move", point, *place])
            body = json.dumps({"ask": "picture", "page": page, "shape": "upright", "edits": edits})
            status, _ = server.request("POST", "/ask", body, {"X-Device": device})
            times.append(time.perf_counter() - due if status == 200 else np.inf)
        return times

    with ThreadPoolExecutor(size) as pool:
        return np.concatenate(list(pool.map(student, range(size))))


def _megabytes(server):
    """Pages that processes share count once."""
    first = psutil.Process(server.process.pid)
    sizes = (each.memory_full_info() for each in [first, *first.children(recursive=True)])
    return sum(getattr(size, "pss", size.uss) for size in sizes) / 1e6


def _class_rows(server, scenes):
    memory, n_edits = [], 0
    for size in itertools.count(CLASS_SIZE, MORE):
        times = _class(server, scenes, size)
        memory.append(_megabytes(server))
        n_edits += len(times) * (size > CLASS_SIZE)
        in_time = np.mean(times <= 1)
        if size == CLASS_SIZE or in_time < 0.95:
            yield Row(
                f"{size} students, each editing every {EVERY_SECONDS} s",
                f"{duration(np.quantile(times, 0.95, method='higher'))} for 95%",
                f"{duration(np.median(times))}, the median",
                f"{in_time:.1%} within 1 s",
                "95% within 1 s" * (size == CLASS_SIZE),
                in_time >= 0.95 if size == CLASS_SIZE else None,
            )
        if in_time < 0.95:
            break
    yield Row(
        f"The server's memory, after {n_edits:,} more edits",
        f"{memory[-1]:.0f} MB",
        f"{memory[0]:.0f} MB, after the first class",
        f"{memory[-1] / memory[0]:.2f} times: " + ", ".join(f"{each:.0f}" for each in memory),
        "flat",
        memory[-1] < 1.1 * memory[0],
    )


def rows():
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    from ssl_core.algorithms import catalog
    from ssl_core.lessons.files import save_lesson
    from ssl_core.scenes.scene import Lesson
    from tests.benchmarks.speed_record import scene_of

    scenes = tuple(scene_of(catalog.algorithm(name).guide, 300) for name in ALGORITHMS)
    with tempfile.TemporaryDirectory() as folder:
        save_lesson(Lesson(scenes), path := Path(folder) / "four.json")
        in_window = list(_window_seconds(scenes, Path(folder)))
        with serving(path) as server:
            for name, ours, window in zip(ALGORITHMS, _browser_seconds(server, scenes), in_window, strict=True):
                work = f"From releasing a point in a browser to the new picture, 300 points: {name}"
                baseline, ratio = f"{duration(window)}, an edit in the window", f"{ours / window:.2f} times"
                yield Row(work, duration(ours), baseline, ratio, "at most 2 times", ours <= 2 * window)
            yield from _class_rows(server, scenes)
