import subprocess
import sys
from pathlib import Path

import numpy as np
import openpyxl
import pytest

from ssl_core.tables import table as table_module
from ssl_core.tables.importing import NO_COLUMN, ImportOptions, to_scene
from ssl_core.tables.links import read_links, with_links
from ssl_core.tables.reading import read_table, table_from_text
from ssl_core.text import InputError

HEADER = ["编号", "色泽", "密度", "含糖率", "好瓜"]
ROWS = [
    [str(i + 1), ["青绿", "乌黑", "浅白"][i % 3], f"0.{231 + 37 * i}", f"{i * 7 % 12}.25", ["是", "否"][i % 2]]
    for i in range(12)
]


def joined(rows, delimiter=",", decimal=".", end="\n"):
    return "".join(delimiter.join(cell.replace(".", decimal) for cell in row) + end for row in rows)


def scene_of(text, **options):
    return to_scene(table_from_text(text), ImportOptions(**options)).scene


def notes_of(text, **options):
    return " ".join(map(str, to_scene(table_from_text(text), ImportOptions(**options)).notes))


def names_of(scene):
    return [scene.classes[label] if label >= 0 else None for label in scene.labels]


def assert_melons(scene):
    assert scene.points[:, 1:].tolist() == [[float(row[2]), float(row[3])] for row in ROWS]
    assert [scene.features[0].categories[int(code)] for code in scene.points[:, 0]] == [row[1] for row in ROWS]
    assert names_of(scene) == [row[4] for row in ROWS]


