"""A student's phone: a real browser, used by finger. The window goes on while a test waits for it."""

import json

from tests.app.export.page.conftest import PHONE

_ASK = """message => fetch("ask", {method: "POST", headers: {"X-Device": "curious"}, body: JSON.stringify(message)})
    .then(response => response.json())"""


class Phone:
    def __init__(self, browser, link, wait, device=PHONE):
        self.context, self.wait = browser.new_context(**device), wait
        self.page, self.errors, self._finished, self._received = self.context.new_page(), [], [], []
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("requestfinished", lambda request: self._finished.append(request))
        self.page.goto(link)

    def text(self, selector):
        found = self.page.locator(selector)
        return found.inner_text() if found.is_visible() else ""

    def reads(self, selector, words):
        try:
            self.wait(lambda: words in self.text(selector) or self.errors)
        except Exception as error:
            raise AssertionError(f"{selector} reads {self.text(selector)!r}, not {words!r}") from error
        assert not self.errors

    def tap(self, selector):
        self.page.locator(selector).tap()

    def received(self):
        """Each response since the page opened, as its request's message, if any, and all its bytes as text."""
        self.page.wait_for_timeout(1)  # Playwright hears of responses only during a call.
        while self._finished:
            request = self._finished.pop(0)
            response = request.response()
            self._received.append((request.post_data_json or {}, f"{response.headers}\n{response.text()}"))
        return self._received

    def replies(self, ask):
        return [(sent, json.loads(text.partition("\n")[2])) for sent, text in self.received() if sent.get("ask") == ask]

    def reload(self):
        self.received()
        self.page.reload()

    def ask(self, ask, **entries):
        """As a student might from the browser's console."""
        return self.page.evaluate(_ASK, {"ask": ask, **entries})

    def place_of(self, point):
        """On the screen, in the latest picture."""
        self.wait(lambda: not self.page.locator(".late, .turning").count())
        reply = [reply for _, reply in self.replies("picture") if "views" in reply][-1]
        (view, *_), (x, y) = reply["views"], reply["points"][point]
        box = self.page.locator("#picture").bounding_box()
        scale = box["width"] / reply["size"][0]
        return (
            box["x"] + scale * (view["left"] + view["width"] / 2 + (x - view["x"]) / view["unitX"]),
            box["y"] + scale * (view["top"] + view["height"] / 2 + (view["y"] - y) / view["unitY"]),
        )

    def tap_points(self, *points):
        for point in points:
            self.page.touchscreen.tap(*self.place_of(point))

    def drag(self, point, right, down):
        x, y = self.place_of(point)
        touch = self.context.new_cdp_session(self.page)
        for kind, share in (("touchStart", 0), ("touchMove", 0.5), ("touchMove", 1)):
            finger = {"x": x + share * right, "y": y + share * down}
            touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [finger]})
        touch.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})
