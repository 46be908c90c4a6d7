"""What a file declares wins over any guess, and a doubtful guess names the other choice."""

import zipfile

import numpy as np
import openpyxl
import pytest
from openpyxl.chart import BarChart
from scipy.io import savemat

from ssl_core.tables.importing import ImportOptions, to_scene
from ssl_core.tables.reading import read_table, table_from_text
from ssl_core.text import InputError
from tests.core.tables.test_reading import joined, names_of, notes_of, scene_of

POINTS = [[i + 0.25, i * i % 7 + 0.5] for i in range(12)]
KINDS = ["a", "b"] * 6


def rows(labels=KINDS, form="{},{},{}"):
    return "".join(form.format(*point, label) + "\n" for point, label in zip(POINTS, labels, strict=True))


def arff(body, values="a,b", first="x", more=""):
    return f"@relation r\n@attribute {first} real\n@attribute y real\n@attribute kind {{{values}}}\n{more}@data\n{body}"


def orange(types, flags, labels=KINDS):
    return f"x\ty\tkind\n{types}\n{flags}\n" + rows(labels, "{}\t{}\t{}")


SAME_TABLE = {
    "ARFF weights": arff(rows(form="{},{},{}, {{2.5}}")),
    "ARFF sparse weights": arff(rows(form="{{0 {}, 1 {}, 2 {}}},{{2}}")),
    "ARFF comments": arff(rows(form="{},{},{} % it's a note, {{1}}")),
    "ARFF comma at the end": arff(rows(form="{},{},{},")),
    "ARFF spaces": arff(rows(form="{}  {}\t{}")),
    "ARFF list on two lines": arff(rows(), "a, % the first\n 'b'"),
    "Orange type words": orange("numeric\tnumeric\tcategorical", "\t\tclass"),
    "Orange value list": orange("\t\ta b", "\t\tclass"),
    "Orange no types": orange("\t\t", "\t\tclass"),
    "Orange escaped flag": orange("c\tc\ta b", "unit=cm\\ per\\ s\t\tclass"),
    "Orange prefixes": "C#x\tN#y\tDc#kind\n" + rows(form="{}\t{}\t{}"),
    "single quotes": "'x','y','kind'\n" + rows(form="{},{},'{}'"),
    "NumPy's header": "# x,y,kind\n" + rows(),
    "NumPy's header with spaces": "# x y kind\n" + rows(form="{} {} {}"),
    "a row of units": "x,y,kind\ncm,cm,\n" + rows(),
    "long cells": "notes,x,y,kind\n" + rows(form='"' + "some words\n" * 12 + '",{},{},{}'),
    "long cells with semicolons": "x,y,kind,notes\n" + rows(form='{},{},{},"' + "one; two\n" * 12 + '"'),
}


@pytest.mark.parametrize("form", SAME_TABLE)
def test_one_table_in_every_dialect(form):
    scene = scene_of(SAME_TABLE[form])
    assert scene.points.tolist() == POINTS and names_of(scene) == KINDS
    assert [feature.name for feature in scene.features] == ["x", "y"]
    assert "Class column: kind." in notes_of(SAME_TABLE[form])
    assert ("weights are not used" in notes_of(SAME_TABLE[form])) == ("weights" in form)


@pytest.mark.parametrize("values", ["ba bA BA ba.", "-2 -1 0 1", "NA EU - null"])
def test_listed_values_are_classes_as_they_stand(values):
    labels = values.split() * 3
    for text in (arff(rows(labels), values.replace(" ", ",")), orange(f"c\tc\t{values}", "\t\tclass", labels)):
        assert names_of(scene_of(text)) == labels


def test_minus_one_is_pointed_out_whichever_way_it_is_read():
    labels = ["-1", "0", "1"] * 4
    assert "'-1' is taken as a class" in notes_of(arff(rows(labels), "-1,0,1"))
    assert names_of(scene_of(arff(rows(labels), "-1,0,1"), unlabeled=("-1",))) == [None, "0", "1"] * 4
    assert "If -1 is a class" in notes_of(rows(labels))
    assert names_of(scene_of(rows(labels), unlabeled=("?",))) == labels


