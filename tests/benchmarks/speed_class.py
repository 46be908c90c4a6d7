"""The real window presents, while 200 simulated phones follow each page turn and answer the page's question.

The phones share this computer's cores with the window and its server, and send what following.js sends.
"""

import asyncio
import gzip
import json
import os
import statistics
import tempfile
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from ssl_core.jobs.process import Process
from tests.benchmarks.timing import Row, duration

PHONES = 200
ALGORITHMS = ("tsvm", "self-training", "label-propagation", "constrained-kmeans")
THINKING_SECONDS = 2
"""All answer within this time, which is far more sudden than a class."""


def point_of(phone):
    return phone % 37


class Line:
    """One connection. A general HTTP client would cost the phones more than the server costs."""

    def __init__(self, link, device):
        self._link, self._device, self._streams = urlsplit(link), device, None

    async def ask(self, message):
        self._streams = self._streams or await asyncio.open_connection(self._link.hostname, self._link.port)
        (reader, writer), body = self._streams, json.dumps(message).encode()
        writer.write(
            f"POST {self._link.path}ask HTTP/1.1\r\nHost: {self._link.netloc}\r\nX-Device: {self._device}\r\n"
            f"Accept-Encoding: gzip\r\nContent-Length: {len(body)}\r\n\r\n".encode()
            + body
        )
        head = (await reader.readuntil(b"\r\n\r\n")).lower()
        reply = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
        assert head.split()[1] == b"200", gzip.decompress(reply)
        return reply


async def phone(link, number, arrivals):
    """Notes when it has each page's picture. Nobody looks at the pictures, so they stay packed."""
    polls, requests, state, lesson, fetched, answered = Line(link, number), Line(link, number), {}, {}, set(), set()
    while True:
        known, state = (
            state,
            json.loads(gzip.decompress(await polls.ask({"ask": "follow", "seen": state.get("serial")}))),
        )
        if state.get("isOver"):
            return
        if state["lesson"] != known.get("lesson"):
            lesson = json.loads(gzip.decompress(await requests.ask({"ask": "lesson"})))
        page, question = state["page"], state["question"]
        picture = {"ask": "picture", "page": page, "step": state["step"], "shape": "upright", "small": True}
        for message in ({"ask": "page", "page": page}, picture)[: 2 if page else 1]:
            if (key := (lesson["pages"][page]["version"], *message.values())) not in fetched:
                await requests.ask(message)
                fetched.add(key)
        if question and question["right"] is None and question["key"] not in answered:
            arrivals.setdefault(page, []).append(time.monotonic())
            answered.add(question["key"])
            await asyncio.sleep(THINKING_SECONDS * number / PHONES)
            await requests.ask({"ask": "answer", "question": question["key"], "chosen": [point_of(number)]})


def the_class(link):
    """Gives, by page, when the last phone had it."""

    async def attend():
        await asyncio.gather(*(phone(link, number, arrivals) for number in range(PHONES)))

    arrivals = {}
    asyncio.run(attend())
    return {page: max(times) for page, times in arrivals.items() if len(times) == PHONES}


def lesson():
    """Each page asks at its first step at which a point is right."""
    from ssl_core.algorithms import catalog
    from ssl_core.runs.running import run_to_end
    from ssl_core.scenes.scene import Lesson, Question, Scene
    from ssl_core.teaching.practice import right_points
    from tests.benchmarks.speed_record import scene_of

    pages = [Scene(slide="Welcome")]
    for name in ALGORITHMS:
        scene = scene_of(catalog.algorithm(name).guide, 300)
        log = run_to_end(scene, scene.setups[0]).log
        step = next(step for step in range(len(log)) if right_points(log, step))
        pages.append(replace(scene, questions=(Question(step, "Which point is next?", "This one.", points=1),)))
    return Lesson(tuple(pages))


def wait(condition, seconds=60):
    """Gives the window's longest pause meanwhile, and the processor time that the window itself used in it."""
    from PySide6.QtCore import QEventLoop, Qt, QTimer

    loop, beats = QEventLoop(), [(time.monotonic(), time.thread_time())]

    def beat():
        beats.append((time.monotonic(), time.thread_time()))
        if condition() or beats[-1][0] - beats[0][0] > seconds:
            loop.quit()

    timer = QTimer(interval=4, timerType=Qt.TimerType.PreciseTimer, timeout=beat)
    timer.start()
    loop.exec()
    timer.stop()
    return max(map(tuple, np.diff(beats, axis=0).tolist()))


def lecture(window, has_answered):
    """Gives when each page was turned, the longest pause on each, and the counts that it showed."""
    from PySide6.QtCore import QTimer

    session, poll, turned, pauses, counts = window.session, window.canvas.quiz.poll, {}, [], []

    def after(action, condition, seconds=60):
        QTimer.singleShot(0, action)
        return wait(condition, seconds)

    window.clicker.go_to(0)
    wait(lambda: False, 1)
    for page, scene in enumerate(session.document.lesson.scenes[1:], start=1):
        turned[page], step = time.monotonic(), scene.questions[0].step
        parts = [
            after(window.commands["next_scene"].trigger, lambda: session.is_complete),
            after(lambda step=step: session.player.seek(step), has_answered, 15 if poll.is_invited else 3),
        ]
        parts += [after(window.commands["page_forward"].trigger, lambda: False, 1)] if poll.is_invited else []
        counts.append(poll.counts)
        parts.append(after(window.commands["forward"].trigger, lambda: False, 2))
        pauses.append(max(parts))
    return turned, pauses, counts


def rows():
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    from PySide6.QtCore import QTimer, qInstallMessageHandler
    from PySide6.QtWidgets import QApplication
    from sslviz.live.classroom.addresses import THIS_COMPUTER
    from sslviz.window.main_window import MainWindow
    from sslviz.window.preferences import Preferences

    application = QApplication([])
    qInstallMessageHandler(lambda *_: None)  # With no display, Qt remarks on every change of size.
    with tempfile.TemporaryDirectory() as folder:
        window = MainWindow(lesson(), Preferences(Path(folder)), "en")
        poll = window.canvas.quiz.poll
        window.show()
        wait(lambda: window.session.is_ready)
        window.commands["present"].trigger()
        window.showNormal()
        window.resize(1280, 720)
        lecture(window, lambda: True)  # The first picture of each kind fills caches.
        _, alone, _ = lecture(window, lambda: False)
        window.clicker.go_to(0)
        wait(lambda: False, 1)
        QTimer.singleShot(0, lambda: window.invitation.begin(THIS_COMPUTER))
        starting = wait(lambda: poll.link)
        phones = Process()
        phones.submit(the_class, poll.link)
        joining = wait(lambda: poll.joined == PHONES)
        turned, pauses, counts = lecture(window, lambda: poll.answered == PHONES)
        window.invitation.end()
        arrived = phones.result()
        phones.close()
        window.close()
    application.shutdown()
    given = Counter(map(point_of, range(PHONES)))
    lost = sum((given - shown).total() for shown in counts)
    yield Row(f"{PHONES} phones answer {len(counts)} questions", f"{lost} lost", "", "", "none lost", lost == 0)
    times = [arrived[page] - turned[page] for page in turned]
    work = f"From a page turn until {PHONES} phones show its question, 300 points"
    yield Row(work, f"{duration(statistics.median(times))}; at worst {duration(max(times))}", "", "", "", None)
    longest, working = max(starting, joining, *pauses)
    baseline, result = f"{duration(max(alone)[0])}, with no class", f"{duration(working)} of it the window's own work"
    yield Row("The window's longest pause in that class", duration(longest), baseline, result, "100 ms", longest <= 0.1)
