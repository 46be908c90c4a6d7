"""The words of following.js."""

from ...i18n import tr


def class_phrases() -> dict[str, str]:
    """The script fills in what stands between braces."""
    return {
        "following": tr("Following the lecturer"),
        "way_back": tr("Back to the lecturer"),
        "question_open": tr("A question is open."),
        "held_back": tr("The rest waits for the lecturer."),
        "tap_choice": tr("Tap your answer."),
        "tap_points": tr("Tap the plot: {i} of {n} chosen.", i="{i}", n="{n}"),
        "sending": tr("Sending your answer…"),
        "answer_in": tr("Your answer is in. You can still change it."),
        "you_right": tr("You were right!"),
        "you_wrong": tr("Not this time."),
        "no_answer": tr("You gave no answer."),
        "too_late": tr("Your answer did not arrive in time."),
        "offline": tr("No connection. Trying again…"),
        "class_over": tr("The class is over."),
    }
