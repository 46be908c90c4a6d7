"""From a `Table` to a scene: roles, unlabeled markers, bad cells."""

import re
from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from ssl_core.arrays import Floats, Ints, Mask
from ssl_core.scenes.scene import MOST_CLASSES, Feature, Scene, Setup, picture_of
from ssl_core.scenes.space import cannot_standardize
from ssl_core.scenes.target import Target
from ssl_core.scenes.texts import count_words
from ssl_core.scenes.units import in_even_units
from ssl_core.tables.roles import guess_class, is_useless, kind_of, rival_class, text_columns
from ssl_core.tables.table import UNLABELED_WORDS, WORDS, Column, Role, Table, check_size, is_missing, tidy, unescaped
from ssl_core.tables.targets import guess_target, is_measured, target_values
from ssl_core.text import InputError, Text

NO_COLUMN = -1
"""As `label_column`: no column holds the class."""

_MAYBE_UNLABELED = ("none", "unknown", "missing", "未知", "无", "(1)", "1-", "-1")
_MOST_FOR_TSVM = 2_000
_MOST_FOR_GRAPH = 20_000
_MOST_FEATURES_FOR_LARGE_GRAPH = 5


@dataclass(frozen=True)
class ImportOptions:
    """None means "guess". A column is an index, or in words its name or its number from 1."""

    features: tuple[str | int, ...] | None = None
    label_column: str | int | None = None
    categorical: tuple[str | int, ...] = ()
    numeric: tuple[str | int, ...] = ()
    unlabeled: tuple[str, ...] | None = None
    """What means "no label", besides an empty cell."""
    drop_bad_rows: bool = False
    numeric_target: bool = False
    """The label column holds numbers to predict, however few different ones it has."""
    standardize: bool | None = None


GUESS = ImportOptions()


@dataclass(frozen=True, eq=False)
class Imported:
    scene: Scene
    notes: list[Text]
    kept: Mask
    """The table's rows that became points."""


def roles_of(table: Table, options: ImportOptions = GUESS) -> list[Role]:
    chosen = None if options.features is None else {table.find(key) for key in options.features}
    kinds = {table.find(key): Role.CATEGORY for key in options.categorical}
    kinds |= {table.find(key): Role.FEATURE for key in options.numeric}
    if options.label_column is None:
        label = (guess_target if options.numeric_target else guess_class)(table, {*(chosen or ()), *kinds})
    else:
        label = table.find(options.label_column)
    if chosen is not None and label in chosen:
        raise InputError("The column '{name}' cannot be both a feature and the class.", name=table.columns[label].name)
    if texts := text_columns(table, label, chosen) if not kinds else []:
        chosen, kinds = set(texts), dict.fromkeys(texts, Role.TEXT)
    if chosen is None:
        chosen = {c for c in range(len(table.columns)) if c in kinds or not is_useless(table, c)}
    is_target = label not in (None, NO_COLUMN) and (options.numeric_target or is_measured(table.columns[label or 0]))
    roles = {c: kinds.get(c) or kind_of(table.columns[c]) for c in chosen}
    roles |= {} if label is None else {label: Role.TARGET if is_target else Role.CLASS}
    return [roles.get(c, Role.IGNORED) for c in range(len(table.columns))]


def parse_markers(words: str) -> tuple[str, ...]:
    return tuple(marker.strip() for marker in re.split("[,，]", words))


def bad_cells(table: Table, roles: list[Role]) -> Mask:
    """Per row and column, whether a numeric feature has no number there."""
    lacking = np.column_stack([np.isnan(column.numbers) for column in table.columns])
    return lacking & np.array([role is Role.FEATURE for role in roles])


def describe_cell(table: Table, index: int, c: int) -> Text:
    column, row = table.columns[c], str(table.rows[index])
    if not (word := column.word(index)):
        return Text("row {row}, column '{name}' is empty", row=row, name=column.name)
    return Text("row {row}, column '{name}' holds '{value}'", row=row, name=column.name, value=word[:40])


