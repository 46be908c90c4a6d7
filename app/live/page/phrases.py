"""The live page's words, beside those of the player."""

from ...i18n import tr


def live_phrases() -> dict[str, str]:
    """The scripts fill in what stands between braces."""
    return {
        "waiting": tr("The lesson is loading. It needs scripts to be on."),
        "tools": tr("Tools"),
        "move_tool": tr("Move"),
        "why": tr("Why?"),
        "place_tool": tr("Place"),
        "erase_tool": tr("Erase"),
        "label_tool": tr("Label"),
        "algorithm": tr("Algorithm"),
        "inside": tr("Inside"),
        "no_inside": tr("No inside view"),
        "undo": tr("Undo"),
        "link": tr("Share"),
        "reset": tr("Reset"),
        "reset_tip": tr("Back to the lesson's scene"),
        "unlabeled": tr("unlabeled"),
        "labeled_as": tr("labeled {name}", name="{name}"),
        "move_hint": tr("Drag a point, or tap it to ask why."),
        "why_hint": tr("Tap a point to ask why."),
        "place_hint": tr("Tap or draw to place:"),
        "erase_hint": tr("Tap points or sweep over them to erase them."),
        "label_hint": tr("Tap points to make them:"),
        "answer_hint": tr("A tap on the plot answers the question."),
        "plot_keys": tr("The plot, by keyboard"),
        "move_keys": tr("Arrows pick a point, Shift+arrows move it, Enter asks why."),
        "why_keys": tr("Arrows pick a point, Enter asks why."),
        "place_keys": tr("Arrows aim, Enter places:"),
        "erase_keys": tr("Arrows pick a point, Enter erases it."),
        "label_keys": tr("Arrows pick, Enter makes it:"),
        "more_keys": tr("Page Down and Page Up go through all points, the labeled ones first. Escape leaves."),
        "close": tr("Close"),
        "auto": tr("auto: {value}", value="{value}"),
        "which_plot": tr("These settings are for plot {n}.", n="{n}"),
        "link_title": tr("This link opens this step, with your changes."),
        "copy": tr("Copy"),
        "copied": tr("Copied."),
        "copy_by_hand": tr("The link is selected. Copy it from the box."),
        "send": tr("Send…"),
        "lost": tr("There is no connection. Your changes are kept, and the page keeps trying."),
        "slow": tr("No answer yet: the run is long, or the connection is slow. Your changes are kept."),
        "taken_back": tr("The change was taken back."),
        "set_aside": tr("This is the lesson's scene. Undo brings your changes back."),
        "lessons_scene": tr("This is the lesson's scene."),
        "broken_link": tr("This link is broken or cut short, so this is the lesson's scene."),
        "other_edition": tr("Those changes were made to another edition of this page, so this is the lesson's scene."),
    }


def notebook_phrases() -> dict[str, str]:
    """In place of those that speak of a lesson."""
    return {
        "waiting": tr("The player is loading."),
        "reset_tip": tr("Back to the start"),
        "lessons_scene": tr("The change was taken back."),
    }
