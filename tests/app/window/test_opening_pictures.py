from PIL import Image
from PySide6.QtWidgets import QMessageBox


def test_a_folder_opens_without_its_broken_picture_only_if_the_user_agrees(user, tmp_path):
    for n in range(4):
        Image.new("L", (8, 8), 60 * n).save(tmp_path / f"{n}.png")
    (tmp_path / "torn.png").write_text("no picture")
    for button, n_points in ((QMessageBox.StandardButton.No, 0), (QMessageBox.StandardButton.Yes, 4)):
        with user.answering(user.naming(tmp_path), user.pushing(button, "torn.png. Open the folder without it?")):
            user.menu("Open a folder…")
        assert len(user.scene) == n_points
