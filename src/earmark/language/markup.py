"""Tags: what is written in a transcript or a term, but was not said."""

import re

_UNHEARD = r"inaudible|unintelligible|indiscernible|unclear|unk|cross.?talk"
_SOUND = (
    r"laugh\w*|chuckl\w+|applause|cheer\w*|music|cough\w*|sigh(?:s|ing)?|clears throat|silence"
    r"|pauses?|noises?|phonetic|ph|sic|sp|foreign(?: language)?|technical difficult\w+"
)
_TIME = r"\d[\d:.,]*:[\d:.,]+"
# As in `upbeat music` or `inaudible 01:02`, but not `foreign exchange` or `music sales`.
_EVENT = rf"(?:[a-z]+ ){{0,3}}(?:{_UNHEARD}|{_SOUND})(?: play\w+)?\??(?: {_TIME})?"
_ATTRIBUTE = r""" +[\w:-]+=(?:"[^"<>]*"|'[^'<>]*'|[^\s"'<>]+)"""
_ANGLED = (
    rf"/?[^\W\d][\w:.-]*(?:{_ATTRIBUTE})* ?/?(?<! )",  # <unk>, </i>, <font color="red">
    r"(?:v|lang)[. ][^<>]{1,80}(?<! )",  # WebVTT's <v Ana Reyes>
    r"\|[^<>|]{1,40}\|",  # Whisper's <|endoftext|>
    _TIME,
    _EVENT,
)

TAG = re.compile(
    rf"<(?:{'|'.join(_ANGLED)})>"
    r"|(?<!\w)<[a-z]+(?: [a-z]+){1,2}>(?!\w)"  # <phone ringing>
    rf"|\[ ?(?:[^\W\d]|[?*♪]|{_TIME})[^\[\]]{{0,80}}\]"  # [laughter] or [01:02], but not [5 mg]
    rf"|\((?:{_EVENT})\)"
    r"|\{\\[^{}]*\}",  # Subtitles' {\an8}
    re.IGNORECASE,
)
"""A `<` that means "less than" opens no tag, and most words in parentheses were said."""

GAP = re.compile(rf"\b(?:{_UNHEARD}|foreign|technical|operator instructions)\b|\?\?", re.IGNORECASE)
"""Found in a tag that stands for speech which was not written down."""


def without_tags(term: str, gap: str = " ") -> str:
    """A term without its HTML and subtitle tags, unless no word would be left."""
    if "<" not in term and "{" not in term:
        return term
    rest = " ".join(TAG.sub(lambda tag: gap if tag[0][0] in "<{" else tag[0], term).split())
    return rest if any(map(str.isalnum, rest)) else term