def test_a_capital_inside_a_word_tells_classes_apart():
    assert names_of(scene_of(rows(["hid", "hId", "hEd"] * 4))) == ["hid", "hId", "hEd"] * 4


def test_missing_labels_in_single_quotes_orange_and_keel():
    for text in (
        rows(["a", "?", "b"] * 4, "{},{},'{}'"),
        orange("c\tc\td", "\t\tclass", ["a", "~", "b"] * 4),
        arff(rows(["a", "<null>", "b"] * 4)),
        arff(rows(["a", "", "b"] * 4)),
        arff(rows(["a", "unlabeled", "b"] * 4), more="@inputs x, y\n@outputs kind\n"),
    ):
        assert names_of(scene_of(text)) == ["a", None, "b"] * 4


def test_keel_names_the_class_and_the_features():
    more = "@attribute spare real\n@attribute label {l,r}\n@inputs x, y, label\n@outputs kind\n"
    scene = scene_of(arff(rows(form="{}, {}, {}, 0.5, l"), more=more))
    assert names_of(scene) == KINDS and [feature.name for feature in scene.features] == ["x", "y", "label"]


def test_sparse_rows_without_labels_are_unlabeled_points():
    scene = scene_of("# no labels\n" + rows([0, 1] * 6, "1:{} 2:{} 3:{}"))
    assert scene.points.tolist() == [[*point, i % 2] for i, point in enumerate(POINTS)]
    assert not scene.is_labeled.any() and not any(feature.categories for feature in scene.features)


@pytest.mark.parametrize("header", ["", "seats,price,verdict\n"])
@pytest.mark.parametrize("seats", [("2", "4", "more"), ("2", "3", "4", "5more"), ("none", "1", "2")])
def test_a_few_numbers_and_a_word_are_levels(seats, header):
    cells = [[seat, price, "ab"[i % 2]] for i, price in enumerate(["low", "mid", "top"] * 2) for seat in seats]
    scene = scene_of(header + joined(cells))
    assert [scene.features[0].categories[int(code)] for code in scene.points[:, 0]] == [row[0] for row in cells]


def test_a_word_in_a_few_rows_of_whole_numbers_is_a_bad_cell():
    cells = [["oops" if i in (7, 9) else str(i % 3), f"{i}.5", "ab"[i % 2]] for i in range(40)]
    with pytest.raises(InputError, match="row 8, column '1' holds 'oops'"):
        scene_of(joined(cells))


def test_numbers_between_spaces_and_a_name_after_a_tab():
    text = rows([f"car number {i}" for i in range(12)], '{}   {}\t"{}"')
    assert scene_of(text).points.tolist() == POINTS
    assert scene_of(text.replace("11.25", "?"), drop_bad_rows=True).points.tolist() == POINTS[:11]
    assert scene_of("1 000,5\t2,5\n2 000,5\t3,5\n").points.tolist() == [[1000.5, 2.5], [2000.5, 3.5]]


@pytest.mark.parametrize("times", [1, 30])
@pytest.mark.parametrize(
    ("size", "form"), [("{} 2", "{} {}"), ("{} 3", "{} {} {}"), ("{} 2 2", "{} {} {}"), ("{},2,a,b", "{},{},{}")]
)
def test_a_line_with_the_tables_size_is_no_point(size, form, times):
    text = size.format(12 * times) + "\n" + rows(form=form) * times
    assert scene_of(text).points.tolist() == POINTS * times and "Row 1 gives the table's size" in notes_of(text)


def test_whole_numbers_that_are_not_the_size_stay_a_point():
    text = rows(form="{} {}") * 30
    assert scene_of("250 2\n" + text).points.tolist() == [[250, 2], *POINTS * 30]
    assert len(table_from_text("360 2\n" + text, header=False)) == 361


