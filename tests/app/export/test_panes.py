"""Panes in exports, through the command's flags."""

from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfReader
from sslviz.cli.main import main
from sslviz.drawing.look import Look
from sslviz.drawing.theme import DARK, LIGHT
from sslviz.export.film import rgb_of
from sslviz.export.formats import FORMATS

from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.scenes.scene_file import save_lesson
from tests.app.films import difference, example_film, saved

HARMONIC = ["example", "-a", "harmonic", "--steps", "4"]


def exported(path, *words):
    assert main(["export", *map(str, words), "-o", str(path)]) == 0
    return path


@pytest.mark.parametrize(
    ("flags", "look"),
    [
        ("--inside", Look(inside="")),
        ("--inside matrix --formula", Look(inside="matrix", formula=True)),
        ("--charts --why 7", Look(charts=True, why=True, point=6)),
    ],
)
def test_each_flag_adds_its_pane(tmp_path, flags, look):
    picture = Image.open(exported(tmp_path / "a.png", *HARMONIC, *flags.split()))
    assert difference(picture, rgb_of(example_film("harmonic", look=look).image(3))) == 0
    assert difference(picture, rgb_of(example_film("harmonic").image(3))) > 1


def test_an_export_starts_from_the_scenes_panes(tmp_path):
    scene = builtin("moons", 30).with_setup(Setup("harmonic"))
    for name, panes in (("plain", ()), ("full", ("inside", "charts"))):
        save_lesson(Lesson((replace(scene, panes=panes),)), tmp_path / f"{name}.json")

    def picture(name, *flags):
        return exported(tmp_path / "a.png", tmp_path / f"{name}.json", *flags).read_bytes()

    assert picture("full") == picture("plain", "--inside", "--charts") != picture("plain")
    assert picture("full", "--no-inside", "--no-charts") == picture("plain")


@pytest.mark.parametrize(
    ("flags", "status", "words"),
    [
        ("--inside hinge", 2, "no inside view 'hinge'. This run has: neighbors"),
        ("--why 0", 2, "from 1 to 200"),
        ("--why 201", 2, "from 1 to 200"),
        ("-a supervised -a seeded-kmeans --inside", 0, "no room for inside views"),
    ],
)
def test_what_cannot_be_shown_is_said(tmp_path, capsys, flags, status, words):
    assert main(["export", *HARMONIC, *flags.split(), "-o", str(tmp_path / "a.png")]) == status
    assert words in capsys.readouterr().err


def test_a_handout_has_the_panes_words_as_text(tmp_path):
    path = exported(tmp_path / "a.pdf", *HARMONIC, "--inside", "--why", "7")
    words = "".join(PdfReader(path).pages[0].extract_text().split())
    assert "x7atstep4" in words and "heaviestedgesofx7" in words


@pytest.mark.parametrize("theme", [LIGHT, DARK])
def test_a_gifs_palette_holds_the_panes_colors(tmp_path, theme):
    film = example_film("label-propagation", look=Look(theme, inside="", charts=True), steps=(8, 8))
    with Image.open(saved(film, tmp_path / "a.gif")) as file:
        gif = np.asarray(file.convert("RGB"), int)
    assert (np.abs(gif - rgb_of(film.image(8))).max(axis=2) > 12).mean() < 0.005


@pytest.mark.parametrize("suffix", sorted(set(FORMATS) - {".mp4"}))
def test_a_slide_alone_is_a_film_of_one_step(tmp_path, capsys, suffix):
    save_lesson(Lesson((Scene(slide="# Costs\n$$C_u < C_l$$"),)), tmp_path / "slide.json")
    assert exported(tmp_path / f"a{suffix}", tmp_path / "slide.json").stat().st_size > 500
    assert "1 step" in (said := capsys.readouterr().err) or "Step 1 of 1" in said
