"""A student at the live page, in a real browser."""

import io
import json
from contextlib import contextmanager

import numpy as np
from PIL import Image
from playwright.sync_api import expect

expect.set_options(timeout=30_000)

LAPTOP = {"viewport": {"width": 1366, "height": 657}}


def phone(width=390, height=844):
    return {"viewport": {"width": width, "height": height}, "has_touch": True, "is_mobile": True}


class Student:
    """`asked` holds the page's requests. `hold` and `refuse` stand between it and the server."""

    def __init__(self, page, served):
        self.page, self.served, self.asked, self.held, self.errors = page, served, [], [], []
        self.hold = self.refuse = lambda message: None
        page.on("pageerror", lambda error: self.errors.append(error.stack))
        page.on("console", lambda said: "Failed to load resource" in said.text or self.errors.append(said.text))
        page.route("**/ask", self._pass_on)

    def _pass_on(self, route):
        self.asked.append(message := route.request.post_data_json)
        if status := self.refuse(message):
            route.fulfill(status=status, json={"refused": f"Refused with {status}.", "status": status})
        elif self.hold(message):
            self.held.append(route)
        else:
            route.continue_()

    def __getitem__(self, name):
        return self.page.locator(f"#{name}")

    def open(self, address):
        self.page.goto("about:blank")
        self.page.goto(self.served.link + address)
        self["player"].wait_for()
        return self.settle()

    def settle(self):
        self.page.locator("#player:not(.late, .turning)").wait_for()
        return self

    def until(self, is_so):
        for _ in range(3000):
            if is_so():
                return
            self.page.wait_for_timeout(20)
        raise AssertionError("it never came to pass")

    def press(self, *names):
        for name in names:
            self[name].click()
            self.settle()

    def pictures(self):
        return [message for message in self.asked if message["ask"] == "picture"]

    @property
    def edits(self):
        return self.pictures()[-1]["edits"]

    def told(self, **entries):
        """What the server answers to the page's last request for a picture, asked again from outside."""
        return self.served.ask(**self.pictures()[-1] | {"small": False} | entries)

    def on_screen(self, reply, place, plot=0):
        """Where a point, or a place in data coordinates, lies."""
        (x, y), view = reply["points"][place] if isinstance(place, int) else place, reply["views"][plot]
        box = self["picture"].bounding_box()
        zoom = box["width"] / reply["size"][0]
        return np.array([box["x"], box["y"]]) + zoom * np.array(
            [
                view["left"] + view["width"] / 2 + (x - view["x"]) / view["unitX"],
                view["top"] + view["height"] / 2 + (view["y"] - y) / view["unitY"],
            ]
        )

    def class_seen(self, pixel):
        """0 for the first class's blue, 1 for the second's orange, and None for anything paler."""
        clip = {"x": round(pixel[0]), "y": round(pixel[1]), "width": 1, "height": 1}
        color = Image.open(io.BytesIO(self.page.screenshot(clip=clip))).convert("RGB").getpixel((0, 0))
        # A student's own picture is a JPEG. The palest sure shade differs from its class's color by over 30.
        misses = np.abs(np.subtract([(0x00, 0x72, 0xB2), (0xE6, 0x9F, 0x00)], color)).max(axis=1)
        return int(misses.argmin()) if misses.min() < 16 else None

    def drag(self, start, end, by="mouse"):
        if by == "mouse":
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=6)
            self.page.mouse.up()
        else:
            screen = self.page.context.new_cdp_session(self.page)
            for count, (x, y) in enumerate(np.linspace(start, end, 7).tolist()):
                touch = {"type": "touchMove" if count else "touchStart", "touchPoints": [{"x": x, "y": y}]}
                screen.send("Input.dispatchTouchEvent", touch)
            screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

    def tap(self, pixel):
        self.page.mouse.click(*pixel)

    def link(self):
        self.press("open-link")
        expect(self["sharing"]).to_be_visible()
        link = self["link"].input_value()
        self.press("close-link")
        return link.removeprefix(self.served.link)

    def stored_edits(self):
        works = json.loads(self.page.evaluate("localStorage.getItem('sslviz.works')"))
        return works[0]["edits"]


@contextmanager
def student_at(browser, served, address, device=LAPTOP):
    """The page may report no error."""
    context = browser.new_context(**device)
    context.set_default_timeout(60_000)
    try:
        student = Student(context.new_page(), served)
        yield student.open(address)
        assert student.errors == []
    finally:
        context.close()
