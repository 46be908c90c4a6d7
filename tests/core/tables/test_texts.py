"""Texts and wide LIBSVM files, from the file to the run, its panes, and the files that are written."""

import csv
import json
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import issparse
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors

from ssl_core.algorithms import catalog
from ssl_core.experiments.plan import Split
from ssl_core.experiments.trial import run_trial
from ssl_core.inside import Moment
from ssl_core.runs.running import run_to_end
from ssl_core.runs.tasks import ACCURACY
from ssl_core.scenes import texts
from ssl_core.scenes.scene import Lesson, Setup
from ssl_core.scenes.scene_file import load_lesson, save_lesson
from ssl_core.scenes.space import plane_of, prepare
from ssl_core.scenes.sparse_layout import improving_layouts
from ssl_core.scenes.sparse_points import Form
from ssl_core.tables.importing import ImportOptions, to_scene
from ssl_core.tables.reading import read_table, table_from_text
from ssl_core.tables.writing import write_points, write_results
from ssl_core.teaching.run_panes import inside_views, why_words
from ssl_core.text import InputError
from tests.made_up_texts import made_up

CELLS, TRUTH = made_up(80)
ODD = ['"Ripe, he said, and left', '=1+1 is <b>not</b> a "formula"', "#melon season is here", "'tis a fine ripe melon"]


def scene_from(text, **options):
    return to_scene(table_from_text(text), ImportOptions(**options)).scene


def tabbed(*columns):
    return "".join("\t".join(row) + "\n" for row in zip(*columns, strict=True))


def moment(scene, run, index=-1, point=None):
    return Moment(run.log, run.log[index], plane_of(scene).positions, scene.truth, point, scene)


@pytest.fixture(scope="module")
def scene():
    return scene_from(tabbed(TRUTH, CELLS)).with_labels_kept(2)


def test_the_features_count_the_words_of_two_texts_or_more():
    cells = [*CELLS, "hapax vine1 Vine1, vine1!"]
    scene = scene_from(tabbed([*TRUTH, ""], cells))
    in_texts = Counter(word for cell in CELLS for word in set(cell.split()))
    names = [feature.name for feature in scene.features]
    assert names == sorted(word for word, n in in_texts.items() if n > 1 or word == "vine1")
    assert issparse(scene.points) and scene.texts[0].cells == tuple(cells)
    assert scene.points[-1, names.index("vine1")] == scene.points[[-1]].sum() == 3
    assert scene.classes == ("advert", "farm") and scene.labels[-1] == -1


def test_unspaced_scripts_count_characters_and_pairs():
    assert texts.words_of("好瓜甜, OK 吗 हिन्दी") == ["ok", "हिन्दी", "好", "瓜", "甜", "好瓜", "瓜甜", "吗"]
    scene = scene_from("类别,评论\n好,这个西瓜又甜又脆\n坏,这个西瓜又酸又软\n好,很甜，下次还要买\n,太酸了，不会再买\n")
    assert len(scene) == 4 and scene.classes == ("坏", "好") and "西瓜" in [feature.name for feature in scene.features]


def test_quotation_marks_in_a_collection_are_part_of_its_texts():
    cells = [*ODD, *CELLS[:8]]
    assert scene_from(tabbed(TRUTH[:12], cells)).texts[0].cells == tuple(cells)


@pytest.mark.parametrize("header", ["", "text,label\n"])
def test_unlabeled_texts_at_either_end_are_no_titles_or_remarks(header):
    labels = ["", "", *"01" * 8, "", ""]
    scene = scene_from(header + "".join(f"{cell},{label}\n" for cell, label in zip(CELLS, labels, strict=False)))
    assert scene.texts[0].cells == tuple(CELLS[:20]) and scene.labels.tolist() == [-1, -1, *[0, 1] * 8, -1, -1]


def test_beside_measurements_free_text_is_a_remark_unless_it_is_named_or_chosen():
    rows = "".join(f"{n / 7},{n % 5 / 3},{CELLS[n]},{TRUTH[n]}\n" for n in range(20))
    assert not scene_from("a,b,name,class\n" + rows).texts
    assert scene_from("a,b,name,class\n" + rows, features=("name",)).has_words
    assert scene_from("a,b,message,class\n" + rows).has_words


def test_a_folder_has_a_subfolder_for_each_class_and_names_what_it_cannot_read(tmp_path):
    files = {"farm/a.txt": CELLS[0], "farm/old/b": CELLS[2], "advert/c.txt": CELLS[1], "loose.txt": ODD[1]}
    for name, text in (files | {".DS_Store": "\0"}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)
    scene = to_scene(read_table(tmp_path)).scene
    assert scene.texts[0].cells == tuple(files[name] for name in sorted(files))
    assert scene.classes == ("advert", "farm") and scene.labels.tolist() == [0, 1, 1, -1]
    (tmp_path / "farm" / "photo.raw").write_bytes(bytes(range(256)))
    with pytest.raises(InputError, match="farm/photo.raw"):
        read_table(tmp_path)


def test_too_many_texts_are_refused():
    with pytest.raises(InputError, match="more than 200,000 texts"):
        texts.count_words("big", {"text": ["a b c"] * (texts.MOST_TEXTS + 1)})
    with pytest.raises(InputError, match="more than 50,000,000 characters"):
        texts.count_words("big", {"text": ["word " * 10_000] * 1001})


@pytest.mark.parametrize(("last", "width"), [(5000, 5000), (2_000_000_000, 4)])
def test_a_wide_libsvm_file_stays_sparse(last, width, tmp_path):
    scene = scene_from(f"1 1:2 3:1\n-1 2:1 {last}:4\n0 1:1\n0 {last}:1\n")
    assert scene.points.shape == (4, width) and scene.features[-1].name == str(last) and scene.points[1, -1] == 4
    assert run_to_end(scene).final_labels() == ["1", "-1", "1", "-1"]
    with pytest.raises(InputError, match="as a scene"):
        write_points(scene, tmp_path / "points.csv")