TABLE = [HEADER, *ROWS]
SAVED_AS = {
    "utf-8": joined(TABLE).encode(),
    "bom and crlf": joined(TABLE, end="\r\n").encode("utf-8-sig"),
    "old mac": joined(TABLE, end="\r").encode(),
    "gbk": joined(TABLE).encode("gbk"),
    "utf-16 with tabs": joined(TABLE, "\t").encode("utf-16"),
    "semicolons and decimal commas": joined(TABLE, ";", ",").encode(),
    "spaces and decimal commas": joined(TABLE, "  ", ",").encode(),
    "quoted decimal commas": joined([[f'"{cell}"' for cell in row] for row in TABLE], ",", ",").encode(),
    "comma and space": joined(TABLE, ", ").encode(),
    "spaces under a title": ("Melons of the year 2016 by color and sugar\n" + joined(TABLE, " ")).encode(),
    "separator hint": ("sep=;\n" + joined(TABLE, ";")).encode(),
    "titles": ("Melons,,,,\nExported,2024\n\n" + joined(TABLE)).encode(),
    "empty rows": joined(TABLE, end="\n,,,,\n\n").encode(),
    "empty columns": joined([["", *row, ""] for row in TABLE]).encode(),
    "no header": joined(ROWS).encode(),
    "title and no header": ("Melons\n" + joined(ROWS)).encode(),
    "total and remark": (joined(TABLE) + "合计,,5.2,69,\nSource: a book\n").encode(),
    "two files joined": joined([HEADER, *ROWS[:5], HEADER, *ROWS[5:]]).encode(),
    "comments": ("# made today\n" + joined(TABLE[:4]) + "# second day\n" + joined(TABLE[4:])).encode(),
    "remarks": joined([[*HEADER, "Remarks"], *([*row, "checked"] for row in ROWS)]).encode(),
    "markdown": joined([["", *row, ""] for row in [HEADER, [":--"] * 5, *ROWS]], " | ").encode(),
    "dashes for units": joined([HEADER, ["-"] * 5, *ROWS]).encode(),
    "a damaged first row number": joined([HEADER, ["about 1", *ROWS[0][1:]], *ROWS[1:]]).encode(),
    "R's row names": joined([HEADER[1:], *ROWS], " ").encode(),
    "pandas' index": joined([["", *HEADER[1:]], *ROWS]).encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_one_table_however_it_was_saved(form, tmp_path):
    (tmp_path / "melons.csv").write_bytes(SAVED_AS[form])
    assert_melons(to_scene(read_table(tmp_path / "melons.csv")).scene)


def test_skipped_rows_are_named():
    notes = notes_of("Melons\n" + joined(TABLE) + "Total,,5.2,69,\n")
    assert "above the table: row 1." in notes and "total or header: row 15." in notes


def test_workbook_with_a_cover_sheet_a_title_and_merged_classes(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    sheet = book.create_sheet("Data")
    for row in [["Results"], [], [None, "a", "b", "Class"], *([None, 1.234 + i, 7 * i, None] for i in range(4))]:
        sheet.append(row)
    sheet["D4"], sheet["D6"], sheet["D7"] = "001", 2, "?"
    sheet.merge_cells("D4:D5")
    book.save(tmp_path / "book.xlsx")
    table = read_table(tmp_path / "book.xlsx")
    scene = to_scene(table).scene
    assert table.rows.tolist() == [4, 5, 6, 7] and table.sheets == ("Data", "Sheet")
    assert scene.points.tolist() == [[1.234 + i, 7 * i] for i in range(4)]
    assert names_of(scene) == ["001", "001", "2", None]
    with pytest.raises(InputError, match="no sheet 'Other'"):
        read_table(tmp_path / "book.xlsx", sheet="Other")


@pytest.mark.parametrize(
    "rows",
    [
        [(1, 2, "A"), (2, 3, "")],
        [(0, 0, ""), (1, 1, "")],
        [(0, 1, "")],
        [(i, i + 1, "") for i in range(30)],
        [(i + 1, i % 2, "AB"[i % 2] if i > 27 else "") for i in range(30)],
        [(i, 5, "01"[i % 2] if i < 2 else "") for i in range(400)],
        [(0.5, 1.5, "c"), (1.5, 2.5, "d"), (2.5, 3.5, "")],
    ],
)
@pytest.mark.parametrize("header", ["x,y,label", "X,Y,Label"])
@pytest.mark.parametrize("trailing_comma", [True, False])
def test_a_drawn_file_always_reads_rightly(rows, header, trailing_comma):
    lines = [",".join(map(str, row)) for row in rows]
    scene = scene_of("\n".join([header, *(line if trailing_comma else line.rstrip(",") for line in lines)]))
    assert scene.points.tolist() == [[x, y] for x, y, _ in rows]
    assert names_of(scene) == [label or None for _, _, label in rows]


def test_other_drawing_tools():
    drawdata = scene_of("x,y,color,label,batch\n1.5,2.5,#1f77b4,a,0\n3.5,4.5,#ff7f0e,b,1\n5.5,6.5,#ff7f0e,b,2\n")
    painted = scene_of(
        "Class\tx\ty\nC1 C2\tcontinuous\tcontinuous\nclass\t\t\nC1\t1.5\t2.5\nC2\t3.5\t4.5\nC2\t5.5\t6.5"
    )
    plain = scene_of("C1,1.5,2.5\nC2,3.5,4.5\nC2,5.5,6.5\n")
    for scene in (drawdata, painted, plain):
        assert scene.points.tolist() == [[1.5, 2.5], [3.5, 4.5], [5.5, 6.5]] and scene.labels.tolist() == [0, 1, 1]


def test_orange_states_the_roles():
    scene = scene_of(
        "size\tkind\tnote\tgrade\nc\td\ts\td\n\tclass\tmeta\t\n1.5\t0\tok\t7\n2.5\t?\tok\t8\n3\t1\tno\t7\n"
    )
    assert [(f.name, f.categories) for f in scene.features] == [("size", None), ("grade", ("7", "8"))]
    assert names_of(scene) == ["0", None, "1"]


ARFF = """% A comment
@RELATION cell sizes
@attribute 'clump size' integer [1,10]
@ATTRIBUTE grade {1, 2}
@attribute seen date "yyyy"
@attribute Class { benign, '恶性'}
@data
5,1,2001,benign
% Another
{0 7, 1 2, 3 '恶性'}
3,2,2003,?
"""


def test_arff():
    scene = scene_of(ARFF)
    assert scene.points.tolist() == [[5, 0], [7, 1], [3, 1]] and scene.features[1].categories == ("1", "2")
    assert names_of(scene) == ["benign", "恶性", None]
    with pytest.raises(InputError, match="row 11, column 'clump size' holds 'big'"):
        scene_of(ARFF.replace("3,2,2003", "big,2,2003"))
    for damaged in ("3,2", "3,2,2003,50%", "3,2,2003,'x"):
        with pytest.raises(InputError, match="Row 11 .* ARFF"):
            scene_of(ARFF.replace("3,2,2003,?", damaged))


def test_libsvm():
    scene = scene_of("+1 1:0.5 3:2 \n-1 2:1 # remark\n0 1:4\n")
    assert scene.points.tolist() == [[0.5, 0, 2], [0, 1, 0], [4, 0, 0]] and names_of(scene) == ["1", "-1", None]
    with pytest.raises(InputError, match="row 2"):
        scene_of("+1 1:0.5\n-1 oops\n")


@pytest.mark.parametrize(
    ("labels", "options", "expected"),
    [
        ("0,1,-1", {}, ["0", "1", None]),
        ("-1,+1,1", {}, ["-1", "+1", "+1"]),
        ("-1,1,?", {}, ["-1", "1", None]),
        ("-1,0,NA", {}, ["-1", "0", None]),
        ("0.0,1.0,", {}, ["0", "1", None]),
        ("0.0,1.0,-1.0", {}, ["0", "1", None]),
        ("none,mild,", {}, ["none", "mild", None]),
        ("+,-,?", {}, ["+", "-", None]),
        ("Cat,Cat,cat.,a,A", {}, ["Cat", "Cat", "Cat", "a", "A"]),
        ("-1,1,0", {"unlabeled": ("0",)}, ["-1", "1", None]),
        ("NA,EU,", {"unlabeled": ()}, ["NA", "EU", None]),
    ],
)
def test_what_means_unlabeled(labels, options, expected):
    text = "x,y,label\n" + "".join(f"{i}.5,{i},{label}\n" for i, label in enumerate(labels.split(",")))
    assert names_of(scene_of(text, **options)) == expected


@pytest.mark.parametrize("numbers", [range(20), range(1, 21), range(20, 0, -1), [*range(1, 9), *range(11, 23)]])
@pytest.mark.parametrize("header", ["", "n,a,b\n"])
def test_a_row_number_is_never_a_feature(numbers, header):
    scene = scene_of(header + "".join(f"{number},{number}.5,0.{number}\n" for number in numbers))
    assert scene.points[:, 0].tolist() == [number + 0.5 for number in numbers] and len(scene.features) == 2


def test_numbered_classes_are_found_at_either_end_but_measurements_are_not_classes():
    rows = [[f"{i}.1", f"{i * i}.2", f"{i % 3}"] for i in range(12)]
    assert scene_of(joined(rows)).labels.tolist() == [0, 1, 2] * 4
    assert scene_of(joined([row[::-1] for row in rows])).labels.tolist() == [0, 1, 2] * 4
    assert scene_of(joined([["0", "1", "2"], *rows])).labels.tolist() == [0, 1, 2] * 4
    assert len(scene_of(joined([["2019", "2020", "2021", "kind"], *(["0.5", *row[:2], "a"] for row in rows)]))) == 12
    assert scene_of(joined([["x", "y", "z"], *rows])).points.shape == (12, 3)
    assert scene_of(joined(rows), label_column=NO_COLUMN).points.shape == (12, 3)


def test_the_user_chooses_columns():
    scene = scene_of(joined(TABLE), features=("4", "密度"), label_column="色泽")
    assert [f.name for f in scene.features] == ["含糖率", "密度"] and names_of(scene) == [row[1] for row in ROWS]
    with pytest.raises(InputError, match="no column 'weight'.*编号, 色泽"):
        scene_of(joined(TABLE), features=("weight",))
    with pytest.raises(InputError, match="both a feature and the class"):
        scene_of(joined(TABLE), features=("好瓜",), label_column="5")


@pytest.mark.parametrize("cell", ["", "?", "NaN", "inf", "1e999", "about 3", "1_0", "#DIV/0!"])
@pytest.mark.parametrize("row", [0, 1, 5])
@pytest.mark.parametrize("header", [[], [HEADER]])
def test_a_bad_cell_is_reported_and_dropped_only_on_request(cell, row, header):
    rows = [list(cells) for cells in ROWS]
    rows[row][2] = cell
    with pytest.raises(InputError, match=f"row {row + 1 + len(header)}, column '{'密度' if header else 3}'"):
        scene_of(joined(header + rows))
    kept = [float(cells[3]) for cells in rows if cells is not rows[row]]
    assert scene_of(joined(header + rows), drop_bad_rows=True).points[:, 2].tolist() == kept
    assert "Dropped 1 row" in notes_of(joined(header + rows), drop_bad_rows=True)


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["1,234.5", "−2", "１２"], [1234.5, -2, 12]),
        (["1.234,5", "1.234", "1 000,25"], [1234.5, 1234, 1000.25]),
        (["12%", "$3.50", "1E-3"], [0.12, 3.5, 0.001]),
        (["(1.5)", "2.5-", "($1,200.50)"], [-1.5, -2.5, -1200.5]),
        (["1,234", "0,5", "2"], [1.234, 0.5, 2]),
    ],
)
def test_numbers_as_spreadsheets_show_them(cells, expected):
    assert scene_of("x;y\n" + "".join(f"{cell};7\n" for cell in cells)).points[:, 0].tolist() == expected


