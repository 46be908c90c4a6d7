"""Each format is read back with a library that did not write it, where there is one."""

import html
import re
import subprocess
import sys
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from io import BytesIO
from xml.etree import ElementTree

import imageio.v2 as imageio
import imageio_ffmpeg
import numpy as np
import pytest
from PIL import Image, ImageSequence
from pptx import Presentation
from pypdf import PdfReader
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer
from sslviz import i18n
from sslviz.drawing.look import Look
from sslviz.drawing.theme import DARK, LIGHT
from sslviz.export.film import rgb_of
from sslviz.export.formats import FORMATS, export

from ssl_core.guide import Level
from ssl_core.scenes.builtin import builtin
from ssl_core.scenes.scene import Question
from ssl_core.text import InputError
from tests.app.export.pdf_text import text_on
from tests.app.films import difference, example_film, film_of, saved, short_film, where_color

AWKWARD = ("<b>x</b>", "=1+1", "{0}")
SVG = "{http://www.w3.org/2000/svg}"


def read_animation(path):
    with Image.open(path) as file:
        frames = [(np.array(frame.convert("RGB")), frame.info["duration"]) for frame in ImageSequence.Iterator(file)]
        return frames, file.info["loop"]


def texts_of(slide):
    return [shape.text_frame.text for shape in slide.shapes if shape.has_text_frame]


@pytest.mark.parametrize("theme", [LIGHT, DARK], ids=lambda theme: theme.name)
@pytest.mark.parametrize(("suffix", "tolerance"), [(".gif", 1), (".webp", 0)])
def test_an_animation_has_every_frame_loops_and_holds_the_last(tmp_path, suffix, tolerance, theme):
    film = example_film("tsvm", size=(481, 271), steps=(0, 2), look=Look(theme, pseudocode=True))
    frames, loops = read_animation(saved(film, tmp_path / f"a{suffix}"))
    drawn = list(film.frames())
    assert loops == 0 and len(frames) == len(drawn) > 3
    assert [milliseconds for _, milliseconds in frames] == [milliseconds for _, milliseconds, _ in drawn]
    assert frames[-1][1] > 2500
    assert (
        max(difference(read, rgb_of(image)) for (read, _), (image, *_) in zip(frames, drawn, strict=True)) <= tolerance
    )


@pytest.mark.parametrize("suffix", [".gif", ".webp"])
def test_frames_that_change_nothing_are_still_written(tmp_path, suffix):
    film = short_film(look=Look(caption=False), speed=1)
    drawn = [rgb_of(image) for image, *_ in film.frames()]
    assert any((a == b).all() for a, b in zip(drawn, drawn[1:], strict=False))
    frames, _ = read_animation(saved(film, tmp_path / f"a{suffix}"))
    assert sum(milliseconds for _, milliseconds in frames) == round(1000 * film.duration)


def test_a_gif_has_one_palette_so_that_what_stands_still_does_not_flicker(tmp_path):
    film = example_film("tsvm", size=(480, 270), steps=(1, 4))
    path = saved(film, tmp_path / "a.gif")
    content = path.read_bytes()
    controls = content.split(b"\x21\xf9\x04")[1:]
    frames = [frame for frame, _ in read_animation(path)[0]]
    assert len(controls) == len(frames)
    assert not any(control[14] & 0x80 for control in controls), "a frame has a color table of its own"
    drawn = [rgb_of(image) for image, *_ in film.frames()]
    still = (np.array(drawn) == drawn[0]).all(axis=(0, 3))
    assert all((frame[still] == frames[0][still]).all() for frame in frames)
    assert where_color(frames[0], LIGHT.classes[0]).any()


@pytest.mark.parametrize("algorithm", ["tsvm", "mixture-of-experts"])
def test_the_busiest_examples_make_gifs_under_five_megabytes(tmp_path, algorithm):
    assert saved(example_film(algorithm), tmp_path / "a.gif").stat().st_size < 5e6


def test_a_video_keeps_its_length_colors_and_an_odd_size(tmp_path):
    film = short_film(size=(481, 271))
    with imageio.get_reader(saved(film, tmp_path / "a.mp4"), "FFMPEG") as video:
        facts, last = video.get_meta_data(), [*video.iter_data()][-1]
    assert (facts["codec"], facts["size"]) == ("h264", (482, 272))
    assert facts["duration"] == pytest.approx(film.duration, abs=0.05)
    assert difference(last[:271, :481], rgb_of(film.image(film.last))) < 4


