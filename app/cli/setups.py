"""`-a` and `--set`, and running what they choose."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from ssl_core import params
from ssl_core.algorithms import catalog
from ssl_core.guide import Guide
from ssl_core.own.files import file_setup, names_file, path_of, split_name
from ssl_core.runs.running import Run, estimator_for, guide_of, start_run
from ssl_core.scenes.scene import Lesson, Scene, Setup
from ssl_core.text import InputError, Text

from .console import note, progress_bar

_BASELINE = "supervised"
FOR_ONE_SCENE = ("algorithm", "set", "steps", "why", "labeled", "standardize", "view", "only_view", "links", "edges")


def add_setup_options(parser: argparse.ArgumentParser, algorithm_help: str) -> None:
    words = f"{algorithm_help}. FILE.py[:NAME] runs your own"
    parser.add_argument("-a", "--algorithm", action="append", default=[], metavar="NAME", help=words)
    add_settings_option(parser)


def add_settings_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--set", action="append", default=[], metavar="KEY=VALUE", help="a parameter of every algorithm that has it"
    )


def _settings(values: Mapping[str, Any]) -> list[str]:
    return [f"{key}={str(value).lower()}" for key, value in values.items()]


def chosen_setups(scene: Scene, names: Sequence[str], settings: Sequence[str]) -> tuple[Setup, ...]:
    """The scene's own setups, or those named. `NAME:KEY=VALUE,...` sets parameters of that one alone."""
    setups = [_named(scene, split_name(name)[0]) for name in names] or list(scene.setups)
    for setting in settings:
        key = setting.partition("=")[0].strip()
        takers = [place for place, setup in enumerate(setups) if _takes(setup, key)]
        for place in takers or [0]:
            setups[place] = _with_setting(setups[place], setting)
    for place, name in enumerate(names):
        for setting in filter(None, split_name(name)[1].split(",")):
            setups[place] = _with_setting(setups[place], setting)
    model = next((setup for setup in setups if setup.algorithm != _BASELINE), scene.setups[0])
    return tuple(replace(model, supervised=True) if setup.algorithm == _BASELINE else setup for setup in setups)


def _named(scene: Scene, name: str) -> Setup:
    named = file_setup(name) if names_file(name) else Setup(name)
    if name != _BASELINE:
        _guide(named)
    saved = next(
        (setup for setup in scene.setups if setup.algorithm == named.algorithm and not setup.supervised), named
    )
    return replace(saved, folder=named.folder, code=named.code)


def with_files_allowed(lesson: Lesson, names: Sequence[str]) -> Lesson:
    """The named Python files may run on the pages that use them. If a page needs another, nothing is run.

    A named file also stands in for one of its name in another folder, if the lesson has only one of that name.
    """
    used = {path_of(setup).resolve() for scene in lesson.scenes for setup in scene.setups if setup.is_file}
    allowed: dict[Path, Setup] = {}
    for named in map(file_setup, names):
        path = path_of(named).resolve()
        meant = [path] if path in used else [other for other in used if other.name == path.name]
        if not meant:
            raise InputError("No page of this lesson uses {file}.", file=path.name)
        if len(meant) > 1:
            raise InputError("This lesson uses several files called {file}. Name each where it lies.", file=path.name)
        allowed[meant[0]] = named

    def with_code(setup: Setup, page: int) -> Setup:
        if not setup.is_file:
            return setup
        if (named := allowed.get(path := path_of(setup).resolve())) is None:
            raise InputError(
                "Page {n} uses {file}, and Python code runs only if you allow it. To allow it, add: -a {file}",
                n=page,
                file=str(path),
            )
        return replace(setup, code=named.code, folder=setup.folder if path == path_of(named) else named.folder)

    scenes = (
        replace(scene, setups=tuple(with_code(setup, page) for setup in scene.setups)) if len(scene) else scene
        for page, scene in enumerate(lesson.scenes, start=1)
    )
    return replace(lesson, scenes=tuple(scenes))


def printing_aside() -> redirect_stdout[Any]:
    """What the user's code prints must not get into the results."""
    return redirect_stdout(sys.stderr)


def _guide(setup: Setup) -> Guide:
    with printing_aside():
        return guide_of(estimator_for(replace(setup, params={})))


def _takes(setup: Setup, key: str) -> bool:
    is_known = setup.is_own or setup.algorithm in catalog.algorithms()
    return is_known and any(spec.name == key for spec in _guide(setup).params)


def _with_setting(setup: Setup, setting: str) -> Setup:
    key, equals, word = setting.partition("=")
    if not equals:
        raise InputError("A setting has the form KEY=VALUE, not '{setting}'.", setting=setting)
    spec = _guide(setup).param(key.strip())
    value = spec.parse(word.strip())
    params.check(spec, value)
    return replace(setup, params={**setup.params, spec.name: value})


def check_setups(names: Sequence[str], settings: Sequence[str]) -> None:
    """Call it before reading the data, so that a mistyped name is the only thing reported."""
    if names:
        chosen_setups(Scene(), names, settings if set(names) != {_BASELINE} else ())


def check_whole_lesson(args: argparse.Namespace, refused: Sequence[str] | None = None) -> None:
    """By default every option for one scene is refused, but for an `-a` that only allows Python files."""
    if refused is None:
        refused = [name for name in FOR_ONE_SCENE if name != "algorithm" or not all(map(names_file, args.algorithm))]
    for name in refused:
        if getattr(args, name, None) not in (None, []):
            raise InputError(
                "{option} is for one scene. In a whole lesson, each scene keeps its own run.",
                option="--" + name.replace("_", "-"),
            )


def check_output(output: Path, sources: Sequence[str]) -> None:
    """Call it before the work, so that none is lost to a mistyped file name."""
    if not output.parent.is_dir():
        raise InputError("There is no folder {folder}.", folder=str(output.parent))
    if output.resolve() in (Path(source).resolve() for source in sources):
        raise InputError("{file} is the data itself. Choose another name for the results.", file=str(output))


def run_with_progress(scene: Scene, setup: Setup, page: int | None = None) -> Run:
    """`page` is the scene's number in a whole lesson, where no option could apply a remedy."""
    with printing_aside():
        run, entries = start_run(scene, setup)
    if reading := getattr(run.log.algorithm, "reading", None):
        note(reading)
    with progress_bar(setup.algorithm, unit=" steps") as bar, printing_aside():
        for entry in entries:
            run.log.append(entry)
            bar.update()
    assert run.outcome is not None
    for warning in run.outcome.warnings:
        said = Text("Warning: {warning}", warning=warning)
        note(Text("Page {n}: {remark}", n=page, remark=said) if page else said, run.log.class_names)
    for remedy in () if page else run.outcome.remedies:
        flags = [f"--set {setting}" for setting in _settings(remedy.params)] + ["--standardize"] * remedy.standardize
        if remedy.algorithm:
            note(Text("{name}: run with {flags}", name=remedy.name, flags=" ".join([f"-a {remedy.algorithm}", *flags])))
        else:
            note(Text("{name}: add {flags}", name=remedy.name, flags=" ".join(flags)))
    return run
