"""The lessons that come with the app. They are ordinary lesson files."""

from pathlib import Path

from .. import ASSETS


def lesson_files() -> dict[str, Path]:
    """In teaching order, by name: `03-three-settings.json` is `three-settings`."""
    return {path.stem.partition("-")[2]: path for path in sorted((ASSETS / "lessons").glob("*.json"))}
