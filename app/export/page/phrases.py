"""The player's own words, by the names that page.html and the scripts use."""

from ...i18n import tr


def phrases() -> dict[str, str]:
    """The scripts fill in what stands between braces."""
    return {
        "first": tr("First step"),
        "back": tr("Previous step"),
        "play": tr("Play"),
        "pause": tr("Pause"),
        "forward": tr("Next step"),
        "last": tr("Last step"),
        "step": tr("Step"),
        "speed": tr("Speed"),
        "contents": tr("Contents"),
        "notes": tr("Notes"),
        "practice": tr("Practice"),
        "next_question": tr("Next question"),
        "choose": tr("Choose by keyboard"),
        "choosing": tr("The arrows move from point to point, and with Shift by number. Enter chooses, Escape leaves."),
        "chosen": tr("Chosen:"),
        "right": tr("Right!"),
        "wrong": tr("Not quite. Try again, or go on to see the answer."),
        "wrong_choice": tr("Not quite."),
        "ringed": tr("The right points are ringed:"),
        "score": tr("Right at the first try:"),
        "count": tr("Question {i} of {n}", i="{i}", n="{n}"),
        "ended": tr("That was the last question."),
        "again": tr("Practice again"),
        "place": tr("{x}% from the left, {y}% from the bottom", x="{x}", y="{y}"),
        "more": tr("More"),
        "plot": tr("Plot"),
        "waiting": tr("The player starts once the page has loaded, if scripts are on. Here is the same as text."),
    }