def to_scene(table: Table, options: ImportOptions = GUESS, roles: list[Role] | None = None) -> Imported:
    roles = roles or roles_of(table, options)
    in_order = dict.fromkeys(map(table.find, options.features or range(len(roles))))
    used = [c for c in in_order if roles[c] in (Role.FEATURE, Role.CATEGORY, Role.TEXT)]
    if not used and table.sparse is None:
        raise InputError("{file} has no column that can be a feature.", file=table.name)
    check_size(table.name, len(table), len(used), spare=0)
    notes = [*table.notes, *_describe_roles(table, roles)]
    if options.label_column is None and Role.CLASS in roles and (rival := rival_class(table, roles.index(Role.CLASS))):
        notes.append(Text("The class could as well be column '{name}'. If so, choose it (--label-column).", name=rival))
    kept = _good_rows(table, roles, options.drop_bad_rows, notes)
    if table.sparse is not None:
        scene = _sparse_scene(table, used, notes)
    elif Role.TEXT in roles:
        scene = _scene_of_texts(table, used, roles, notes)
    else:
        features, values = zip(*(_feature(table.columns[c], roles[c], kept, notes) for c in used), strict=True)
        scene = Scene(np.column_stack(values), features=features, picture=picture_of(features))
    if Role.CLASS in roles:
        classes, labels = _classes(table, table.columns[roles.index(Role.CLASS)], kept, options.unlabeled, notes)
        scene = replace(scene, labels=labels, classes=classes or scene.classes)
    elif Role.TARGET in roles:
        column = table.columns[roles.index(Role.TARGET)]
        given = target_values(table, column, kept, options.unlabeled, notes)
        target = Target.framed(column.name, given, np.full(len(given), np.nan))
        scene = replace(scene, classes=(), target=target, picture=None)
    if scene.is_sparse and options.standardize:
        raise cannot_standardize()
    scene, why = in_even_units(scene, options.standardize)
    if why:
        notes.append(Text("{why} You can turn that off (--no-standardize).", why=why))
    return Imported(scene.with_setup(Setup(_fitting_algorithm(scene))), notes, kept)


def _sparse_scene(table: Table, used: list[int], notes: list[Text]) -> Scene:
    assert table.sparse is not None
    if used:
        raise InputError("The features of {file} stay sparse, and cannot be chosen one by one.", file=table.name)
    points, numbers = table.sparse
    notes.append(Text("{n} features, kept sparse.", n=len(numbers)))
    return Scene(points, features=tuple(Feature(str(number)) for number in numbers.tolist()))


def _scene_of_texts(table: Table, used: list[int], roles: list[Role], notes: list[Text]) -> Scene:
    if others := [table.columns[c].name for c in used if roles[c] is not Role.TEXT]:
        raise InputError("Texts cannot be mixed with other features. Leave out {names}.", names=others)
    columns = {table.columns[c].name: [*map(unescaped, table.columns[c].cells.astype(WORDS).tolist())] for c in used}
    counts, words, texts = count_words(table.name, columns)
    notes += [Text("Texts in column '{name}': {n} words are counted.", name=t.name, n=t.n_words) for t in texts]
    return Scene(counts, features=tuple(map(Feature, words)), texts=texts, files=table.files)


def _describe_roles(table: Table, roles: list[Role]) -> list[Text]:
    def names(*wanted: Role) -> list[str]:
        return [column.name for column, role in zip(table.columns, roles, strict=True) if role in wanted]

    features = names(Role.FEATURE, Role.CATEGORY)
    notes = [Text("{n} {n:feature|features}: {names}.", n=len(features), names=features)] * bool(features)
    if categorical := names(Role.CATEGORY):
        notes.append(Text("Categorical: {names}.", names=categorical))
    if ignored := names(Role.IGNORED):
        notes.append(Text("Ignored: {names}.", names=ignored))
    if target := names(Role.TARGET):
        return [*notes, Text("Numeric target: {name}.", name=target[0])]
    label = names(Role.CLASS)
    return [*notes, Text("Class column: {name}.", name=label[0]) if label else Text("No column holds a class.")]


def _good_rows(table: Table, roles: list[Role], drop: bool, notes: list[Text]) -> Mask:
    bad = bad_cells(table, roles)
    rows = np.flatnonzero(bad.any(axis=1))
    is_hopeless = len(rows) == len(table)
    if is_hopeless or (len(rows) and not drop):
        cells = [describe_cell(table, row, int(bad[row].argmax())) for row in rows[:3]] + ["…"] * (len(rows) > 3)
        worst = bad.sum(axis=0).argmax()
        advice = Text("drop such rows (--drop-bad-rows)")
        if is_hopeless or bad[:, worst].mean() > 0.5:
            advice = Text("leave out column '{name}' (--features)", name=table.columns[worst].name)
        problem = Text("{n} {n:row|rows} of {file} {n:lacks|lack} a number", n=len(rows), file=table.name)
        if is_hopeless:
            problem = Text("Every row of {file} lacks a number", file=table.name)
        raise InputError("{problem}: {cells}. Mend the file, or {advice}.", problem=problem, cells=cells, advice=advice)
    if dropped := [str(number) for number in table.rows[rows]]:
        notes.append(
            Text("Dropped {n} {n:row|rows} that lacked a number: {n:row|rows} {rows}.", n=len(rows), rows=dropped)
        )
    return np.logical_not(bad.any(axis=1))


def _feature(column: Column, role: Role, kept: Mask, notes: list[Text]) -> tuple[Feature, Floats]:
    if role is Role.FEATURE:
        return Feature(column.name), column.numbers[kept]
    words, codes = column.distinct
    names = ["?" if _is_absent(word, column) else _plain_name(word) for word in words]
    if "?" in names:
        notes.append(Text("In '{name}', a missing value is a category of its own.", name=column.name))
    categories, codes = _numbered(list(names), codes[kept], column, notes)
    return Feature(column.name, categories), codes.astype(float)