def test_an_ambiguous_comma_is_asked_about():
    text = "x;y\n1,234;7\n2,500;8\n"
    with pytest.raises(InputError, match="row 2.*1,234 may be a decimal or a number of thousands"):
        table_from_text(text)
    assert table_from_text(text, decimal=",").columns[0].numbers.tolist() == [1.234, 2.5]
    assert table_from_text(text, decimal=".").columns[0].numbers.tolist() == [1234, 2500]


def test_a_point_is_ambiguous_only_between_semicolons():
    text = "x;y\n37.005;7\n85.240;8\n"
    with pytest.raises(InputError, match="row 2.*37.005 may be"):
        table_from_text(text)
    assert table_from_text(text, decimal=",").columns[0].numbers.tolist() == [37005, 85240]
    for plain in (text.replace(";", ","), text + "0.125;9\n"):
        assert table_from_text(plain).columns[0].numbers[0] == 37.005


def test_damaged_rows_under_the_header_do_not_become_it():
    with pytest.raises(InputError, match="row 2, column 'x' holds '1.5\\*'"):
        scene_of("x,y,label\n1.5*,2.5*,C\n" + "".join(f"{i}.5,{i}.25,A\n" for i in range(9)))


def test_classes_saved_by_numpy(tmp_path):
    np.savetxt(tmp_path / "data.txt", [[i + 0.5, i / 7, [0, 11, -1][i % 3]] for i in range(12)])
    assert names_of(to_scene(read_table(tmp_path / "data.txt")).scene) == ["0", "11", None] * 4


