"""What English transcripts hold besides the speech: speaker labels and hesitations."""

from earmark.language.english.generic import is_small_word
from earmark.language.english.names import PARTICLES

_PARTICLE = "|".join(sorted(PARTICLES | {"bin", "al"}))
# Parts of regular expressions: a speaker's name and role, and a time stamp.
NAME = rf"[^\W\d_a-z][\w.'’-]*(?: (?:[^\Wa-z][\w.'’-]*|{_PARTICLE})){{0,4}}"
ROLE = r"(?: \([^()]{1,60}\)|(?:,| [-–—]{1,2})(?: (?:[^\Wa-z][^\s:]*|of|and|&|[-–—]+)){1,12})"
TIME = r"\d{1,3}:\d\d(?::\d\d)?(?:[.,:]\d{1,3})?"
HESITATIONS = frozenset({"uh", "um", "er", "ah", "eh", "mm", "hm", "hmm"})


def may_be_speaker(name: str) -> bool:
    """False for `Thanks, Ann` or `Okay`. True for `A`, the label of an answer."""
    return name == "A" or not is_small_word(name.split()[0])
