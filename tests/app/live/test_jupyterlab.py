"""A live player in a real JupyterLab, used with the mouse."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager, suppress

import nbformat
import psutil
import pytest
from playwright.sync_api import expect

# Nothing is fetched, and widgets are heard beside the running cell, which is the harder case.
OPTIONS = [
    "--no-browser",
    "--allow-root",
    "--ip=127.0.0.1",
    "--port=0",
    "--LabApp.news_url=None",
    "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
    "--LabApp.extension_manager=readonly",
    "--LabApp.expose_app_in_browser=True",
    "--ServerApp.jpserver_extensions=jupyter_lsp=False",
]
SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false"},
    "apputils-extension/kernels-settings": {"commsOverSubshells": "perCommTarget"},
}
CELLS = [
    'import sslviz\nfirst, other = sslviz.draw("self-training", ["cat", "dog"]), sslviz.draw()\nfirst',
    "display(first, other)",
    "import json\nprint(json.dumps([first.X.tolist(), first.y.tolist(), other.y.tolist()]))",
    'import os, time\nwhile not os.path.exists("free"): time.sleep(0.05)',
]
PATIENCE = 120_000
SESSION = "window.jupyterapp?.shell.currentWidget?.sessionContext"


@contextmanager
def jupyterlab(folder, cells, settings=SETTINGS):
    """The link to a notebook of these cells. All of Jupyter's own files go into `folder`."""
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python"}}
    notebook = nbformat.v4.new_notebook(cells=list(map(nbformat.v4.new_code_cell, cells)), metadata=kernel)
    nbformat.write(notebook, folder / "a.ipynb")
    for name, values in settings.items():
        path = folder / "config/lab/user-settings/@jupyterlab" / f"{name}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values))
    token = secrets.token_hex(16)
    env = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    env |= {f"JUPYTER_{name.upper()}_DIR": str(folder / name) for name in ("config", "data", "runtime")}
    env |= {"IPYTHONDIR": str(folder / "ipython"), "JUPYTER_TOKEN": token}
    with subprocess.Popen([sys.executable, "-m", "jupyterlab", *OPTIONS], cwd=folder, env=env) as process:
        try:
            yield f"http://127.0.0.1:{port_of(process, folder)}/doc/tree/a.ipynb?token={token}"
        finally:
            for each in [*psutil.Process(process.pid).children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    each.kill()


def port_of(process, folder):
    for _ in range(1200):
        assert process.poll() is None, "JupyterLab has ended."
        with suppress(StopIteration, ValueError):
            return json.loads(next(folder.glob("runtime/jpserver-*.json")).read_text())["port"]
        time.sleep(0.1)
    raise TimeoutError


def test_points_drawn_with_the_mouse_are_read_back_in_another_cell(browser, tmp_path):
    def run(number):
        page.locator(".jp-Cell .jp-InputPrompt").nth(number).click()
        page.keyboard.press("Control+Enter")

    def place(view, name, across):
        view.locator("#swatches").get_by_title(name).click()
        box = view.locator("#picture").bounding_box()
        view.locator("#picture").click(position={"x": across * box["width"], "y": box["height"] / 2})

    def wait_for(where, words):
        expect(where).to_contain_text(words, timeout=PATIENCE)

    with jupyterlab(tmp_path, CELLS) as link, browser.new_page(viewport={"width": 1100, "height": 2600}) as page:
        page.set_default_timeout(PATIENCE)
        page.goto(link)
        page.wait_for_function(f"{SESSION}?.session?.kernel?.status === 'idle'")
        run(0)
        run(1)
        first, twin, other = (page.frame_locator(".jp-OutputArea iframe").nth(number) for number in range(3))
        notice = page.locator(".jp-OutputArea [role=status]").first
        wait_for(twin.locator("#sentence"), "There are no points")
        place(first, "cat", 0.3)
        wait_for(twin.locator("#sentence"), "Only one class is labeled")
        place(twin, "dog", 0.7)
        wait_for(first.locator("#place"), "step")

        run(3)
        page.wait_for_function(f"{SESSION}.session.kernel.status === 'busy'")
        place(first, "unlabeled", 0.4)
        wait_for(notice, "The kernel is busy")
        (tmp_path / "free").touch()
        expect(notice).to_be_hidden(timeout=PATIENCE)

        first.locator("#open-form").click()
        first.locator("#algorithm").select_option("harmonic")
        wait_for(first.locator("#heading"), "Harmonic")
        page.locator(".jp-OutputArea iframe").first.evaluate("frame => frame.srcdoc += ' '")
        expect(first.locator("#open-form")).to_have_attribute("aria-expanded", "false", timeout=PATIENCE)
        wait_for(first.locator("#heading"), "Harmonic")
        wait_for(other.locator("#sentence"), "There are no points")

        # No other frame or script speaks for the player.
        page.evaluate("postMessage({edits: []}, '*')")
        run(2)
        X, y, other_y = json.loads(page.locator(".jp-Cell").nth(2).locator(".jp-OutputArea pre").inner_text())
        assert (y, other_y) == (["cat", "dog", None], [])
        (cat, height), (dog, _), (between, _) = X
        assert cat < 0 < dog and (between - cat) / (dog - cat) == pytest.approx(1 / 4, abs=0.01) and abs(height) < 1

        page.evaluate(f"void {SESSION}.restartKernel()")
        wait_for(notice, "The kernel has stopped")
