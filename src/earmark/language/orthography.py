"""Rough pronunciations from spelling, and spellings in another alphabet from pronunciations."""

import re
from functools import lru_cache

from anyascii import anyascii


def _rules(table: str) -> dict[str, str]:
    return dict(pair.split("=") for pair in table.split())


# From patterns in ASCII letters to phones. A language's own rules are tried before the shared.
_SHARED = _rules(
    "tsch=C sch=ʃ sh=ʃ zh=ʒ kh=h ch=C ph=f th=t qu=k ck=k c(?![^eiy]|$)=s c=k q=k x=ks w=v y=i "
    "a=ɑ e=ɛ g=ɡ r=ɹ"
)
_OWN = {
    "de": _rules("chs=ks ch=h z=ts ei=I ai=I ie=i eu=Y v=f"),
    "es": _rules("ll=j j=h h= v=b z=s"),
    "fr": _rules("eaux?=o au=o ou=u oi=wɑ ai=ɛ ei=ɛ ch=ʃ j=ʒ h= e[rzt]$=ɛ e?[sxtd]?$="),
    "it": _rules("ch=k gh=ɡ c(?![^ei]|$)=C g(?![^ei]|$)=J h= z=ts"),
    "nl": _rules("ch=h g=h oe=u ij=I ei=I ie=i"),
    "pl": _rules("sz=ʃ cz=C rz=ʒ ch=h c=ts"),
    "pt": _rules("ch=ʃ j=ʒ h="),
}
_FROM_PHONES = {
    "CYRILLIC": _rules(
        "p=п b=б t=т d=д k=к ɡ=г f=ф v=в θ=т ð=з s=с z=з ʃ=ш ʒ=ж C=ч J=дж h=х m=м n=н ŋ=нг l=л "
        "ɹ=р j=й w=в ɪ=и i=и I=ай ɛ=е e=ей ə=е ɑ=а æ=а W=ау o=о u=у ʊ=у Y=ой"
    ),
    "GREEK": _rules(
        "p=π b=μπ t=τ d=ντ k=κ ɡ=γκ f=φ v=β θ=θ ð=δ s=σ z=ζ ʃ=σ ʒ=ζ C=τσ J=τζ h=χ m=μ n=ν ŋ=νγκ "
        "l=λ ɹ=ρ j=γι w=ου ɪ=ι i=ι I=αι ɛ=ε e=ει ə=ε ɑ=α æ=α W=αου o=ο u=ου ʊ=ου Y=οι"
    ),
}


@lru_cache(100_000)
def phones(word: str, code: str) -> str:
    """Any script is first put into Latin letters. Digits stand for themselves."""
    plain = re.sub("[^a-z0-9]", "", anyascii(word).lower())
    rules = [*_OWN.get(code, {}).items(), *_SHARED.items()]
    pattern = "|".join(f"({spelling})" for spelling, _ in rules)
    sounds = re.sub(pattern, lambda found: rules[(found.lastindex or 0) - 1][1], plain)
    return re.sub(r"(\D)\1", r"\1", sounds) or plain


def written_in(script: str, sounds: str) -> str:
    return sounds.translate(str.maketrans(_FROM_PHONES[script]))