def test_an_escaped_quote_in_an_arff_name():
    assert scene_of(arff(rows(), first=r"'it\'s x'")).features[0].name == "it's x"


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (arff("1,2,c\n"), "Row 6 .* 'kind' does not list the value 'c'"),
        (arff("").replace("@data", "1,2,a"), "no @data line"),
        (arff("1,2\n"), "Row 6 .* 2 values in place of 3"),
        (arff("{0 1, 7 2}\n"), "Row 6 .* sparse row"),
        (arff("1,2,a,3\n", more="@attribute bag relational\n"), "the type of bag"),
        ("1 rank:2 1:0.5\n", "LIBSVM.*rank"),
        ('x,y,kind\n1,2,"a\n' + rows() + '3,4,"b\n', "Row 2 .* quotation mark"),
        ("x,y,c\n1.5,2.5,0.5\n" + rows(["?"] * 12), "leave out column 'c'"),
    ],
)
def test_a_refusal_names_its_cause(text, cause):
    with pytest.raises(InputError, match=cause):
        scene_of(text)


@pytest.mark.parametrize("form", ["{2:e} 1:{0} 2:{1}", "{2:+} cost:2 1:{0} 2:{1}"])
def test_libsvm_with_float_labels_or_costs(form):
    scene = scene_of(rows([-1, 1] * 6, form))
    assert scene.points.tolist() == POINTS and names_of(scene) == ["-1", "1"] * 6


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        *(("gbk", names) for names in ("好瓜 坏瓜", "是 否", "正例 反例", "猫 狗", "良性 恶性", "合格 不合格")),
        *(("cp1252", names) for names in ("grün weiß", "año niño")),
    ],
)
def test_a_few_words_among_many_figures_keep_their_letters(encoding, names, tmp_path):
    (tmp_path / "data.csv").write_text("x,y,label\n" + rows(names.split() * 6) * 25, encoding)
    imported = to_scene(read_table(tmp_path / "data.csv"))
    assert names_of(imported.scene)[:2] == names.split()
    assert names.replace(" ", ", ") in str(imported.notes[0]) and "--encoding" in str(imported.notes[0])


@pytest.mark.parametrize(("encoding", "names"), [("big5", "蘋果 香蕉"), ("cp1251", "хорошо плохо")])
def test_a_rare_encoding_is_asked_for(encoding, names, tmp_path):
    (tmp_path / "data.csv").write_text("x,y,label\n" + rows(names.split() * 6) * 25, encoding)
    with pytest.raises(InputError, match="--encoding"):
        read_table(tmp_path / "data.csv")
    assert names_of(to_scene(read_table(tmp_path / "data.csv", encoding)).scene)[:2] == names.split()


@pytest.mark.parametrize("name", ["IDNumber", "ID_number", "Sample_code_number", "Instance"])
def test_an_id_in_arff_is_no_feature(name):
    ids = [str(7919 * i * i + 13) for i in range(12)]
    kind = "{" + ",".join(ids) + "}" if name == "Instance" else "integer"
    body = rows([f"{label},{number}" for label, number in zip(KINDS, ids, strict=True)])
    scene = scene_of(arff(body, more=f"@attribute {name} {kind}\n"))
    assert scene.points.tolist() == POINTS and names_of(scene) == KINDS