def frames_of_video(path, size):
    """Each stored frame, and the millisecond at which it appears."""
    decode = "-vf showinfo,scale=flags=accurate_rnd+full_chroma_int,setpts=N/TB -r 1 -pix_fmt rgb24 -f rawvideo -"
    read = subprocess.run([imageio_ffmpeg.get_ffmpeg_exe(), "-i", path, *decode.split()], capture_output=True)
    times = [round(1000 * float(seconds)) for seconds in re.findall(rb"pts_time:([\d.]+)", read.stderr)]
    return np.frombuffer(read.stdout, np.uint8).reshape(-1, size[1], size[0], 3)[: len(times)], np.array(times)


@pytest.mark.parametrize(("speed", "most_gaps"), [(1, 1000), (1, 2), (20, 1000)])
def test_a_video_shows_each_picture_at_its_time_with_few_repeats(tmp_path, monkeypatch, speed, most_gaps):
    monkeypatch.setattr("sslviz.export.mp4._MOST_GAPS", most_gaps)
    film = example_film("tsvm", size=(320, 180), steps=(1, 4), speed=speed, level=Level.DETAIL)
    frames, times = frames_of_video(saved(film, tmp_path / "a.mp4"), (320, 180))
    pictures, lengths = zip(*((light_of(rgb_of(image)), length) for image, length, _ in film.frames(40)), strict=True)
    pictures, frames, ends = np.array(pictures), light_of(frames), np.cumsum(lengths)
    assert times[0] == 0 and ends[-1] - times[-1] <= 40 and np.diff(times).max() <= 1000
    assert most_gaps == 2 or len(times) < len(pictures) + 12
    # A player may show the frame before a moment or the one after it.
    for moment in range(0, times[-1], 40):
        due = pictures[np.searchsorted(ends, moment, "right")]
        for frame in {np.searchsorted(times, moment), np.searchsorted(times, moment, "right") - 1}:
            assert np.abs(frames[frame] - due).max() < 40
    held = np.array([light_of(rgb_of(film.image(step))) for step in film.span])
    assert np.abs(np.diff(held, axis=0)).max(axis=(1, 2)).min() > 2 * 40, "another step would not pass for this one"


def light_of(rgb):
    return rgb @ np.float32([0.21, 0.72, 0.07])


def test_a_video_names_its_matrix_primaries_and_transfer(tmp_path):
    command = [imageio_ffmpeg.get_ffmpeg_exe(), "-i", saved(short_film(), tmp_path / "a.mp4")]
    # ffmpeg prints one name only if all three agree.
    assert re.search(r"yuv420p\(tv, bt709[,)]", subprocess.run(command, capture_output=True, text=True).stderr)


def test_without_the_encoder_the_message_says_how_to_get_it(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "imageio_ffmpeg", None)
    with pytest.raises(InputError, match=r'pip install "\.\[mp4\]"'):
        saved(short_film(), tmp_path / "a.mp4")
    assert list(tmp_path.iterdir()) == []


def test_a_png_is_the_last_chosen_step(tmp_path):
    film = example_film("tsvm", steps=(0, 5))
    assert difference(Image.open(saved(film, tmp_path / "a.png")), rgb_of(film.image(5))) == 0


