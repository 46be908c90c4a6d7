"""What a lecturer meets while they edit a lesson's text."""

import pytest

from ssl_core.lessons import sources
from ssl_core.lessons.files import open_lesson


@pytest.mark.parametrize("name", ["ssl-viz", "SSLViz", "{.ssl_viz}", "sslvis", "yaml sslviz", "graphviz", "ssl", ""])
def test_a_block_with_nearly_the_name_is_told(tmp_path, name):
    (path := tmp_path / "a.md").write_text(f"## A\n\n```{name}\nsource: moons\n```\n")
    told = [f"a.md:3: A block named '{name}' is shown as code. For a scene, name it 'sslviz'."]
    assert list(map(str, open_lesson(path).notes)) == ([] if name in ("graphviz", "ssl", "") else told)


def test_a_large_data_file_is_read_again_only_when_it_or_its_options_change(tmp_path, monkeypatch):
    reads, read_table = [], sources.read_table
    monkeypatch.setattr(sources, "read_table", lambda *args, **more: reads.append(1) or read_table(*args, **more))
    data, path = tmp_path / "data.csv", tmp_path / "a.md"
    data.write_text("x,y,class\n" + "".join(f"{n}.5,{n}.25,{'AB'[n % 2]}\n" for n in range(8000)))

    def opened(title, labeled):
        path.write_text(f"## {title}\n\n```sslviz\nsource: data.csv\nlabeled: {labeled}\n```\n")
        read = open_lesson(path)
        assert read.beside == {data.resolve()}
        return (
            read.lesson.scenes[0].title,
            len(read.lesson.scenes[0]),
            read.lesson.scenes[0].is_labeled.sum(),
            len(reads),
        )

    assert [opened("A", 2), opened("B", 2), opened("B", 3)] == [("A", 8000, 4, 1), ("B", 8000, 4, 1), ("B", 8000, 6, 2)]
    data.write_text(data.read_text() + "1,1,A\n")
    assert opened("B", 3) == ("B", 8001, 6, 3)
