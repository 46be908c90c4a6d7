"""The Help menu."""

import re

from PySide6.QtWidgets import QWidget

from ssl_core.text import Text

from ..dialogs import prompts
from ..dialogs.shortcuts_dialog import ShortcutsDialog
from ..i18n import say, tr
from ..keys import with_native_keys
from ..package import __version__
from .commands import CLASS_BUTTONS, COMMANDS, MENUS, PRESENTER_KEYS, commands_in, keys_of


def shortcut_groups() -> dict[str, list[tuple[str, str]]]:
    groups = {}
    for title, entries in MENUS.items():
        pairs = []
        for name in commands_in(entries):
            if name == "class_0":
                pairs.append((f"1 … {CLASS_BUTTONS}", tr("Label, or answer an active learner")))
            elif COMMANDS[name].keys and not name.startswith("class_"):
                pairs.append((COMMANDS[name].keys.split()[0], say(COMMANDS[name].text).removesuffix("…")))
        groups[re.sub(r"\(&\w\)|&", "", say(title))] = pairs
    moved = [name for name in COMMANDS if keys_of(name, True)[:1] not in ([], keys_of(name, False)[:1])]
    groups[tr("While presenting")] = [
        (tr("Number, Enter"), tr("Go to that page")),
        ("Esc PgDown", say(COMMANDS["end_trip"].text)),
        *(
            (PRESENTER_KEYS.get(name) or keys_of(name, True)[0], say(COMMANDS[name].text).removesuffix("…"))
            for name in sorted(moved, key=lambda name: name not in PRESENTER_KEYS)
        ),
    ]
    groups[tr("On the canvas")] = [
        (tr("Shift+arrows"), tr("Move the crosshair")),
        ("Enter", tr("Click at the crosshair")),
        ("Shift+Enter", tr("Begin a drag; Enter ends it")),
        (tr("Ctrl+arrows"), tr("Pan")),
        ("Tab", tr("Go through the panels")),
    ]
    return {title: [(with_native_keys(keys), does) for keys, does in pairs] for title, pairs in groups.items()}


def show_shortcuts(parent: QWidget) -> None:
    prompts.run_dialog(ShortcutsDialog(parent, shortcut_groups()))


def show_about(parent: QWidget) -> None:
    about = Text(
        "sslviz {version} steps through the semi-supervised methods of chapter 13 of Zhou Zhihua's Machine Learning. "
        "It is under the MIT license, and its fonts under the Open Font License. The Chinese is model-made.",
        version=__version__,
    )
    prompts.tell(parent, about)
