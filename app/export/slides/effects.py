"""PowerPoint's "Appear" effect, which python-pptx does not offer."""

from collections.abc import Sequence
from itertools import count
from typing import Any

from pptx.oxml import parse_xml
from pptx.oxml.ns import nsdecls

_ON_CLICK = '<p:cond delay="indefinite"/>'
_WITH_THE_SLIDE = _ON_CLICK + '<p:cond evt="onBegin" delay="0"><p:tn val="2"/></p:cond>'
_AT_ONCE = '<p:cond delay="0"/>'


def appear(slide: Any, groups: Sequence[Sequence[Any]], after_ms: int | None = None) -> None:
    """Each group of shapes appears at a click of its own, or by itself after a time."""
    if not groups:
        return
    ids = count(3)

    def opening(start: str, attributes: str = "") -> str:
        return f'<p:par><p:cTn id="{next(ids)}" fill="hold" {attributes}><p:stCondLst>{start}</p:stCondLst>'

    def holding(head: str, children: str) -> str:
        return f"{head}<p:childTnLst>{children}</p:childTnLst></p:cTn></p:par>"

    def effect(shape: Any, is_first: bool) -> str:
        kind = "clickEffect" if is_first and after_ms is None else "withEffect"
        preset = f'presetID="1" presetClass="entr" presetSubtype="0" nodeType="{kind}"'
        return holding(
            opening(f'<p:cond delay="{after_ms or 0}"/>', preset + ' grpId="0"' * shape.has_text_frame),
            f'<p:set><p:cBhvr><p:cTn id="{next(ids)}" dur="1" fill="hold"><p:stCondLst>{_AT_ONCE}</p:stCondLst></p:cTn>'
            f'<p:tgtEl><p:spTgt spid="{shape.shape_id}"/></p:tgtEl>'
            "<p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst></p:cBhvr>"
            '<p:to><p:strVal val="visible"/></p:to></p:set>',
        )

    sequence = "".join(
        holding(
            opening(_ON_CLICK if after_ms is None else _WITH_THE_SLIDE),
            holding(opening(_AT_ONCE), "".join(effect(shape, place == 0) for place, shape in enumerate(group))),
        )
        for group in groups
    )
    keys = "".join(
        f'<p:{way.lower()}CondLst><p:cond evt="on{way}" delay="0"><p:tgtEl><p:sldTgt/></p:tgtEl></p:cond>'
        f"</p:{way.lower()}CondLst>"
        for way in ("Prev", "Next")
    )
    texts = "".join(
        f'<p:bldP spid="{shape.shape_id}" grpId="0"/>' for group in groups for shape in group if shape.has_text_frame
    )
    slide.element.append(
        parse_xml(
            f'<p:timing {nsdecls("p")}><p:tnLst><p:par><p:cTn id="1" dur="indefinite" restart="never" '
            'nodeType="tmRoot"><p:childTnLst><p:seq concurrent="1" nextAc="seek">'
            f'<p:cTn id="2" dur="indefinite" nodeType="mainSeq"><p:childTnLst>{sequence}</p:childTnLst></p:cTn>{keys}'
            f"</p:seq></p:childTnLst></p:cTn></p:par></p:tnLst>{texts and f'<p:bldLst>{texts}</p:bldLst>'}</p:timing>"
        )
    )