def test_a_few_class_names_among_minus_ones():
    labels = ["cat", *["-1"] * 20, "dog"]
    scene = scene_of("".join(f"{i}.5,0.{i},{label}\n" for i, label in enumerate(labels)))
    assert names_of(scene) == ["cat", *[None] * 20, "dog"] and len(scene.features) == 2


def test_a_word_that_may_mean_unlabeled_is_pointed_out():
    assert "'None' is taken as a class" in notes_of("x,y,label\n1.5,2,cat\n2.5,3,dog\n3.5,1,None\n")


def test_record_numbers_are_not_a_feature_but_a_lone_coordinate_is():
    rows = [[str(842302 + i**3 * 911), "MB"[i % 2], *(f"{i}.{c}" for c in range(1, 6))] for i in range(20)]
    assert scene_of(joined(rows)).points[1].tolist() == [1.1, 1.2, 1.3, 1.4, 1.5]
    line = scene_of("0,A\n1,B\n2,\n3,\n")
    assert line.points.tolist() == [[0], [1], [2], [3]] and names_of(line) == ["A", "B", None, None]


@pytest.mark.parametrize("header", ["", "a,b,label\n", "a,b,verdict\n"])
def test_a_class_that_is_named_like_a_class_column_makes_no_header(header):
    assert names_of(scene_of(header + "0.1,0.2,好瓜\n0.5,0.3,\n0.7,0.1,坏瓜\n")) == ["好瓜", None, "坏瓜"]
    assert len(scene_of("400.5,410.5,420.5,430.5,class\n" + "0.1,0.2,0.3,0.1,A\n" * 3)) == 3


