"""The theme and the language, applied to Qt's own widgets."""

from functools import cache

from PySide6.QtCore import QLibraryInfo, QTranslator
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QToolTip

from .. import i18n
from ..drawing.theme import Theme, mix
from ..drawing.type import font

_Role = QPalette.ColorRole

_SHEET = """
#panel, #bar, #paneBar {{ background: {t.panel}; }}
#heading {{ font-weight: bold; }}
#muted {{ color: {t.muted}; font-size: 14px; }}
#small {{ font-size: 13px; }}
#alert {{ color: {t.alert}; font-size: 14px; }}
#primary {{ background: {t.accent}; color: {t.paper}; font-weight: bold; border: 2px solid {t.accent};
    border-radius: 5px; padding: 4px 12px; }}
#primary:hover, #play:hover {{ background: {strong}; }}
#primary:focus, #play:focus {{ border-color: {t.ink}; }}
#primary:disabled, #play:disabled {{ background: {t.rule}; border-color: {t.rule}; color: {t.muted}; }}
#play {{ background: {t.accent}; border: 2px solid {t.accent}; border-radius: 5px; padding: 2px 14px; }}
#more {{ border: none; color: {t.muted}; font-size: 14px; }}
#more:focus {{ color: {t.accent}; }}
#answerBar {{ background: {t.highlight}; border: 1px solid {t.muted}; border-radius: 6px; }}
#paneBar QToolButton {{ font-size: 13px; border: 1px solid {t.rule}; border-radius: 4px; padding: 1px 4px; }}
#paneBar QComboBox {{ font-size: 13px; }}
QToolBar {{ background: {t.panel}; border: none; border-bottom: 1px solid {t.rule}; padding: 1px 4px; spacing: 0; }}
QToolBar::separator {{ background: {t.rule}; width: 1px; margin: 6px 4px; }}
QToolBar QToolButton {{ font-size: 13px; border: 1px solid transparent; border-radius: 5px; padding: 2px 0 0 0;
    min-width: 28px; }}
QToolBar QToolButton:hover, #paneBar QToolButton:hover {{ background: {faint}; }}
QToolBar QToolButton:checked, #paneBar QToolButton:checked {{ background: {tint}; border-color: {t.accent}; }}
QToolBar QToolButton::menu-indicator {{ image: none; }}
QCheckBox::indicator:unchecked, QRadioButton::indicator:unchecked, QListWidget::indicator:unchecked {{
    border: 1px solid {t.muted}; background: {t.paper}; }}
QRadioButton::indicator:unchecked {{ border-radius: 7px; }}
QMenu {{ border: 1px solid {t.rule}; }}
QMenu::indicator:non-exclusive:unchecked {{ border: 1px solid {t.muted}; background: {t.paper}; }}
QMenu::item:selected {{ background: {t.accent}; color: {t.paper}; }}
QStatusBar {{ border-top: 1px solid {t.rule}; font-size: 14px; }}
QSplitter::handle {{ background: {t.rule}; }}
"""


def style_sheet(theme: Theme) -> str:
    return _SHEET.format(
        t=theme,
        strong=mix(theme.accent, theme.ink, 0.2),
        faint=mix(theme.panel, theme.ink, 0.08),
        tint=mix(theme.panel, theme.accent, 0.18),
    )


def apply_theme(theme: Theme) -> None:
    palette = QPalette(QColor(mix(theme.panel, theme.rule, 0.25)), QColor(theme.panel))
    colors = {
        theme.ink: (_Role.WindowText, _Role.Text, _Role.ButtonText, _Role.ToolTipText),
        theme.paper: (_Role.Base, _Role.HighlightedText, _Role.ToolTipBase),
        theme.panel: (_Role.AlternateBase,),
        theme.accent: (_Role.Highlight, _Role.Link, _Role.Accent),
        theme.muted: (_Role.PlaceholderText,),
    }
    for color, roles in colors.items():
        for role in roles:
            palette.setColor(role, QColor(color))
    for role in (_Role.WindowText, _Role.Text, _Role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, role, QColor(mix(theme.panel, theme.muted, 0.7)))
    application = QApplication.instance()
    if isinstance(application, QApplication) and not application.styleSheet():
        application.setStyle("Fusion")
        application.setStyleSheet("QDialogButtonBox { dialogbuttonbox-buttons-have-icons: 0; }")
    QApplication.setPalette(palette)
    QApplication.setFont(font(15))
    QToolTip.setPalette(palette)
    QToolTip.setFont(font(14))


@cache
def _qt_chinese() -> QTranslator:
    translator = QTranslator(QApplication.instance())
    translator.load("qtbase_zh_CN", QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath))
    return translator


def apply_language(code: str) -> None:
    i18n.set_language(code)
    (QApplication.installTranslator if code == "zh" else QApplication.removeTranslator)(_qt_chinese())
