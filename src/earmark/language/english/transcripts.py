"""What English transcripts hold besides the speech: speaker labels, tags and hesitations."""

import re

from earmark.language.english.generic import is_small_word
from earmark.language.english.names import PARTICLES

_PARTICLE = "|".join(sorted(PARTICLES | {"bin", "al"}))
# Parts of regular expressions: a speaker's name and role, and the words that open a tag.
NAME = rf"[^\W\d_a-z][\w.'’-]*(?: (?:[^\Wa-z][\w.'’-]*|{_PARTICLE})){{0,4}}"
ROLE = r"(?: \([^()]{1,60}\)|(?:,| [-–—]{1,2})(?: (?:[^\Wa-z][^\s:]*|of|and|&|[-–—]+)){1,12})"
UNHEARD = r"inaudible|unintelligible|indiscernible|unclear|unk\b|cross.?talk|foreign|technical"
NOISE = r"laugh|applause|music|cough|sigh|silence|pause|noise|phonetic|ph\b|sic\b"
# A tag that stands for speech which was not written down.
GAP = re.compile(rf"{UNHEARD}|operator instructions|\?\?", re.I)
HESITATIONS = frozenset({"uh", "um", "er", "ah", "eh", "mm", "hm", "hmm"})


def may_be_speaker(name: str) -> bool:
    """False for `Thanks, Ann` or `Okay`. True for `A`, the label of an answer."""
    return name == "A" or not is_small_word(name.split()[0])