def _is_absent(word: str, column: Column) -> bool:
    return word in ("", "?") if column.listed else is_missing(word)


def _plain_name(word: str) -> str:
    """The class 1 is 1.0 to pandas and 1.000e+00 to NumPy."""
    if re.fullmatch(r"[+-]?\d+[.,](0+|\d+[eE]\+0\d)", word) and (value := float(word.replace(",", "."))) % 1 == 0:
        return str(int(value))
    return unescaped(word)


def _numbered(names: list[str | None], codes: Ints, column: Column, notes: list[Text]) -> tuple[tuple[str, ...], Ints]:
    """The sorted names and each row's index, -1 for None. Spellings of one name take the most common of them."""
    counts = Counter(name for code in codes.tolist() if (name := names[code]) is not None)
    identity = str if column.listed else _identity
    usual: dict[str, str] = {}
    spelled = {name: usual.setdefault(identity(name), name) for name, _ in counts.most_common()}
    if merged := [f"{name} → {common}" for name, common in spelled.items() if name != common]:
        notes.append(Text("In '{name}', read as the same: {pairs}.", name=column.name, pairs=merged))
    ordered = sorted(usual.values(), key=_natural_order)
    place = {name: index for index, name in enumerate(ordered)}
    return tuple(ordered), np.array([place[spelled[name]] if name in spelled else -1 for name in names])[codes]


def _identity(name: str) -> str:
    """Cat, cat, CAT and "cat." are one name. Case does tell a from A, and hid from hId."""
    if len(name) > 1 and name in (name.lower(), name.upper(), name.capitalize(), name.title()):
        name = tidy(name)
    return re.sub(r"^\+(?=\d+$)|(?<=\w)[.。]$", "", " ".join(name.split()))


def _natural_order(name: str) -> tuple[float, str]:
    return float(name) if re.fullmatch(r"[+-]?\d+(\.\d+)?", name) else np.inf, name


def _marker(word: str) -> str:
    return word if word.startswith("'") else _identity(tidy(_plain_name(word)))


def _guess_markers(column: Column, libsvm: bool) -> set[str]:
    words = column.distinct[0]
    blanks = {_marker(word) for word in words if _is_absent(word, column) or tidy(word) in UNLABELED_WORDS}
    if "+" in words:  # A dash is then the other class.
        blanks.discard("-")
    values = set(map(_marker, words))
    if blanks or column.listed or values == {"-1", "1"}:
        return blanks
    return {"0"} if libsvm and values == {"-1", "0", "1"} else {"-1"}


def _classes(
    table: Table, column: Column, kept: Mask, given: tuple[str, ...] | None, notes: list[Text]
) -> tuple[tuple[str, ...], Ints]:
    words, codes = column.distinct
    markers = _guess_markers(column, table.libsvm) if given is None else {"", "?" * column.listed, *map(_marker, given)}
    names = [None if _marker(word) in markers else _plain_name(word) for word in words]
    classes, labels = _numbered(names, codes[kept], column, notes)
    if len(classes) > MOST_CLASSES:
        raise InputError(
            "The column '{name}' has {n} different values, and at most {most} classes are allowed. "
            "Choose another class column, or none (--label-column).",
            name=column.name,
            n=len(classes),
            most=MOST_CLASSES,
        )
    found = [f"'{word}'" if word else Text("empty") for word, name in zip(words, names, strict=True) if name is None]
    if found:
        notes.append(
            Text("Unlabeled ({markers}): {n} of {rows} rows.", markers=found, n=(labels < 0).sum(), rows=len(labels))
        )
    elif given and any(given):
        notes.append(Text("No row has the unlabeled marker {markers}.", markers=list(given)))
    for name in classes:
        if given is None and tidy(name) in _MAYBE_UNLABELED and {*classes} - {"-1", "1", "+1"}:
            notes.append(Text("'{name}' is taken as a class. If it means no label, say so (--unlabeled).", name=name))
    if given is None and (doubtful := [w for w in words if _marker(w) in markers and re.search(r"\w", w)]):
        notes.append(Text("If {name} is a class, give ? as the unlabeled marker (--unlabeled).", name=doubtful[0]))
    return classes, labels


def _fitting_algorithm(scene: Scene) -> str:
    """One that finishes in seconds on data of this size."""
    if scene.target is not None:
        return "coreg"
    if scene.has_words:
        return "naive-bayes"
    if not (scene.labels >= 0).any():
        return "constrained-kmeans"
    if scene.is_sparse:
        return "naive-bayes" if scene.points.min() >= 0 else "self-training"
    if all(feature.categories for feature in scene.features):
        return "naive-bayes"
    if len(scene) <= _MOST_FOR_TSVM and len(scene.classes) == 2 == len(scene.features):
        return "tsvm"
    if len(scene) <= _MOST_FOR_GRAPH or len(scene.features) <= _MOST_FEATURES_FOR_LARGE_GRAPH:
        return "label-propagation" if len(scene.features) <= 2 else "harmonic"
    return "seeded-kmeans"
