"""A file with one text a line is read as it stands, and no table is taken for one."""

import pytest

from ssl_core.tables.importing import to_scene
from ssl_core.tables.reading import table_from_text

TEXTS = {
    "English": [
        "Ok then",
        "The cat sat, and ran",
        '"Run, he said to the cat',
        "we like the dog; a lot",
        "A dog ran",
    ],
    "a comma in each": ["Yes I do, the cat is here", "No we do not, a dog ran", "The cat sat down, so we left again"],
    "Chinese": [
        "今天天气很好，我们去公园玩",
        "明天天气不好，我们在家里看书",
        "他们去公园看花",
        "我们今天在家里吃饭",
    ],
}


@pytest.mark.parametrize("header", ["", "text\n"])
@pytest.mark.parametrize("lines", TEXTS.values(), ids=TEXTS)
def test_each_line_is_an_unlabeled_text(lines, header):
    scene = to_scene(table_from_text(header + "\n".join(lines))).scene
    assert [list(texts.cells) for texts in scene.texts] == [lines] and not scene.is_labeled.any()


def test_a_column_from_a_spreadsheet_keeps_its_quoted_lines():
    table = table_from_text('review\n"The cat, it sat\non the mat"\nA dog ran\nwe like the dog\nthe cat ran off')
    assert table.columns[0].word(0) == "The cat, it sat\non the mat" and len(table) == 4


@pytest.mark.parametrize(
    ("row", "width"),
    [
        ("{c},the cat sat on mat {n}", 2),
        ("the cat sat on mat {n}x;{c}", 2),
        ("the title of {n}x,the body of {n}x", 2),
        ("sunny hot{n} high {c}", 4),
        ("{n}，青绿，蜷缩，浊响，{c}", 5),
    ],
)
def test_a_table_of_words_stays_a_table(row, width):
    assert len(table_from_text("\n".join(row.format(n=n, c="AB"[n % 2]) for n in range(12))).columns) == width
