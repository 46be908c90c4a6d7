"""Did the unlabeled points help? Compare each algorithm with its supervised counterpart on the same splits."""

import argparse
import json
import re
from dataclasses import replace
from pathlib import Path

from ssl_core.experiments.plan import Plan, one_against_rest, parse_counts, usual_counts
from ssl_core.experiments.report import PICTURES, WRITERS, Report, check_suffix
from ssl_core.scenes.scene import Scene
from ssl_core.text import InputError, Text

from .. import i18n
from ..headless import start_qt_without_display
from . import source
from .console import note, progress_bar
from .setups import add_settings_option, check_output, check_setups, chosen_setups, printing_aside


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("sources", nargs="+", metavar="SOURCE", help=source.SOURCE_HELP)
    parser.add_argument(
        "-a",
        "--algorithm",
        nargs="+",
        action="extend",
        default=[],
        metavar="NAME",
        help="the algorithms (default: the first scene's own), or FILE.py[:NAME]. NAME:KEY=VALUE,... sets parameters",
    )
    add_settings_option(parser)
    add = parser.add_argument_group("experiment").add_argument
    add("--split", default="10/60/30", metavar="L/U/T", help="labeled, unlabeled and test shares (default: 10/60/30)")
    add("--repeats", type=int, default=10, metavar="N", help="how many random splits (default: 10)")
    add("--stratify", action=argparse.BooleanOptionalAction, default=True, help="keep the classes' shares (default)")
    add("--positive", metavar="CLASS,...", help="make two classes: these, and the rest")
    add("--curve", nargs="?", const="", metavar="K,K,...", help="repeat with these labels per class (1,2,5,10,20)")
    add("--jobs", type=int, metavar="N", help="processes (default: all cores, if the experiment is long)")
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON object instead of the table")
    formats = f"the results as {' or '.join(WRITERS)}, or the curve as {', '.join(PICTURES)}; may be given again"
    add("-o", "--output", type=Path, action="append", default=[], metavar="FILE", help=formats)
    add("--scored-on", choices=("unlabeled", "test"), default="unlabeled", help="the points that a picture shows")
    add("--theme", choices=("light", "dark"), default="light")
    add("--lang", choices=list(i18n.LANGUAGES), default="en")
    source.add_source_options(parser)


def main(args: argparse.Namespace) -> None:
    i18n.set_language(args.lang)
    for path in args.output:
        check_suffix(path)
        check_output(path, args.sources)
    if args.jobs is not None and args.jobs < 1:
        raise InputError("--jobs must be at least 1.")
    if args.links:
        raise InputError("An experiment makes its links from each split's labels, so it takes no --links.")
    plan = Plan(_split(args.split), args.repeats, args.seed or 0, args.stratify, args.labeled)
    plan = replace(plan, curve=parse_counts(args.curve or ""))
    check_setups(args.algorithm, args.set)
    scenes = _scenes(args)
    if not plan.curve and (args.curve is not None or any(path.suffix.lower() in PICTURES for path in args.output)):
        plan = replace(plan, curve=min((usual_counts(scene, plan) for scene in scenes.values()), key=len))

    report = _run(scenes, plan, args)
    for path in args.output:
        _save(report, path, args)
        note(Text("Saved {file}.", file=str(path)))
    print(json.dumps(report.as_dict()) if args.json else report.as_table(i18n.translate))


def _split(words: str) -> tuple[float, float, float]:
    shares = re.fullmatch("[/:,]".join([r"\s*(\d*\.?\d+)%?\s*"] * 3), words)
    if shares is None:
        raise InputError("The split is three shares, such as 10/60/30. Only the last, the test share, may be 0.")
    return float(shares[1]), float(shares[2]), float(shares[3])


def _scenes(args: argparse.Namespace) -> dict[str, Scene]:
    sources = list(dict.fromkeys(args.sources))
    loaded = source.load_scenes(sources, args, *(name.partition(":")[0] for name in args.algorithm[:1]))
    if args.positive is not None:
        positive = [name.strip() for name in re.split("[,，]", args.positive)]
        classes = list(dict.fromkeys(name for scene in loaded for name in scene.classes))
        if unknown := [name for name in positive if name not in classes]:
            raise InputError("There is no class '{name}'. The classes are: {names}.", name=unknown[0], names=classes)
        loaded = [one_against_rest(scene, positive) for scene in loaded]
    short = [Path(name).name for name in sources]
    return dict(zip(short if len(set(short)) == len(short) else sources, loaded, strict=True))


def _run(scenes: dict[str, Scene], plan: Plan, args: argparse.Namespace) -> Report:
    from ssl_core.experiments.evaluation import estimators_for, run_experiment

    first = next(iter(scenes.values()))
    # Every algorithm is compared with its supervised counterpart anyway.
    setups = [setup for setup in chosen_setups(first, args.algorithm, args.set) if not setup.supervised]
    estimators = estimators_for(setups)
    with progress_bar("evaluate", unit=" fits") as bar, printing_aside():

        def show(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)

        return run_experiment(scenes, estimators, plan, args.jobs, show)


def _save(report: Report, path: Path, args: argparse.Namespace) -> None:
    if path.suffix.lower() in WRITERS:
        WRITERS[path.suffix.lower()](report, path)
        return
    start_qt_without_display()
    from ..drawing.theme import THEMES
    from ..export.curve import save_curves

    save_curves(report, path, args.scored_on, THEMES[args.theme])