@pytest.mark.parametrize("values", ["ny", "01"])
def test_a_class_guessed_by_its_place_names_the_other_end(values):
    votes = joined([[values[i // 6], values[i % 2], values[i % 3 % 2]] for i in range(12)])
    assert "could as well be column 'side'" in notes_of("side,q1,q2\n" + votes)
    assert "could as well" not in notes_of("side,q1,q2\n" + votes, label_column="q2")
    assert "could as well" not in notes_of("side,q1,class\n" + votes) + notes_of(rows())


@pytest.mark.parametrize("times", [range(6), [0, 0, 1, 1, 2, 2]])
def test_times_are_not_classes(times):
    scene = scene_of("Zeit;Wert\n" + "".join(f"2020-01-02 10:1{time}:00;20,{time}4\n" for time in times))
    assert scene.points.shape == (6, 1) and (scene.labels < 0).all()


@pytest.mark.parametrize("pairs", [2, 13])
def test_a_header_of_two_rows(pairs):
    X = np.random.default_rng(0).random((10, 2 * pairs))
    header = [[chr(97 + c // 2) for c in range(2 * pairs)], ["x", "y"] * pairs]
    table = table_from_text(joined([*header, *(map(repr, row) for row in X.tolist())], "\t"))
    assert np.array_equal(to_scene(table, ImportOptions()).scene.points, X) and "Skipped" in str(table.notes[0])


def test_a_stray_cell_is_named_and_spoils_only_its_own_sheet(tmp_path):
    book = openpyxl.Workbook()
    for sheet in (book.active, book.create_sheet("Clean")):
        for point in POINTS:
            sheet.append(point)
    book.active["H900000"] = "x"
    book.save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="sheet 'Sheet', the cell H900000"):
        read_table(tmp_path / "book.xlsx")
    assert to_scene(read_table(tmp_path / "book.xlsx", sheet="Clean")).scene.points.tolist() == POINTS


def test_other_formats_are_named(tmp_path):
    savemat(tmp_path / "points.mat", {"X": POINTS})
    np.savez(tmp_path / "points.npz", X=POINTS)
    np.save(tmp_path / "points.npy", POINTS)
    for suffix, kind in {"mat": "MATLAB", "npz": "NumPy", "npy": "NumPy"}.items():
        with pytest.raises(InputError, match=f"is a {kind} file. Save its table as CSV"):
            read_table(tmp_path / f"points.{suffix}")


def test_a_sheet_that_is_only_a_chart_is_passed_over(tmp_path):
    book = openpyxl.Workbook()
    for point in POINTS:
        book.active.append(point)
    book.create_chartsheet().add_chart(BarChart())
    book.save(tmp_path / "book.xlsx")
    assert to_scene(read_table(tmp_path / "book.xlsx")).scene.points.tolist() == POINTS


def test_a_sheet_of_libreoffice(tmp_path):
    number = '<table:table-cell office:value-type="float" office:value="{}"/>'.format
    word = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'.format
    cells = [word("x") + word("y") + word("kind")]
    cells += [number(x) + number(y) + word(kind) for (x, y), kind in zip(POINTS, KINDS, strict=True)]
    sheet = "".join(f"<table:table-row>{row}</table:table-row>" for row in cells)
    with zipfile.ZipFile(tmp_path / "book.ods", "w") as book:
        book.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        book.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        book.writestr("content.xml", f'<office:body><table:table table:name="a">{sheet}</table:table></office:body>')
    assert to_scene(read_table(tmp_path / "book.ods")).scene.points.tolist() == POINTS


def test_an_empty_workbook(tmp_path):
    openpyxl.Workbook().save(tmp_path / "book.xlsx")
    with pytest.raises(InputError, match="is empty"):
        read_table(tmp_path / "book.xlsx")


def test_an_apostrophe_stays_unless_it_guards_a_name_from_a_spreadsheet(tmp_path):
    (tmp_path / "data.csv").write_text("x,y,label\n" + rows(["'80s", "'=1+1", "'007"] * 4))
    assert set(to_scene(read_table(tmp_path / "data.csv")).scene.classes) == {"'80s", "=1+1", "007"}


def test_a_word_that_is_taken_for_no_label_says_how_to_keep_it(tmp_path):
    (tmp_path / "data.csv").write_text("x,y,label\n" + rows(["NA", "EU", "AS"] * 4))
    assert "If NA is a class" in " ".join(map(str, to_scene(read_table(tmp_path / "data.csv")).notes))


def test_a_declared_input_is_a_feature_whatever_its_name(tmp_path):
    head = "@relation r\n@attribute id real\n@attribute b real\n@attribute c {u,v}\n@inputs id, b\n@outputs c\n@data\n"
    (tmp_path / "data.dat").write_text(head + "1,0.5,u\n2,0.7,v\n3,0.1,u\n")
    assert [feature.name for feature in to_scene(read_table(tmp_path / "data.dat")).scene.features] == ["id", "b"]
