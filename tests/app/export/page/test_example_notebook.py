"""The example notebook runs in a real kernel with no display, and its players play side by side."""

import os

import nbformat
from nbclient import NotebookClient

from tests.phrases import ROOT


def test_the_example_runs_and_its_players_keep_apart(tmp_path, request):
    notebook = nbformat.read(ROOT / "docs" / "exercises.ipynb", as_version=4)
    bare = {name: value for name, value in os.environ.items() if "DISPLAY" not in name and "QT_" not in name}
    client = NotebookClient(notebook, timeout=120, coalesce_streams=True, resources={"metadata": {"path": tmp_path}})
    client.execute(env=bare | {"IPYTHONDIR": str(tmp_path)})
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert [output.text for output in outputs if output.get("name") == "stderr"] == []
    said = "\n".join(output.get("text") or output.data["text/plain"] for output in outputs)
    assert "my_tsvm on 40 points" in said
    assert said.count("95% interval") == 2
    accuracy = dict(line.split(": ") for line in outputs[-1].text.splitlines())
    assert float(accuracy["self-training"]) < float(accuracy["TSVM"])

    players = [output.data["text/html"] for output in outputs if "text/html" in output.get("data", ())]
    page = request.getfixturevalue("browser").new_page()
    page.set_content("".join(players))
    first, second = (page.frame_locator("iframe").nth(number) for number in range(2))
    for player in (first, second):
        player.locator("#picture").wait_for()
    before = [player.locator("#place").inner_text() for player in (first, second)]
    first.locator("#forward").click()
    assert first.locator("#place").inner_text() != before[0]
    assert second.locator("#place").inner_text() == before[1]
