"""The formats, chosen by a file's extension."""

from collections.abc import Generator
from contextlib import closing, nullcontext
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ssl_core.fitting.threads import threads_for
from ssl_core.scenes.files import replacing
from ssl_core.text import InputError, Text

from ..i18n import speaking

if TYPE_CHECKING:
    from .deck import Deck
    from .film import Film

MOST_KEY_STEPS, MOST_PLAYER_STEPS = 24, 200


class Format(NamedTuple):
    """`<module>.write(film, path)` is a generator that yields the share done.

    A format that holds a whole lesson also has `<module>.write_deck(deck, path)`.
    """

    title: Text
    module: str
    shows: Literal["animation", "one step", "key steps", "player"]

    @property
    def holds_lesson(self) -> bool:
        return self.shows in ("key steps", "player")

    @property
    def is_document(self) -> bool:
        return self.shows == "key steps"

    @property
    def is_handout(self) -> bool:
        """It is made to be given to students, so it has notes and written answers only if they are asked for."""
        return self.module in ("pdf", "pdf.slides", "page")

    def check_holds_lesson(self) -> None:
        if not self.holds_lesson:
            raise InputError(
                "This format ({format}) holds only one scene. Choose one scene, or save the whole lesson as: {known}.",
                format=self.title,
                known=", ".join(suffix for suffix, each in FORMATS.items() if each.holds_lesson),
            )

    def check_installed(self) -> None:
        if self.module == "mp4" and find_spec("imageio_ffmpeg") is None:
            raise InputError(
                'MP4 needs the optional video encoder. In the folder of the sslviz source, run: pip install ".[mp4]"'
            )


FORMATS = {
    ".gif": Format(Text("GIF animation"), "gif", "animation"),
    ".mp4": Format(Text("MP4 video"), "mp4", "animation"),
    ".webp": Format(Text("WebP animation"), "webp", "animation"),
    ".png": Format(Text("PNG picture of one step"), "png", "one step"),
    ".svg": Format(Text("SVG drawing of one step"), "svg", "one step"),
    ".pdf": Format(Text("PDF handout"), "pdf", "key steps"),
    ".slides.pdf": Format(Text("PDF slides"), "pdf.slides", "key steps"),
    ".pptx": Format(Text("PowerPoint slides"), "slides", "key steps"),
    ".html": Format(Text("Web page with a player"), "page", "player"),
}


def ending_of(path: Path) -> str:
    """The longest key of `FORMATS` that the name ends with, if any."""
    return max((ending for ending in FORMATS if path.name.lower().endswith(ending)), key=len, default="")


def format_of(path: Path) -> Format:
    if not ending_of(path):
        raise InputError(
            "Cannot tell the format of {file}. End its name with one of: {known}.",
            file=path.name,
            known=", ".join(FORMATS),
        )
    return FORMATS[ending_of(path)]


def steps_of(film: "Film", chosen: Format) -> list[int]:
    """The steps that a file of this format shows."""
    if chosen.shows == "one step":
        return [film.last]
    if chosen.shows == "animation":
        return [beat.step for beat in film.animation]
    return film.pictures(MOST_KEY_STEPS if chosen.shows == "key steps" else MOST_PLAYER_STEPS)


def contents(film: "Film", chosen: Format) -> Text:
    """What a file of this format will hold, for the user."""
    if film.n_screens > 1 and not chosen.holds_lesson:
        return Text(
            "{steps} The slide fills {n} screens, and only the first is shown. PowerPoint and PDF hold them all.",
            steps=_steps_held(film, chosen),
            n=film.n_screens,
        )
    return _steps_held(film, chosen)


def _steps_held(film: "Film", chosen: Format) -> Text:
    if chosen.shows == "one step":
        return Text("Step {i} of {n}.", i=film.last + 1, n=film.length)
    n, total = len(steps_of(film, chosen)), len(film.span)
    if chosen.shows != "animation":
        if n == total:
            return Text("{n} {n:step|steps}.", n=n)
        return Text("{n} of the {total} steps.", n=n, total=total)
    if n == total:
        return Text("{n} {n:step|steps}, {seconds:.0f} s.", n=n, seconds=film.duration)
    return Text("Steps {a} to {b}, in {seconds:.0f} s.", a=film.first + 1, b=film.last + 1, seconds=film.duration)


def notes_on(film: "Film", chosen: Format, in_lesson: bool = False) -> list[Text]:
    """What the user should know of a file of this format. A writer's `staged` gives the film that it draws."""
    has_panes = chosen.is_document and film.runs and film.options.look.panes
    staged = getattr(import_module(f".{chosen.module}", __package__), "staged", None) if has_panes else None
    return list(film.notes(chosen.is_document, staged(film, in_lesson) if staged else None))


def lesson_contents(n_pages: int, student: bool) -> Text:
    """What a file of a whole lesson will hold, for the user."""
    if student:
        return Text("The whole lesson, {n} {n:page|pages}, without the notes and the written answers.", n=n_pages)
    return Text("The whole lesson, {n} {n:page|pages}, with the notes and the written answers.", n=n_pages)


def export(film: "Film", path: Path) -> Generator[float, None, None]:
    """Write the file a little at a time. Closing the generator cancels, and leaves `path` as it was."""
    format_of(path).check_installed()
    yield from _write("write", film, [film], film.options.language, path)


def export_deck(deck: "Deck", path: Path) -> Generator[float, None, None]:
    """As `export`, for a whole lesson."""
    format_of(path).check_holds_lesson()
    yield from _write("write_deck", deck, [page.film for page in deck.pages], deck.language, path)


def _write(
    function: str, content: "Film | Deck", films: "list[Film]", language: str, path: Path
) -> Generator[float, None, None]:
    sizes = [len(film.scene) for film in films if film.runs]
    write = getattr(import_module(f".{format_of(path).module}", __package__), function)
    with replacing(path) as scratch, closing(write(content, scratch)) as writing:
        while True:
            # Between two shares, the window speaks its own language. Idle threads would spin after each product.
            with speaking(language), threads_for(max(sizes)) if sizes else nullcontext():
                done = next(writing, None)
            if done is None:
                return
            yield done
