"""The note about letters that an export can show only as boxes."""

from ssl_core.text import Text

from ..drawing.type import has_no_font
from .film import Film

_MOST_NAMED = 8


def with_note_on_letters(film: Film, what: Text) -> Text:
    """`what`, followed by a note if the user's words have letters that no font has."""
    words = [film.title, *film.scene.classes, *map(film.prompt, range(film.first, film.last + 1))]
    plane = film.stage(film.last).shots[0].plane
    words += [*map(str, plane.axis_names), *(name for names in plane.categories for name in names or ())]
    missing = [letter for letter in dict.fromkeys("".join(words)) if has_no_font(letter)]
    if not missing:
        return what
    return Text(
        "{what} No font on this computer has {letters}, so the pictures show boxes. Install a font that has them.",
        what=what,
        letters=" ".join(missing[:_MOST_NAMED]) + " …" * (len(missing) > _MOST_NAMED),
    )
