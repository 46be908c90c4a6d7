"""A lesson's formulas in the exported files, and what the command says of those that it cannot typeset."""

import io

import imageio.v3 as imageio
import pytest
from pptx import Presentation
from sslviz.cli.main import main

from tests.app.drawing.test_slides import longest_bar

LESSON = r"""---
macros: |
  \newcommand{\wide}[1]{\frac{aaaaaaaaaaaaaaaa}{#1}}
  \def\loop{\loop}
---

# First

$$\def\one{1}$$

$$\wide{\text{样本}}$$

$$\begin{aligned} p &< q \\ & \end{aligned} \frac{}{}$$

# Second

Take $k = \one$ and ${}$.

# Third

$$\loop$$

Then $\oops x$.
"""


@pytest.fixture
def export(tmp_path):
    def run(name, scene="all"):
        (tmp_path / "a.md").write_text(LESSON, encoding="utf-8")
        assert main(["export", str(tmp_path / "a.md"), "--scene", scene, "-o", str(tmp_path / name)]) == 0
        return tmp_path / name

    return run


@pytest.mark.parametrize("suffix", ["pptx", "pdf", "html"])
def test_the_command_names_each_bad_formula_with_its_page(export, capsys, suffix):
    export(f"a.{suffix}")
    assert [line for line in capsys.readouterr().err.splitlines() if "typeset" in line] == [
        r"Page 3: Cannot typeset \loop. It uses macros over 1,000 times. Does \loop call itself?",
        r"Page 3: Cannot typeset \oops x. \oops is not known.",
    ]


def test_a_picture_of_one_page_has_its_macros_and_names_only_its_own_faults(export, capsys):
    assert longest_bar(imageio.imread(export("a.png", "1"), mode="RGB")) > 100
    assert "typeset" not in capsys.readouterr().err
    export("a.png", "3")
    assert r"\oops is not known" in capsys.readouterr().err


def test_powerpoint_has_the_macros_in_its_pictures_and_its_text(export):
    first, second, _ = Presentation(export("a.pptx")).slides
    picture = next(shape for shape in first.shapes if hasattr(shape, "image"))
    is_inked = imageio.imread(io.BytesIO(picture.image.blob))[..., 3] > 128
    assert is_inked.sum(axis=1).max() > 400
    assert any("k\xa0=\xa01" in shape.text for shape in second.shapes if shape.has_text_frame)
