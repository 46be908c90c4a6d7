"""The formats, chosen by a file's extension."""

from collections.abc import Generator
from contextlib import closing
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Literal, NamedTuple

from ssl_core.scenes.files import replacing
from ssl_core.text import InputError, Text

from ..i18n import speaking

if TYPE_CHECKING:
    from .film import Film

MOST_KEY_STEPS, MOST_PLAYER_STEPS = 24, 200


class Format(NamedTuple):
    """`<module>.write(film, path)` is a generator that yields the share done."""

    title: Text
    module: str
    shows: Literal["animation", "one step", "key steps", "player"]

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
    ".pptx": Format(Text("PowerPoint slides"), "slides", "key steps"),
    ".html": Format(Text("Web page with a player"), "page", "player"),
}


def format_of(path: Path) -> Format:
    if path.suffix.lower() not in FORMATS:
        raise InputError(
            "Cannot tell the format of {file}. End its name with one of: {known}.",
            file=path.name,
            known=", ".join(FORMATS),
        )
    return FORMATS[path.suffix.lower()]


def steps_of(film: "Film", chosen: Format) -> tuple[list[int], Text | None]:
    """The steps that a file of this format shows, and their level of detail if they were thinned."""
    if chosen.shows == "one step":
        return [film.last], None
    if chosen.shows == "animation":
        return film.animation
    return film.pictures(MOST_KEY_STEPS if chosen.shows == "key steps" else MOST_PLAYER_STEPS)


def contents(film: "Film", chosen: Format) -> Text:
    """What a file of this format will hold, for the user."""
    if chosen.shows == "one step":
        return Text("Step {i} of {n}.", i=film.last + 1, n=film.length)
    steps, detail = steps_of(film, chosen)
    facts = {"n": len(steps), "total": film.last - film.first + 1, "seconds": film.duration(steps), "detail": detail}
    if chosen.shows != "animation":
        if detail is None:
            return Text("{n} {n:step|steps}.", **facts)
        return Text("Thinned to {n} of {total} steps (detail: {detail}).", **facts)
    if detail is None:
        return Text("{n} {n:step|steps}, {seconds:.0f} s.", **facts)
    return Text("Thinned to {n} of {total} steps, {seconds:.0f} s, to keep it short (detail: {detail}).", **facts)


def export(film: "Film", path: Path) -> Generator[float, None, None]:
    """Write the file a little at a time. Closing the generator cancels, and leaves `path` as it was."""
    chosen = format_of(path)
    chosen.check_installed()
    writer = import_module(f".{chosen.module}", __package__)
    with replacing(path) as scratch, closing(writer.write(film, scratch)) as writing:
        while True:
            with speaking(film.options.language):  # Between two shares, the window speaks its own language.
                done = next(writing, None)
            if done is None:
                return
            yield done
