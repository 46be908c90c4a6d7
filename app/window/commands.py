"""Every command, as a table. Menus, the toolbar and the list of shortcuts are all made from it."""

from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QActionGroup, QKeySequence

from ssl_core.text import Text

from ..drawing.icons import icon
from ..drawing.theme import Theme
from ..i18n import LANGUAGES, say

CLASS_BUTTONS = 8


class Command(NamedTuple):
    text: Text
    keys: str = ""
    """Shortcuts, separated by spaces."""
    icon: str = ""
    short: Text | None = None
    """Under its icon in the toolbar."""
    checkable: bool = False


TOOLS = {
    "select": Command(Text("Select and move"), "V", "select", Text("Select")),
    "place": Command(Text("Place a point"), "P", "place", Text("Place")),
    "spray": Command(Text("Spray points"), "B Shift+B", "spray", Text("Spray")),
    "erase": Command(Text("Erase points"), "E Shift+E", "erase", Text("Erase")),
    "pan": Command(Text("Pan"), "H", "pan"),
    **{f"class_{label}": Command(Text("Label"), str(label + 1)) for label in range(CLASS_BUTTONS)},
    "other_class": Command(Text("Label with another class…"), "9", short=Text("Other")),
    "unlabel": Command(Text("Unlabel"), "0 U", "unlabel"),
    "must_link": Command(Text("Must-link"), "M", "must_link"),
    "cannot_link": Command(Text("Cannot-link"), "C", "cannot_link"),
    "first_means": Command(Text("Pick the first means"), "K", "first_means", Text("Means")),
    "new_point": Command(Text("Drop a new point"), "N", "new_point", Text("New point")),
}
THEME_CHOICES = {"light": Command(Text("Light theme")), "dark": Command(Text("Dark theme"))}
LANGUAGE_CHOICES = {code: Command(Text("{name}", name=name)) for code, name in LANGUAGES.items()}