def test_the_first_algorithm_suits_the_data():
    words = joined([row[1::3] for row in TABLE])
    assert scene_of(words).setups[0].algorithm == "naive-bayes" and len(scene_of(words)) == 12
    assert len(scene_of(joined([row[1::3] for row in ROWS]))) == 12
    assert scene_of("0.1, 0.2\n0.3, 0.4\n").setups[0].algorithm == "constrained-kmeans"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"x,y,label\n", "no rows"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR" + bytes(range(256)), "neither text nor a workbook"),
        (b"PK\x03\x04 cut short", "cannot be read as a workbook"),
        (b'{"x": [1, 2]}', "JSON"),
        (b'x,y,label\n1,2,"A\n3,4,B\n', "Row 2 .* quotation mark"),
        (b"x,y,label\n1,2,A\n3,4,5,B\n6,7,B\n", "Row 3 .* more cells"),
        (b"1.5,2.5,A\n3,4,5,B\n6.5,7.5,B\n7.5,8.5,A\n9.5,1.5,A\n", "Row 2 .* more cells"),
        (b"x,y,label\n1.5 cm,2,A\n2.5 cm,3,B\n", "Every row .* '1.5 cm'"),
        (b"x,label\n" + b"".join(b"0.5,%d\n" % i for i in range(40)), "40 different values"),
        (b"1.5," * 2100 + b"\n", "more than 2,000 features"),
        (b"1,2\n" * 501_000, "more than 500,000 rows"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals_name_the_cause(content, cause, tmp_path):
    (tmp_path / "data.csv").write_bytes(content)
    with pytest.raises(InputError, match=cause):
        to_scene(read_table(tmp_path / "data.csv"))


def test_too_many_cells_are_refused(monkeypatch):
    monkeypatch.setattr(table_module, "MOST_CELLS", 50)
    with pytest.raises(InputError, match="more than 50 cells"):
        table_from_text(joined(TABLE))


def test_a_named_encoding(tmp_path):
    path = tmp_path / "data.csv"
    path.write_bytes("x,y,label\n1,2,été\n".encode("cp1252"))
    assert to_scene(read_table(path, "cp1252")).scene.classes == ("été",)
    with pytest.raises(InputError, match="is not utf-8 text"):
        read_table(path, "utf-8")
    with pytest.raises(InputError, match="no encoding 'klingon'"):
        read_table(path, "klingon")


def test_chinese_far_down_a_long_file(tmp_path):
    (tmp_path / "data.csv").write_text("x,y,label\n" + "1.5,2.5,\n" * 30_000 + "1,2,好瓜\n3,4,坏瓜\n", "utf-8")
    assert names_of(to_scene(read_table(tmp_path / "data.csv")).scene)[-2:] == ["好瓜", "坏瓜"]


def test_damaged_files_are_read_or_refused_but_never_crash():
    random = np.random.default_rng(0)
    for text in (
        joined(TABLE[:5]),
        joined(TABLE[:5], ";", ","),
        ARFF,
        "+1 1:0.5 3:2\n-1 2:1\n",
        "a\tb\nc\td\n\tclass\n1\tx\n",
    ):
        for _ in range(120):
            letters = list(text)
            for place in random.integers(len(letters), size=4):
                letters[place] = random.choice([*",;\t\n\"'#%{}:-.e 1?", ""])
            try:
                scene = scene_of("".join(letters), drop_bad_rows=True)
            except InputError as error:
                assert str(error)
            else:
                assert np.isfinite(scene.points).all() and len(scene.labels) == len(scene) > 0


def test_links(tmp_path):
    path = tmp_path / "links.txt"
    path.write_text("0\t4\t1\n2\t3\t-1\n")
    assert [pairs.tolist() for pairs in read_links(path, 5)[:2]] == [[[0, 4]], [[2, 3]]]
    path.write_text("i,j,kind\n1,5,must\n3,4,cannot-link\n")
    must, cannot, notes = read_links(path, 5)
    assert (must.tolist(), cannot.tolist()) == ([[0, 4]], [[2, 3]]) and "count from 1" in str(notes[0])
    assert read_links(path, 9, first=1)[0].tolist() == [[0, 4]]
    for content, cause in [("0 9 1\n", "Row 1 .* point 9"), ("0 1 1\n0 1 2\n", "Row 2"), ("0 1\n", "three columns")]:
        path.write_text(content)
        with pytest.raises(InputError, match=cause):
            read_links(path, 5)


@pytest.mark.parametrize(
    "content",
    [
        "ML 0 1\nCL 0 3\n",
        "kind,i,j\nmust,0,1\ncannot,0,3\n",
        "1,1,0,-1\n1,1,0,0\n0,0,1,0\n-1,0,0,1\n",
        "0 1 0 -1\n0 0 0 0\n0 0 0 0\n0 0 0 0\n",
        "0 0 0 0\n1 0 0 0\n0 0 0 0\n-1 0 0 0\n",
    ],
)
def test_links_with_the_word_first_or_as_a_matrix(content, tmp_path):
    (tmp_path / "links.txt").write_text(content)
    assert [pairs.tolist() for pairs in read_links(tmp_path / "links.txt", 4)[:2]] == [[[0, 1]], [[0, 3]]]


def test_a_matrix_of_links_for_other_points_is_refused(tmp_path):
    (tmp_path / "links.txt").write_text("0 1 0 -1\n" * 4)
    with pytest.raises(InputError, match="each of the 5 points"):
        read_links(tmp_path / "links.txt", 5)


def test_links_follow_their_rows_past_dropped_ones(tmp_path):
    imported = to_scene(table_from_text("x,y\n0.5,1\n?,2\n2.5,3\n3.5,4\n"), ImportOptions(drop_bad_rows=True))
    (tmp_path / "links.txt").write_text("0 3 1\n1 2 1\n2 3 -1\n")
    scene, notes = with_links(imported.scene, tmp_path / "links.txt", kept=imported.kept)
    assert (scene.must_link.tolist(), scene.cannot_link.tolist()) == ([[0, 2]], [[1, 2]])
    assert str(notes[-1]) == "1 link went with the dropped rows."


def test_the_readers_load_without_scikit_learn():
    modules = "ssl_core.tables.importing, ssl_core.tables.links, ssl_core.tables.writing, ssl_core.experiments.report"
    code = f"import sys, {modules}; assert not {{'sklearn', 'scipy', 'pandas'}} & set(sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True, cwd=Path(__file__).parents[3])


@pytest.mark.parametrize("names", [("é", "è"), ("α", "β"), ("да", "нет")])
def test_short_words_in_utf_8_are_not_taken_for_chinese(names, tmp_path):
    rows = "".join(f"0.{row}1,0.{row}7,{names[row % 2]}\n" for row in range(4))
    (tmp_path / "short.csv").write_bytes(f"x,y,label\n{rows}".encode())
    assert read_table(tmp_path / "short.csv").notes == ()
