"""The figures' sets Dl and S can be held in several ways. The way is read from how the code takes them apart."""

import re

_NEAR = r"(?:self\.)?"
_LABELED_FORMS = {
    "pairs": r"for \(?\w+, ?\w+\)? in {Dl}(?![.\[])|zip\(\*{Dl}\)|(\w+)\[1\] for \1 in {Dl}(?![.\[])",
    "both": r"(?m)\w+, ?[\w.]+ = {Dl}(?:\[0\], ?{Dl}\[1\])? *(?:[#;]|$)",
    "table": r"{Dl}\[:, ?-1\]",
}
_NOT_AN_ARRAY_OF_POINTS = (
    r"{Du}\[:, ?:?-1\]|\] ?\+ ?{Du}(?![.\[])|{Du}\.(pop|remove)|(if|while|not) {Du}:|, ?\w+ = {Du}$"
)

SEED_POINTS = ("list of points", "dict of points")
_LOOKS_UP_A_POINT = (
    r"(?m)^(?!.*(?:mu|mean|cent|old|new|prev|label)).*(?:array_equal\(|(?:all|is)close\(|==.*\.all\(|all\(.*==)"
    r"|tuple\([\w\[\]]+\) (?:not )?in "
)
"""Not the test of whether the means or the labels still change."""


def labeled_form(code: str, labeled: str, unlabeled: str) -> str | None:
    """Dl as "pairs" (x, y), as "both" arrays in a tuple, or as a "table" whose last column has the labels."""
    names = {"Dl": rf"\b{_NEAR}{labeled}\b", "Du": rf"\b{_NEAR}{unlabeled}\b"}
    forms = [form for form, use in _LABELED_FORMS.items() if re.search(use.format(**names), code)]
    is_clear = len(forms) == 1 and not re.search(_NOT_AN_ARRAY_OF_POINTS.format(**names), code, re.M)
    return forms[0] if is_clear else None


def seeds_form(code: str, seeds: str) -> str | None:
    """S as a "list" or a "dict" of each cluster's row numbers, or as one of `SEED_POINTS`: what it averages tells."""
    S = rf"\b{_NEAR}{seeds}\b"
    loops = rf"for (?:(\w+) in {S}(?:\.values\(\)|(?![.\[]))|\w+, ?(\w+) in (?:enumerate\({S}\)|{S}\.items\(\)))"
    group = "(?:" + "|".join([rf"{S}\[\w+\]", *(rf"{a or b}\b" for a, b in re.findall(loops, code))]) + ")"
    rows = rf"[\w.]+\[(?:list\()?{group}\)?(?:, ?:)?\]"
    is_looped_by_key = any(re.search(rf"{S}\[{key}\]", code) for key, _ in re.findall(loops, code) if key)
    form = "dict" if is_looped_by_key or re.search(rf"{S}\.(items|values|keys)\(", code) else "list"
    if re.search(rf"{rows}\.mean\(|mean\({rows}|\w\[(\w+)\] for \1 in {group}", code):
        return form
    points = rf"(?:np\.(?:as)?array\()?\b{group}\)?"
    if not re.search(rf"{points}\.mean\((axis ?= ?)?0\)|mean\({points}, ?(axis ?= ?)?0\)", code):
        return None
    # As in figure 13.9, the seeds are among the points. Code that adds them to the points must be seen to know that.
    uses = [line for line in code.split("\n") if re.search(rf"(?<!len\(){S}", re.sub(r"def .*?\):|#.*", "", line))]
    return f"{form} of points" if len(uses) == 1 or re.search(_LOOKS_UP_A_POINT, code) else None
