"""What the window remembers from one launch to the next."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QLocale, QSettings, QStandardPaths

from ..drawing.theme import LIGHT, THEMES, Theme
from ..export.formats import FORMATS
from ..i18n import LANGUAGES

_MOST_RECENT = 10


def default_folder() -> Path:
    return Path(QStandardPaths.writableLocation(QStandardPaths.StandardLocation.GenericConfigLocation)) / "sslviz"


class Preferences:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._store = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)

    def remember(self, name: str, value: object) -> None:
        self._store.setValue(name, value)
        self._store.sync()

    def layout(self, name: str) -> QByteArray:
        value = self._store.value(name)
        return value if isinstance(value, QByteArray) else QByteArray()

    @property
    def theme(self) -> Theme:
        return THEMES.get(str(self._store.value("theme")), LIGHT)

    @property
    def language(self) -> str:
        """The system's, until the user chooses one."""
        wishes = [str(self._store.value("language")), *(tag[:2] for tag in QLocale.system().uiLanguages())]
        return next((code for code in wishes if code in LANGUAGES), "en")

    @property
    def class_screen(self) -> str:
        """The name of the screen that was chosen for presenter mode."""
        return str(self._store.value("class_screen"))

    @property
    def last_folder(self) -> Path:
        folder = Path(str(self._store.value("folder", ".")))
        return folder.resolve() if folder.is_dir() else Path.cwd()

    @property
    def export_suffix(self) -> str:
        """Of the last export."""
        suffix = str(self._store.value("export/format"))
        return suffix if suffix in FORMATS else ".gif"

    def is_on(self, name: str) -> bool:
        return bool(self._store.value(name, False, bool))

    def recent_files(self) -> list[Path]:
        names = self._store.value("recent", [], list)
        return [Path(name) for name in names if Path(name).exists()] if isinstance(names, list) else []

    def add_recent(self, path: Path) -> None:
        path = path.resolve()
        others = [str(known) for known in self.recent_files() if known != path]
        self.remember("recent", [str(path), *others][:_MOST_RECENT])
        self.remember("folder", str(path.parent))