COMMANDS = {
    "new": Command(Text("New"), "Ctrl+N"),
    "open": Command(Text("Open…"), "Ctrl+O"),
    "save": Command(Text("Save"), "Ctrl+S"),
    "save_as": Command(Text("Save as…"), "Ctrl+Shift+S"),
    "save_for_students": Command(Text("Save a copy for students…")),
    "export": Command(Text("Export an animation, slides or a handout…"), "Ctrl+E", "export", Text("Export")),
    "export_step": Command(Text("Export this step as a picture…"), "Ctrl+Shift+E"),
    "export_results": Command(Text("Export the results as CSV…")),
    "export_points": Command(Text("Save the points as CSV…")),
    "quit": Command(Text("Quit"), "Ctrl+Q"),
    "undo": Command(Text("Undo"), "Ctrl+Z"),
    "redo": Command(Text("Redo"), "Ctrl+Shift+Z Ctrl+Y"),
    "paste": Command(Text("Paste a table"), "Ctrl+V"),
    "select_all": Command(Text("Select all"), "Ctrl+A"),
    "delete": Command(Text("Erase the selected points"), "Del Backspace"),
    "escape": Command(Text("Cancel, or leave presenter mode"), "Esc", short=Text("Leave")),
    "add_class": Command(Text("Add a class"), "Ctrl+K", "add", Text("Class")),
    "rename_classes": Command(Text("Rename the classes…")),
    "clear_labels": Command(Text("Remove all labels")),
    "clear_links": Command(Text("Remove links, first means and new points")),
    "clear": Command(Text("Clear the canvas"), "Ctrl+Del", "clear", Text("Clear")),
    "generate": Command(Text("Generate with size, noise and seed…"), "Ctrl+D"),
    "open_folder": Command(Text("Open a folder…")),
    "import_table": Command(Text("Import a table…"), "Ctrl+I"),
    "import_links": Command(Text("Import links…")),
    "import_edges": Command(Text("Import edges…")),
    "keep_labels": Command(Text("Keep a few labels per class…")),
    "standardize": Command(Text("Standardize"), checkable=True),
    "run": Command(Text("Run"), "Ctrl+R"),
    "live": Command(Text("Live: run again after every edit"), "Ctrl+L Ctrl+Shift+L", checkable=True),
    "play": Command(Text("Play or pause"), "Space", "play"),
    "first": Command(Text("First step"), "Home", "first"),
    "back": Command(Text("Previous step"), "Left", "back"),
    "forward": Command(Text("Next step"), "Right", "forward"),
    "previous_round": Command(Text("Previous round"), "Up"),
    "next_round": Command(Text("Next round"), "Down .", "next_round"),
    "last": Command(Text("Last step"), "End", "last"),
    "page_back": Command(Text("Clicker: back"), "PgUp", short=Text("Back")),
    "page_forward": Command(Text("Clicker: the next line, stop or page"), "PgDown", short=Text("Forward")),
    "slower": Command(Text("Slower"), "["),
    "faster": Command(Text("Faster"), "]"),
    "loop": Command(Text("Loop"), "L", "loop", checkable=True),
    "why": Command(Text("Why this point?…"), "Ctrl+G"),
    "experiment": Command(Text("Did the unlabeled points help?…"), "Ctrl+T"),
    "zoom_in": Command(Text("Zoom in"), "+ ="),
    "zoom_out": Command(Text("Zoom out"), "-"),
    "fit": Command(Text("Fit all points"), "F", "fit", Text("Fit")),
    "truth": Command(Text("Show the truth"), "T", checkable=True),
    "numbers": Command(Text("Number the points when they are few"), checkable=True),
    "show_inside": Command(Text("Show the inside view"), "I", "inside", Text("Inside"), True),
    "next_inside": Command(Text("Next inside view"), "Shift+I"),
    "show_formula": Command(Text("Show the objective and the formula"), "O", "", Text("Formula"), True),
    "show_charts": Command(Text("Show the charts on the canvas"), "G", "", Text("Charts"), True),
    "show_pseudocode": Command(Text("Show the pseudocode on the canvas"), "A", "", Text("Pseudocode"), True),
    "show_why": Command(Text("Show Why? on the canvas"), "W Shift+W", "", Text("Why?"), True),
    "show_tools": Command(Text("Show the drawing tools while presenting"), "D", "", Text("Tools"), True),
    "show_parameters": Command(Text("Show the parameters"), "S", "", Text("Parameters"), True),
    "show_panels": Command(Text("Show the notes and the side panels"), "R", "", Text("Notes and panels"), True),
    "focus_canvas": Command(Text("Use the canvas by keyboard"), "F6"),
    "present": Command(Text("Presenter mode"), "F5 Shift+F5 F11", "present", Text("Present")),
    "gallery": Command(Text("Lessons…"), "Ctrl+J", "lessons", Text("Lessons")),
    "speaker_notes": Command(Text("Show the lecturer's notes while presenting"), "F4", "", Text("Notes"), True),
    "previous_scene": Command(Text("Previous page"), "Ctrl+PgUp", "back"),
    "next_scene": Command(Text("Next page"), "Ctrl+PgDown", "forward"),
    "list_pages": Command(Text("Show the list of pages"), "F3", "", Text("Pages"), True),
    "write": Command(Text("Write this page…"), "F2", short=Text("Write…")),
    "add_slide": Command(Text("Add a slide…"), "Ctrl+M"),
    "add_scene": Command(Text("Add a scene")),
    "duplicate_page": Command(Text("Duplicate this page"), short=Text("Duplicate")),
    "bring_pages": Command(Text("Bring in pages from another lesson…"), short=Text("Bring in…")),
    "remove_scene": Command(Text("Remove this page"), short=Text("Remove")),
    "scene_earlier": Command(Text("Move this page earlier"), "Ctrl+Shift+PgUp"),
    "scene_later": Command(Text("Move this page later"), "Ctrl+Shift+PgDown"),
    "stop_here": Command(Text("Stop the clicker at this step"), "Ctrl+B", checkable=True),
    "write_sentence": Command(Text("Write my own sentence for this stop…"), "Shift+F2"),
    "good_stops": Command(Text("Choose good stops")),
    "keep_stops": Command(Text("Use the stale stops for this run")),
    "clear_stops": Command(Text("Remove all stops")),
    "practice": Command(Text("Practice"), "Ctrl+P Ctrl+Shift+P", checkable=True),
    "overview": Command(Text("Go to a page…"), "Shift+F3", short=Text("Pages")),
    "pen": Command(Text("Pen"), checkable=True),
    "erase_ink": Command(Text("Erase the ink")),
    "spotlight": Command(Text("Spotlight"), checkable=True),
    "black": Command(Text("Black screen"), checkable=True),
    "white": Command(Text("White screen"), checkable=True),
    "end_trip": Command(Text("Back to the lesson, without the what-if"), short=Text("Return (Esc)")),
    "keep_trip": Command(Text("Keep the what-if in the lesson"), short=Text("Keep")),
    "invite": Command(Text("Invite the class…")),
    "qr_code": Command(Text("Show the class's QR code"), "Q", checkable=True),
    "shortcuts": Command(Text("Keyboard shortcuts"), "F1"),
    "about": Command(Text("About sslviz")),
    **TOOLS,
    **THEME_CHOICES,
    **LANGUAGE_CHOICES,
}

