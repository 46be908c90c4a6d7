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


def labeled_form(code: str, labeled: str, unlabeled: str) -> str | None:
    """Dl as "pairs" (x, y), as "both" arrays in a tuple, or as a "table" whose last column has the labels."""
    names = {"Dl": rf"\b{_NEAR}{labeled}\b", "Du": rf"\b{_NEAR}{unlabeled}\b"}
    forms = [form for form, use in _LABELED_FORMS.items() if re.search(use.format(**names), code)]
    is_clear = len(forms) == 1 and not re.search(_NOT_AN_ARRAY_OF_POINTS.format(**names), code, re.M)
    return forms[0] if is_clear else None


def seeds_form(code: str, seeds: str) -> str | None:
    """S as a "list" or a "dict" of each cluster's row numbers. The sign of that is a mean over such rows."""
    S = rf"\b{_NEAR}{seeds}\b"
    loops = rf"for (?:(\w+) in {S}(?:\.values\(\)|(?![.\[]))|\w+, ?(\w+) in (?:enumerate\({S}\)|{S}\.items\(\)))"
    group = "(?:" + "|".join([rf"{S}\[\w+\]", *(rf"{a or b}\b" for a, b in re.findall(loops, code))]) + ")"
    rows = rf"[\w.]+\[(?:list\()?{group}\)?(?:, ?:)?\]"
    if not re.search(rf"{rows}\.mean\(|mean\({rows}|\w\[(\w+)\] for \1 in {group}", code):
        return None
    is_looped_by_key = any(re.search(rf"{S}\[{key}\]", code) for key, _ in re.findall(loops, code) if key)
    return "dict" if is_looped_by_key or re.search(rf"{S}\.(items|values|keys)\(", code) else "list"
