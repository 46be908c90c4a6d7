"""`sslviz serve`, from its command line to its answers over HTTP."""

import json
import socket
import time
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from threading import Thread
from urllib.parse import urlsplit

import psutil
import pytest
from sslviz.cli.main import main
from sslviz.live.limits import MOST_AT_ONCE, MOST_BYTES

from tests.app.live.served import serving

LESSON = """---
title: Week nine
---

# Why it helps

Keep the margin wide.

::: notes
PRIVATE notes.
:::

# Two moons

```sslviz
source: moons
points: 60
algorithm: label-propagation
```

::: {.question step=2}
Will a label cross the gap?
:::

::: answer
PRIVATE answer.
:::

# My own

```sslviz
source: moons
points: 20
algorithm: mine.py
```
"""
MINE = """
from pathlib import Path
import numpy as np
from ssl_core import show

def ran(what):
    with Path(__file__).with_name("ran.txt").open("a") as file:
        file.write(what)

ran("loaded ")

def mine(X, y):
    ran("called ")
    show(np.maximum(y, 0), "All the first class.")
    return np.maximum(y, 0)
"""
EDITS = [["move", 3, 0.5, 0.25], ["label", 7, 1], ["set", "n_neighbors", 5]]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("lesson")
    (folder / "week9.md").write_text(LESSON)
    (folder / "mine.py").write_text(MINE)
    return folder


@pytest.fixture(scope="module")
def server(folder):
    with serving(folder / "week9.md", "-a", folder / "mine.py") as served:
        yield served


def test_it_listens_only_on_this_machine(server):
    listening = [each.laddr for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert [(each.ip, each.port) for each in listening] == [("127.0.0.1", urlsplit(server.link).port)]


def test_own_code_ran_at_the_start_and_no_request_runs_it(server, folder):
    ran = (folder / "ran.txt").read_text()
    assert ran.count("called") == 1
    assert not server.ask("page", page=2)["can"]["change"]
    assert server.ask("picture", page=2, step=1)["sentences"] == ["All the first class."]
    assert server.ask("recording", page=2)["layout"]["drawings"]
    for entries in ({"edits": [["erase", 0]]}, {"why": 0}, {"inside": ""}):
        assert server.ask("picture", page=2, **entries)["status"] == 403
    assert server.ask("picture", page=1, edits=[["algorithm", "mine.py"]])["status"] == 400
    assert (folder / "ran.txt").read_text() == ran


def test_no_reply_holds_a_note_a_written_answer_or_a_path(server, folder):
    replies = [server.request("GET", "/")[1].decode(), server.ask("lesson")]
    replies += [server.ask(ask, page=page) for ask in ("page", "picture") for page in range(3)]
    everything = json.dumps(replies)
    assert "Will a label cross" in everything and "Keep the margin" in everything
    assert "PRIVATE" not in everything and folder.name not in everything


@pytest.mark.parametrize("path", ["/week9.md", "/../mine.py", "/ask", "/%2e%2e/ran.txt"])
def test_an_address_names_no_file(server, path):
    assert server.request("GET", path) == (404, b"There is nothing at this address.")


def test_it_answers_under_any_folder_that_a_proxy_leaves(server):
    assert server.request("GET", "/ml/week9/") == server.request("GET", "/")
    assert json.loads(server.request("POST", "/ml/week9/ask", '{"ask": "lesson"}')[1])["title"] == "Week nine"


@contextmanager
def balancer(copies):
    """A reverse proxy that serves /ml/week9, and gives each request to the next of the copies."""
    turns = count()

    class Proxy(BaseHTTPRequestHandler):
        def do_GET(self):
            body, path = self.rfile.read(int(self.headers.get("Content-Length", 0))), self.path
            status, reply = 404, b""
            if path.startswith("/ml/week9"):
                copy = copies[next(turns) % len(copies)]
                status, reply = copy.request(self.command, path.removeprefix("/ml/week9") or "/", body, self.headers)
            self.send_response(status)
            self.end_headers()
            self.wfile.write(reply)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Proxy) as proxy:
        Thread(target=proxy.serve_forever, args=(0.01,)).start()
        try:
            yield f"http://127.0.0.1:{proxy.server_port}/ml/week9"
        finally:
            proxy.shutdown()


