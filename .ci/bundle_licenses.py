"""Gathers the license of everything that `.ci/bundle` has put into its folder."""

import re
import shutil
import subprocess
import sys
import sysconfig
from importlib import metadata
from pathlib import Path

from fontTools.ttLib import TTFont

STANDARD_TEXTS = Path(__file__).with_name("licenses")
"""For the packages that name their license but do not hold its text."""
INTRODUCTION = """sslviz is under the MIT license. This folder has the licenses of the software that comes with it.
A package's METADATA names its version, its authors and where to get its source.

Qt and PySide6 are used under the LGPL, version 3, which adds to the GPL. They are separate files in
_internal/PySide6, and you may replace them. Their source, with the licenses of the libraries inside Qt, is at
https://download.qt.io/official_releases/.

ffmpeg, if it is here, is a separate program under the GPL. Its source is at https://ffmpeg.org/download.html.
Whoever passes this folder on must also offer the source of its GPL and LGPL parts.
"""


def gather_licenses(sources: set[Path], folder: Path) -> None:
    """`sources` are the files that were bundled, where they lie on this computer."""
    folder.mkdir()
    (folder / "README.txt").write_text(INTRODUCTION, encoding="utf-8")
    left = set(sources)
    for package in metadata.distributions():
        files = {Path(str(file.locate())).resolve(): file for file in package.files or ()}
        if not sources.isdisjoint(files):
            _of_package(package, list(files.values()), folder / package.name)
            left -= files.keys()
    homes = (sysconfig.get_path("stdlib"), sys.base_prefix)
    _copy(next(file for home in homes for file in Path(home).glob("LICENSE*.txt")), folder / "Python/LICENSE.txt")
    for file in sources:
        if file.suffix in (".ttf", ".otf"):
            _of_font(file, folder / "fonts")
        elif file.name.startswith("ffmpeg-"):
            _of_ffmpeg(file, folder / "ffmpeg")
    libraries = [file for file in left if re.search(r"\.(so|dll|dylib)\b", file.name, re.IGNORECASE)]
    python = Path(sys.base_prefix).resolve()
    for library in sorted(file for file in libraries if python == Path("/usr") or not file.is_relative_to(python)):
        _of_system_library(library, folder / "system")


def _of_package(package: metadata.Distribution, files: list[metadata.PackagePath], folder: Path) -> None:
    names = re.compile(r"licen[cs]e|copying|notice", re.IGNORECASE)
    texts = [file for file in files if names.search(str(file)) and file.suffix not in (".py", ".pyc")]
    for file in texts:
        _copy(Path(str(file.locate())), folder.joinpath(*file.parts[1:]))
    if not texts:
        declared = " ".join(package.metadata.get(key, "") for key in ("License-Expression", "License"))
        standard = [file for file in STANDARD_TEXTS.iterdir() if file.stem in declared]
        if not standard:
            sys.exit(f"{package.name} holds no license text. Add that of '{declared.strip()}' to {STANDARD_TEXTS}.")
        for file in standard:
            _copy(file, folder / file.name)
    (folder / "METADATA").write_text(package.read_text("METADATA") or "", encoding="utf-8")


def _of_font(font: Path, folder: Path) -> None:
    with TTFont(font) as opened:
        copyright_and_license = filter(None, map(opened["name"].getDebugName, (0, 13, 14)))
    folder.mkdir(exist_ok=True)
    (folder / f"{font.stem}.txt").write_text("\n\n".join(copyright_and_license), encoding="utf-8")


def _of_ffmpeg(program: Path, folder: Path) -> None:
    _copy(STANDARD_TEXTS / "GPL-3.0.txt", folder / "GPL-3.0.txt")
    said = subprocess.run([program, "-L"], capture_output=True, check=True)
    (folder / "version-and-license.txt").write_bytes(said.stderr + said.stdout)


def _of_system_library(library: Path, folder: Path) -> None:
    """Debian and Ubuntu keep the copyright of each of their packages in a file."""
    search = ["dpkg", "--search", f"*/{library.name}"]
    found = subprocess.run(search, capture_output=True, text=True).stdout if shutil.which("dpkg") else ""
    if package := found.partition(":")[0]:
        _copy(Path("/usr/share/doc", package, "copyright"), folder / f"{package}.txt")
        shutil.copytree("/usr/share/common-licenses", folder / "common-licenses", dirs_exist_ok=True)
    else:
        print(f"No license was found for {library}. Add it to {folder} before you pass the folder on.")


def _copy(file: Path, to: Path) -> None:
    to.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(file, to)