@pytest.mark.parametrize("algorithm", ["tsvm", "constrained-kmeans", "label-propagation"])
def test_an_svg_is_the_same_picture_in_vectors_and_needs_no_font(tmp_path, algorithm):
    film = example_film(algorithm, steps=(8, 8), look=Look(pseudocode=True))
    path = saved(film, tmp_path / "a.svg")
    assert not {element.tag for element in ElementTree.parse(path).iter()} & {f"{SVG}image", f"{SVG}text"}
    image = QImage(960, 540, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        QSvgRenderer(str(path)).render(painter)
    # Qt's reader ignores clipping, so the comparison stays clear of the plot's rim.
    for part in (np.s_[70:440, 60:590], np.s_[:, 620:], np.s_[490:]):
        assert difference(rgb_of(image)[part], rgb_of(film.image(8))[part]) < 4


def test_a_huge_plot_is_embedded_as_a_picture_in_a_vector_file(tmp_path):
    path = saved(film_of(builtin("blobs", 20_000), "seeded-kmeans"), tmp_path / "a.svg")
    assert len(list(ElementTree.parse(path).iter(f"{SVG}image"))) == 1
    assert path.stat().st_size < 2e6


@pytest.mark.parametrize("language", ["en", "zh"])
def test_a_handout_has_the_key_steps_as_vectors_and_text(tmp_path, language):
    i18n.set_language("en" if language == "zh" else "zh")  # The window's language plays no part.
    film = example_film("means3vm", language=language)
    pages = PdfReader(saved(film, tmp_path / "a.pdf")).pages
    assert len(pages) == -(-len(film.timeline) // 3)
    assert not any(page.images for page in pages)
    words = "".join("".join(text_on(page) for page in pages).split())
    for index in (0, film.last):
        assert "".join(html.unescape(re.sub("<.*?>", "", film.sentences(index, rich=True)[0])).split()) in words
    assert any(letter >= "\u4e00" for letter in words) == (language == "zh")


def test_slides_have_a_picture_and_editable_words_for_each_step(tmp_path):
    film = example_film("tsvm", steps=(3, 5), heading="Lecture 13", questions=(Question(3, "Why?", "Because."),))
    slides = list(Presentation(saved(film, tmp_path / "a.pptx")).slides)
    titles = ["Why?", "Because.", "Lecture 13"]
    assert list(map(texts_of, slides)) == [[title, *film.sentences(3 + n)] for n, title in enumerate(titles)]
    pictures = [slide.shapes[1].image.blob for slide in slides]
    assert len(set(pictures)) == 3 and Image.open(BytesIO(pictures[0])).width == 1920
    lowered = [run.text for run in slides[0].shapes[2].text_frame.paragraphs[0].runs if run._r.rPr.get("baseline")]
    assert "u" in lowered


def test_a_comparison_has_a_named_sentence_for_each_run(tmp_path):
    film = film_of(builtin("moons", 60), "tsvm", "label-propagation", steps=(2, 2), language="zh")
    (slide,) = Presentation(saved(film, tmp_path / "a.pptx")).slides
    first, second = texts_of(slide)[1].split("\n")
    assert "SVM" in first and second.startswith("标记传播")


@pytest.mark.parametrize("name", [*AWKWARD, "a & b\x07"])
def test_class_names_stay_text_in_documents(tmp_path, name):
    film = short_film(classes=(name, "B", "C"), heading=name)
    step = next(index for index in range(film.last) if name in film.sentences(index)[0])
    film = film.with_options(replace(film.options, steps=(step, step)))
    shown = name.strip("\x07")
    drawing = ElementTree.parse(saved(film, tmp_path / "a.svg"))
    assert shown in drawing.findtext(f"{SVG}title") and shown in drawing.findtext(f"{SVG}desc")
    (slide,) = Presentation(saved(film, tmp_path / "a.pptx")).slides
    assert [shown in words for words in texts_of(slide)] == [True, True]
    printed = "".join(PdfReader(saved(film, tmp_path / "a.pdf")).pages[0].extract_text().split())
    assert printed.count("".join(shown.split())) == 3, "in the heading, the legend and the sentence"


@pytest.mark.parametrize("suffix", FORMATS)
def test_cancel_keeps_the_existing_file(tmp_path, suffix):
    path = tmp_path / f"a{suffix}"
    path.write_text("last year's")
    writing = export(short_film(), path)
    next(writing)
    writing.close()
    assert path.read_text() == "last year's" and list(tmp_path.iterdir()) == [path]


@contextmanager
def full_disk():
    """No file of this process or its children can pass 2 kB."""
    resource = pytest.importorskip("resource")
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (2000, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


@pytest.mark.parametrize("suffix", FORMATS)
def test_a_full_disk_is_an_error_that_names_the_file_and_keeps_it(tmp_path, suffix):
    path, film = tmp_path / f"a{suffix}", short_film()
    film = film.with_options(replace(film.options, steps=(film.last, film.last)))
    path.write_text("last year's")
    import_module(f"sslviz.export.{FORMATS[suffix].module}")  # Python must not cache half a module.
    with pytest.raises(OSError) as raised, full_disk():
        saved(film, path)
    assert raised.value.filename == str(path)
    assert path.read_text() == "last year's" and list(tmp_path.iterdir()) == [path]
