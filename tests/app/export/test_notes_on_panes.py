"""An export names the panes that its own picture has no room for."""

import pytest
from sslviz.drawing.layout import PANE_TITLES
from sslviz.drawing.look import Look
from sslviz.export import film as films
from sslviz.export.formats import FORMATS, notes_on
from sslviz.export.pdf import slides

from tests.app.films import example_film, saved


@pytest.mark.parametrize("ending", [".pdf", ".slides.pdf", ".pptx", ".png"])
@pytest.mark.parametrize("slide", ["", "Some words"])
def test_the_note_names_the_panes_that_were_not_drawn(qapp, monkeypatch, tmp_path, ending, slide):
    look, missing, draw = Look(inside="", formula=True, charts=True), set(), films.draw_stage
    film = example_film("tsvm", look=look, slide=slide, steps=(5, 5), size=(1280, 540))
    for module in (films, slides):
        monkeypatch.setattr(module, "draw_stage", lambda *given: (draw(*given), missing.update(given[-1].left_out)))
    saved(film, tmp_path / f"film{ending}")
    said = " ".join(map(str, notes_on(film, FORMATS[ending])))
    assert {name for name, title in PANE_TITLES.items() if str(title) in said} == missing
