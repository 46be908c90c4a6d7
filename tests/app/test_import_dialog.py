import openpyxl
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog
from sslviz import i18n
from sslviz.dialogs.import_dialog import ImportDialog
from sslviz.drawing.type import font

from ssl_core.tables.table import Role

Key = Qt.Key
ROWS = [[i + 1, f"{i}.5", f"{i * i}.25", "uv"[i // 12], ["<b>x</b>", "好瓜"][i % 2]] for i in range(24)]


def pasted(rows=ROWS):
    return "".join("\t".join(map(str, row)) + "\n" for row in [["id", "a", "b", "kind", "class"], *rows])


@pytest.fixture
def opened(qtbot, qapp):
    usual = qapp.font()
    qapp.setFont(font(15))

    def show(source):
        dialog = ImportDialog(None, source)
        qtbot.addWidget(dialog)
        with qtbot.waitActive(dialog):
            dialog.show()
        return dialog

    yield show
    qapp.setFont(usual)
    i18n.set_language("en")


def click(qtbot, button):
    qtbot.mouseClick(button, Qt.MouseButton.LeftButton, pos=QPoint(8, button.height() // 2))


def click_column(qtbot, dialog, c, modifier=Qt.KeyboardModifier.NoModifier):
    header = dialog.preview.horizontalHeader()
    place = QPoint(header.sectionViewportPosition(c) + 20, 10)
    qtbot.mouseClick(header.viewport(), Qt.MouseButton.LeftButton, modifier, place)


def press(qtbot, *keys):
    for key in keys:
        qtbot.keyClick(QApplication.focusWidget(), key)


def test_enter_accepts_the_guesses_and_hides_most_labels_of_a_fully_labeled_table(opened, qtbot):
    dialog = opened(pasted())
    headings = [dialog.preview.model().headerData(c, Qt.Orientation.Horizontal) for c in range(5)]
    assert headings == ["id\nIgnored", "a\nNumeric", "b\nNumeric", "kind\nCategorical", "class\nClass"]
    press(qtbot, Key.Key_Return)
    scene = dialog.scene
    assert dialog.result() == QDialog.DialogCode.Accepted and scene.classes == ("<b>x</b>", "好瓜")
    assert scene.truth.tolist() == [0, 1] * 12 and (scene.labels >= 0).sum() == 8


def test_labels_to_keep_and_standardizing(opened, qtbot):
    dialog = opened(pasted())
    qtbot.keyClick(dialog.keep, Key.Key_Down)
    assert dialog.scene.standardize and dialog.standardize.isChecked()
    assert "standardized, since 'b' has over 10 times the range of 'kind'" in dialog.notes.toPlainText()
    click(qtbot, dialog.standardize)
    assert (dialog.scene.labels >= 0).sum() == 6 and "standardized" not in dialog.notes.toPlainText()
    click(qtbot, dialog.hide_labels)
    assert not dialog.scene.standardize and not dialog.standardize.isChecked()
    assert (dialog.scene.labels >= 0).all() and "24 labeled" in dialog.summary.text()


def test_standardizing_follows_the_features_until_the_user_chooses(opened, qtbot):
    dialog = opened(pasted([[*row[:1], f"0.{row[0]}", *row[2:]] for row in ROWS]))
    assert dialog.standardize.isChecked()
    click_column(qtbot, dialog, 2)
    click(qtbot, dialog.role_buttons[Role.IGNORED])
    assert not dialog.scene.standardize and not dialog.standardize.isChecked()
    click(qtbot, dialog.standardize)
    assert dialog.scene.standardize


def test_roles_change_by_mouse(opened, qtbot):
    dialog = opened(pasted())
    click_column(qtbot, dialog, 3)
    click(qtbot, dialog.role_buttons[Role.CLASS])
    assert dialog.scene.classes == ("u", "v") and [f.name for f in dialog.scene.features] == ["a", "b"]
    click_column(qtbot, dialog, 1)
    click_column(qtbot, dialog, 2, Qt.KeyboardModifier.ShiftModifier)
    assert not dialog.role_buttons[Role.CLASS].isEnabled()
    click(qtbot, dialog.role_buttons[Role.IGNORED])
    assert not dialog.open_button.isEnabled() and "no column that can be a feature" in dialog.notes.toPlainText()


def test_arrow_keys_pass_through_the_class_role_without_losing_the_class(opened, qtbot):
    dialog = opened(pasted())
    press(qtbot, Key.Key_Right, Key.Key_Tab, *[Key.Key_Right] * (len(Role) - 1))
    assert [f.name for f in dialog.scene.features] == ["b", "kind"] and dialog.scene.classes == ("<b>x</b>", "好瓜")


def test_bad_cells_are_listed_and_dropped_only_on_request(opened, qtbot):
    rows = [[i, f"{i}.5", "n/a" if i in (3, 1200) else "0.5", "u", "AB"[i % 2]] for i in range(1300)]
    dialog = opened(pasted(rows))
    listed = [dialog.bad_cells.item(i).text() for i in range(dialog.bad_cells.count())]
    assert listed == ["row 5, column 'b' holds 'n/a'", "row 1202, column 'b' holds 'n/a'"]
    press(qtbot, Key.Key_Return)
    assert dialog.isVisible() and "--" not in dialog.notes.toPlainText()
    place = dialog.bad_cells.visualItemRect(dialog.bad_cells.item(1)).center()
    qtbot.mouseClick(dialog.bad_cells.viewport(), Qt.MouseButton.LeftButton, pos=place)
    assert dialog.preview.currentIndex().siblingAtColumn(1).data() == "1200.5"
    click(qtbot, dialog.drop)
    assert len(dialog.scene) == 1298 and dialog.open_button.isEnabled()
    click(qtbot, dialog.role_buttons[Role.IGNORED])
    assert len(dialog.scene) == 1300 and not dialog.drop.isVisible() and dialog.preview.selected_columns() == [2]


def test_the_unlabeled_marker(opened, qtbot):
    dialog = opened(pasted([[*row[:4], "xyz"[row[0] % 3]] for row in ROWS]))
    qtbot.keyClicks(dialog.unlabeled, "z")
    assert dialog.scene.classes == ("x", "y") and (dialog.scene.labels >= 0).sum() == 16


def test_a_wrong_encoding_is_explained_and_can_be_undone(opened, qtbot, tmp_path):
    (tmp_path / "data.csv").write_bytes(pasted().encode("gbk"))
    dialog = opened(tmp_path / "data.csv")
    qtbot.keyClick(dialog.encoding, Key.Key_Down)
    assert not dialog.open_button.isEnabled() and "is not utf-8 text" in dialog.notes.toPlainText()
    qtbot.keyClicks(dialog.encoding, "G")
    assert dialog.open_button.isEnabled() and dialog.scene.classes[1] == "好瓜"


def test_an_ambiguous_comma_is_settled_by_the_decimal_mark(opened, qtbot):
    dialog = opened("x;y\n1,234;7\n2,500;8\n")
    assert not dialog.open_button.isEnabled()
    qtbot.keyClick(dialog.decimal, Key.Key_End)
    assert dialog.scene.points[:, 0].tolist() == [1.234, 2.5]


def test_another_sheet(opened, qtbot, tmp_path):
    book = openpyxl.Workbook()
    for sheet, n in ((book.active, 9), (book.create_sheet("Small"), 4)):
        for row in [["x", "y"], *([i + 0.5, 2.5] for i in range(n))]:
            sheet.append(row)
    book.save(tmp_path / "book.xlsx")
    dialog = opened(tmp_path / "book.xlsx")
    assert len(dialog.scene) == 9 and not dialog.encoding.isVisible()
    qtbot.keyClick(dialog.sheet, Key.Key_End)
    assert len(dialog.scene) == 4


def test_what_cannot_be_read_says_why(opened, tmp_path):
    for source, cause in (("", "is empty"), (tmp_path / "gone.csv", "gone.csv")):
        dialog = opened(source)
        assert cause in dialog.notes.toPlainText() and not dialog.open_button.isEnabled()


@pytest.mark.parametrize("language", i18n.LANGUAGES)
def test_it_fits_a_projector_and_tab_reaches_everything(opened, qtbot, language):
    i18n.set_language(language)
    dialog = opened(pasted([*ROWS, [25, "?", 1, "u", "好瓜"]]).replace("id", "long " * 80))
    click(qtbot, dialog.drop)
    assert dialog.width() <= 1280 and dialog.height() <= 680
    reached = set()
    for _ in range(20):
        press(qtbot, Key.Key_Tab)
        reached.add(QApplication.focusWidget())
    buttons = set(dialog.findChildren(QAbstractButton)) - set(dialog.role_buttons.values())
    wanted = {dialog.preview, dialog.header, dialog.decimal, dialog.unlabeled, dialog.keep, dialog.bad_cells}
    assert wanted | {button for button in buttons if button.text()} <= reached
    assert reached & set(dialog.role_buttons.values())


def test_a_doubt_about_the_class_is_in_sight_until_the_user_chooses(opened, qtbot):
    dialog = opened("side,q1,q2\n" + "left,n,y\nleft,y,n\nright,n,n\nright,y,?\n" * 3)
    box = dialog.notes
    assert "could as well be column 'side'. If so, choose it." in box.toPlainText()
    assert box.verticalScrollBar().maximum() == 0
    click_column(qtbot, dialog, 0)
    click(qtbot, dialog.role_buttons[Role.CLASS])
    assert dialog.scene.classes == ("left", "right") and "could as well" not in box.toPlainText()