def test_a_student_works_with_two_copies_behind_a_proxy_and_loses_nothing_when_one_ends(server, folder, browser, capfd):
    edition = server.ask("lesson")["pages"][1]["edition"]
    request = {"page": 1, "edition": edition, "edits": EDITS, "step": 2, "why": 5, "inside": ""}

    def place_points(first, last):
        for number in range(first, last):
            page.locator("#picture").click(position={"x": 300 + 40 * number, "y": 200})
            page.wait_for_function("n => window.points === n", arg=61 + number, polling=20, timeout=120_000)

    with balancer(copies := []) as link, browser.new_page(bypass_csp=True) as page:
        page.add_init_script("document.addEventListener('drawn', ({ detail }) => points = detail?.points?.length)")
        with serving(folder / "week9.md", "-a", folder / "mine.py") as second:
            assert second.ask("picture", **request) == server.ask("picture", **request)
            children = psutil.Process(second.process.pid).children(recursive=True)
            unfinished = socket.create_connection(("127.0.0.1", urlsplit(second.link).port))
            unfinished.sendall(b"POST /ask HTTP/1.1\r\nHost: a\r\nContent-Length: 50\r\n\r\n{")
            copies.append(second)
            page.route(
                "**/ask", lambda route: route.abort() if "recording" in route.request.post_data else route.continue_()
            )
            page.goto(f"{link}#scene=2")
            page.locator("#place-tool").click()
            place_points(0, 1)
            copies.append(server)
            place_points(1, 3)
            copies.remove(second)
        place_points(3, 4)
    unfinished.close()
    assert len(children) >= 2 and "Traceback" not in capfd.readouterr().err
    deadline = time.monotonic() + 60
    while (left := [each for each in children if _is_alive(each)]) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert left == []


def _is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_students_edits_are_theirs_alone(server):
    before = server.ask("picture", page=1)
    assert server.ask("picture", page=1, edits=EDITS)["points"][3] == pytest.approx([0.5, 0.25])
    assert server.ask("picture", page=1, edits=[["label", 7, -1]])["points"] == before["points"]
    assert server.ask("picture", page=1, edition="0123456789", edits=EDITS)["status"] == 409
    assert server.ask("page", page=3)["refused"] == "This lesson has no page 4."


@pytest.mark.parametrize(
    ("body", "status"),
    [(b"", 400), (b"\xff{", 400), (b"[1]", 400), (b"[" * 50_000, 400), (b" " * (MOST_BYTES + 1), 413)],
    ids=["empty", "no text", "no object", "deep", "large"],
)
def test_a_broken_request_is_refused(server, body, status):
    got, reply = server.request("POST", "/ask", body)
    assert got == json.loads(reply)["status"] == status


def test_a_device_past_its_rate_is_refused_and_the_others_are_not(server):
    replies = (server.ask("open", device="greedy") for _ in range(200 * MOST_AT_ONCE))
    assert next(count for count, reply in enumerate(replies) if reply["status"] == 429) >= MOST_AT_ONCE
    assert "image" in server.ask("picture", page=1, edits=EDITS)


def test_clients_that_never_finish_their_request_stall_nobody(server):
    address = urlsplit(server.link)
    silent = [socket.create_connection((address.hostname, address.port)) for _ in range(20)]
    for connection in silent:
        connection.sendall(b"POST /ask HTTP/1.1\r\nHost: a\r\nContent-Length: 50\r\n\r\n{")
    assert "image" in server.ask("picture", page=1, edits=EDITS)
    for connection in silent:
        connection.close()


def test_a_worker_that_dies_is_replaced(server):
    server.ask("lesson")
    for child in psutil.Process(server.process.pid).children():
        for worker in child.children():
            worker.kill()
            worker.wait(60)
    assert "image" in server.ask("picture", page=1, edits=EDITS)


def test_a_port_that_is_taken_and_an_option_for_one_scene_are_named(capsys):
    with closing(socket.create_server(("127.0.0.1", 0))) as taken:
        port = taken.getsockname()[1]
        assert main(["serve", "moons", "--port", str(port)]) == 2
    assert f"cannot listen on 127.0.0.1, port {port}" in capsys.readouterr().err
    assert main(["serve", "chapter-13", "-a", "tsvm"]) == 2
    assert "--algorithm is for one scene" in capsys.readouterr().err


def test_a_lessons_python_file_runs_only_if_it_is_named(folder, capsys):
    assert main(["serve", str(folder / "week9.md")]) == 2
    assert "To allow it, add: -a" in capsys.readouterr().err
