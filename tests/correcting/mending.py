"""A stand-in for the recogniser: it makes the edits that it is told to."""

import re

from earmark.correcting import Draft
from earmark.transcript.edits import Edit

FIXES = {
    "Kessar in": "Kessaryn",
    "Zintara": "Zyntara",
    "Dravernix labs": "Dravonyx Labs",
    "Primenow": "Prime Now",
    "R and D": "R&D",
    "Nestle": "Nestlé",
}


def edits_of(text, fixes=FIXES):
    pattern = "|".join(map(re.escape, fixes))
    return [
        Edit(*found.span(), fixes[found[0]], fixes[found[0]])
        for found in re.finditer(rf"\b(?:{pattern})\b", text)
    ]


def mended(source, name, fixes=FIXES, encoding="utf-8"):
    draft = Draft(source.encode(encoding), name)
    return draft.edited(edits_of(draft.text, fixes)).decode(encoding)
