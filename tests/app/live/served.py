"""`sslviz serve` on 127.0.0.1, as a user starts it."""

import gzip
import http.client
import json
import subprocess
import sys
import uuid
from contextlib import closing, contextmanager
from urllib.parse import urlsplit


class Served:
    def __init__(self, process):
        self.process, self.link = process, process.stdout.readline().strip()
        assert self.link.startswith("http://127.0.0.1:"), self.link

    def request(self, method, path, body=None, headers=()):
        with closing(http.client.HTTPConnection(urlsplit(self.link).netloc, timeout=120)) as connection:
            connection.request(method, path, body, {"Accept-Encoding": "gzip", **dict(headers)})
            response = connection.getresponse()
            data = response.read()
        return response.status, gzip.decompress(data) if response.getheader("Content-Encoding") else data

    def ask(self, ask, device=None, **entries):
        body = json.dumps({"ask": ask, **entries})
        status, data = self.request("POST", "/ask", body, {"X-Device": device or uuid.uuid4().hex})
        reply = json.loads(data)
        assert status == reply.get("status", 200)
        return reply


@contextmanager
def serving(*arguments, port=0):
    command = [sys.executable, "-m", "sslviz", "serve", *map(str, arguments), "--port", str(port)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Served(process)
        finally:
            process.terminate()