PRESENTER_KEYS = {
    "pen": "Ctrl+P",
    "erase_ink": "E",
    "spotlight": "Ctrl+L",
    "black": "B .",
    "white": "W ,",
    "overview": "F3",
}
"""PowerPoint's keys, which clickers send too. While presenting, a command that loses one of them has its other key."""
POINTING = ("pen", "erase_ink", "spotlight", "black", "white")

_CLASSES = " ".join(f"class_{label}" for label in range(CLASS_BUTTONS))

# A bar is a separator. A name in angle brackets is one of the submenus, or else a list that `bars` fills in.
MENUS = {
    Text("&File"): "new open open_folder <recent> save save_as save_for_students"
    " | export export_step export_results export_points | quit",
    Text("&Edit"): "undo redo | paste select_all delete | add_class rename_classes | clear_labels clear_links clear",
    Text("&Data"): "<datasets> | generate import_table open_folder import_links import_edges keep_labels standardize",
    Text("&Tools"): f"select place spray erase pan | {_CLASSES} other_class unlabel"
    " | must_link cannot_link first_means new_point | focus_canvas",
    Text("&Run"): "run live | play <go_to> slower faster loop | why experiment practice",
    Text("&View"): "zoom_in zoom_out fit | truth numbers <marks> | <panes> show_parameters show_panels"
    " | present <presenting> | <themes> <languages>",
    Text("&Lesson"): "gallery | previous_scene next_scene overview list_pages | write add_slide add_scene <arrange>"
    " | <clicker> practice | invite qr_code",
    Text("&Help"): "shortcuts about",
}
SUBMENUS = {
    "<go_to>": (Text("Go to"), "first back forward last | previous_round next_round"),
    "<panes>": (Text("Beside the plot"), "show_inside next_inside | show_formula show_charts show_pseudocode show_why"),
    "<presenting>": (
        Text("While presenting"),
        f"{' '.join(POINTING)} | end_trip keep_trip | show_tools speaker_notes <screens> escape",
    ),
    "<themes>": (Text("Theme"), " ".join(THEME_CHOICES)),
    # In both languages, so that someone who cannot read the menus still finds it.
    "<languages>": (Text("Language / 语言"), " ".join(LANGUAGES)),
    "<arrange>": (Text("Arrange the pages"), "duplicate_page bring_pages remove_scene | scene_earlier scene_later"),
    "<clicker>": (
        Text("Clicker and stops"),
        "page_forward page_back | stop_here write_sentence good_stops keep_stops clear_stops",
    ),
}
TOOLBAR = (
    f"<data> gallery | select place spray erase clear | {_CLASSES} other_class add_class unlabel"
    " <special> fit show_inside present export"
)


def commands_in(entries: str) -> Iterator[str]:
    """Those of a menu and of its submenus."""
    for entry in entries.split():
        if entry in SUBMENUS:
            yield from commands_in(SUBMENUS[entry][1])
        elif entry in COMMANDS:
            yield entry


def make_actions(parent: QObject) -> dict[str, QAction]:
    actions = {name: QAction(parent, checkable=command.checkable) for name, command in COMMANDS.items()}
    for choices in (TOOLS, THEME_CHOICES, LANGUAGE_CHOICES):
        group = QActionGroup(parent)
        for name in choices:
            group.addAction(actions[name]).setCheckable(True)
    return actions


def keys_of(name: str, presenting: bool) -> list[str]:
    own = COMMANDS[name].keys.split()
    if not presenting:
        return own
    taken = " ".join(PRESENTER_KEYS.values()).split()
    return PRESENTER_KEYS.get(name, "").split() + [key for key in own if key not in taken]


def dress_actions(actions: dict[str, QAction], theme: Theme, presenting: bool) -> None:
    """Give them their keys, their words in the current language, and their icons in the theme's ink."""
    for name, command in COMMANDS.items():
        action, words = actions[name], say(command.text)
        action.setShortcuts([QKeySequence(key) for key in keys_of(name, presenting)])
        key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
        action.setText(words)
        action.setIconText(say(command.short or command.text))
        action.setToolTip(words.removesuffix("…") + f" ({key})" * bool(key))
        if command.icon:
            action.setIcon(icon(command.icon, theme))
            action.setIconVisibleInMenu(False)
