"""`-a` and `--set`, and running what they choose."""

import argparse
import sys
from collections.abc import Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import replace
from pathlib import Path
from typing import Any

from ssl_core import catalog, params
from ssl_core.guide import Guide
from ssl_core.own.files import file_setup, names_file, split_name
from ssl_core.runs import Run, estimator_for, guide_of, start_run
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import InputError, Text

from .console import note, progress_bar

_BASELINE = "supervised"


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


def check_output(output: Path, sources: Sequence[str]) -> None:
    """Call it before the work, so that none is lost to a mistyped file name."""
    if not output.parent.is_dir():
        raise InputError("There is no folder {folder}.", folder=str(output.parent))
    if output.resolve() in (Path(source).resolve() for source in sources):
        raise InputError("{file} is the data itself. Choose another name for the results.", file=str(output))


def run_with_progress(scene: Scene, setup: Setup) -> Run:
    with printing_aside():
        run, entries = start_run(scene, setup)
    with progress_bar(setup.algorithm, unit=" steps") as bar, printing_aside():
        for entry in entries:
            run.log.append(entry)
            bar.update()
    assert run.outcome is not None
    for warning in run.outcome.warnings:
        note(Text("Warning: {warning}", warning=warning), run.log.class_names)
    for remedy in run.outcome.remedies:
        flags = [f"--set {setting}" for setting in _settings(remedy.params)] + ["--standardize"] * remedy.standardize
        if remedy.algorithm:
            note(Text("{name}: run with {flags}", name=remedy.name, flags=" ".join([f"-a {remedy.algorithm}", *flags])))
        else:
            note(Text("{name}: add {flags}", name=remedy.name, flags=" ".join(flags)))
    return run