def test_em_is_the_default_and_beats_the_labels_alone(scene):
    run, alone = run_to_end(scene), run_to_end(scene, replace(scene.setups[0], supervised=True))
    labeled, smoothing = scene.labels >= 0, run.outcome.chosen["smoothing"]
    theirs = MultinomialNB(alpha=smoothing).fit(scene.points[labeled], scene.labels[labeled])
    assert np.allclose(alone.log[0].field.scores(scene.points), theirs.predict_proba(scene.points))
    assert run.log[-1].metrics[ACCURACY] > 0.95 > 0.9 > alone.log[-1].metrics[ACCURACY]


@pytest.mark.parametrize("name", [n for n, each in catalog.algorithms().items() if not each.guide.is_regression])
def test_every_algorithm_runs_on_texts_and_tells_if_it_saw_something_else(name, scene):
    quick = {"epochs": 2} if "epochs" in catalog.algorithm(name)().get_params() else {}
    run = run_to_end(scene, Setup(name, quick))
    assert (run.log[-1].labels >= 0).any()
    assert any("main directions" in str(note) for note in run.outcome.warnings) != issparse(run.log.X)
    now = moment(scene, run, point=5)
    assert all(view.show(now) for view in inside_views(run.log.algorithm, scene))
    assert str(why_words(now, 5).paragraphs[0]) == f"“{CELLS[5]}”"


def test_why_names_the_words_with_the_largest_terms(scene):
    run = run_to_end(scene)
    logs, names = run.log[-1].field.densities.log_shares, np.array([feature.name for feature in scene.features])
    for point in range(10):
        c = scene.truth[point]
        terms = scene.points[[point]].toarray()[0] * (logs[c] - logs[1 - c])
        said = why_words(moment(scene, run), point).paragraphs[1].render(class_names=scene.classes)
        assert said.startswith(f"Words that speak for {scene.classes[c]}: “{names[terms.argmax()]}”")


def test_the_learned_words_are_in_no_labeled_text_and_belong_to_their_class(scene):
    run = run_to_end(scene)
    view = inside_views(run.log.algorithm, scene)[0]
    known = {word for point in np.flatnonzero(scene.labels >= 0) for word in CELLS[point].split()}
    assert view.show(moment(scene, run, 0)).is_quiet
    for learned, stem in zip(view.show(moment(scene, run)).lists, ("prize", "vine"), strict=True):
        words = [word.letters for word in learned]
        assert len(words) == 10 and not known & set(words) and all(word.startswith(stem) for word in words)


def test_two_columns_are_the_two_views():
    titles = [cell.upper() for cell in made_up(80, seed=1)[0]]
    scene = scene_from("title\tbody\tlabel\n" + tabbed(titles, CELLS, TRUTH)).with_labels_kept(2)
    log = run_to_end(scene, Setup("co-training")).log
    first, second = (learner.columns.tolist() for learner in log[-1].boundaries.fields)
    assert first + second == list(range(len(scene.features))) and len(first) == scene.texts[0].n_words
    assert "“title”" in log[1].sentence and "“body”" in log[1].sentence


def test_an_experiment_weighs_the_words_without_its_test_rows(scene):
    train, changed = np.arange(60), replace(scene, points=scene.points[[*range(60), *[0] * 20]])
    for form in (Form.WEIGHTS, Form.DENSE):
        ours, other = (prepare(each, True, train, form).X[train] for each in (scene, changed))
        assert abs(ours @ ours.T - other @ other.T).max() < 1e-6
    split = Split(np.arange(6), np.arange(6, 60), np.arange(60, 80))
    assert run_trial(catalog.algorithm("naive-bayes")(), scene, split).test[0] > 0.9


def test_the_layout_keeps_neighbors_together_also_outside_its_sample(scene):
    (layout,) = improving_layouts(scene, (40,))
    nearest = NearestNeighbors(n_neighbors=3).fit(layout).kneighbors(return_distance=False)
    assert np.mean(scene.truth[nearest] == scene.truth[:, None]) > 0.8


def test_a_saved_scene_holds_its_texts_and_its_run(scene, tmp_path):
    erased = scene.without_points(np.arange(80) == 1)
    save_lesson(Lesson((erased,)), path := tmp_path / "a.json")
    (opened,) = load_lesson(path).scenes
    assert opened.texts[0].cells == (CELLS[0], *CELLS[2:]) and opened.run_key == erased.run_key != scene.run_key
    assert issparse(opened.points) and (opened.points != erased.points).nnz == 0
    for entry, spoil in (("columns", lambda c: [10**6, *c[1:]]), ("starts", lambda s: s[::-1]), ("values", str)):
        content = json.loads(path.read_text())
        content["points"][entry] = spoil(content["points"][entry])
        (bad := tmp_path / "bad.json").write_text(json.dumps(content))
        with pytest.raises(InputError, match="Sparse 'points'"):
            load_lesson(bad)


def test_texts_stay_text_in_a_csv_file(tmp_path):
    scene = scene_from(tabbed(TRUTH[:12], [*ODD, *CELLS[:8]]))
    write_points(scene, points := tmp_path / "points.csv")
    assert to_scene(read_table(points)).scene.texts[0].cells == scene.texts[0].cells
    write_results(scene, run_to_end(scene), results := tmp_path / "results.csv")
    rows = list(csv.reader(results.read_text().splitlines()))
    assert len(rows[0]) == 5 and rows[1][1] == ODD[0] and rows[2][1] == "'" + ODD[1]
