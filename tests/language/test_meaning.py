"""The readable style keeps every value and unit, and drops only what adds nothing.

Sentences are built from parts whose meaning is known, so each part lists the ways in which it may
be written. Fillers, asides and false starts are then added. Nothing here reads numbers as the style
does.
"""

import random
import re

import pytest

from earmark.language.readable import readable
from earmark.language.tokens import TextToken
from tests.language.spelling import spelt

LABELS = (
    "fiscal week route phase page sensor district flat clause sprint tranche node lamp ward gate "
    "aisle cluster protocol terminal scenario Windows"
).split()
# How each is said, and how an amount of it is written.
UNITS = {
    "percent": "{}%",
    "dollars": "${}",
    "euros": "€{}",
    "thousand dollars": "${},000",
    "million dollars": "${} million",
    "milligrams": "{} milligrams",
}
FILLERS = ["uh", "um", "uh,", "um,", "uh, you know,"]
STUTTERED = {"the", "we", "our"}


def number(value):
    return spelt(value), str(value)


def amount(value, unit):
    return f"{spelt(value)} {unit}", UNITS[unit].format(value)


def label_then_amount(dice):
    verb = dice.choice(["raised", "moved", "set", "took", "mapped", "pegged"])
    label = f"we {verb} the {dice.choice(['goal', 'limit', 'share'])} for {dice.choice(LABELS)}"
    low, unit = dice.randint(2, 60), dice.choice(list(UNITS))
    return [label, number(low), "to", amount(low + dice.randint(1, 39), unit)]


def true_range(dice):
    low, unit = dice.randint(26, 60), dice.choice(list(UNITS))
    lead = dice.choice(["we expect", "the rise was about", "our plan went from", "we saw"])
    ends = (*number(low), amount(low, unit)[1]), amount(low + dice.randint(1, 39), unit)
    return [lead, ends[0], "to", ends[1]]


def price(dice):
    whole, cents = dice.randint(11, 20), dice.choice([49, 50, 75, 95, 99])
    lead = dice.choice(["the lamp is on sale for", "our plan is", "we cut the price to", "it is"])
    return [lead, (f"{spelt(whole)} {spelt(cents)}", f"{whole}.{cents}")]


def clock_time(dice):
    hour, minutes = dice.randint(11, 20), dice.choice([15, 30, 45])
    lead = dice.choice(["the shop closes by", "we are open until", "our train leaves around"])
    return [lead, (f"{spelt(hour)} {spelt(minutes)}", f"{hour}:{minutes}")]


def year(dice):
    value = dice.randint(2001, 2029)
    lead = dice.choice(["our firm began around", "we left in", "the figures are for about"])
    return [lead, (dice.choice([spelt(value), spelt(value, british=True)]), str(value))]


def identifier(dice):
    noun = dice.choice(["port", "room", "model", "form", "error", "locker", "build", "ISO"])
    return [f"we use {noun}", number(dice.randint(1, 9) * 1000 + dice.choice([0, 1, 80, 400]))]


def spelling(dice):
    return ["the code is", " ".join(dice.choices("AIIBS", k=dice.randint(3, 7))), "today"]


def numeral(dice):
    noun = dice.choice(["World War", "stage", "type", "Elizabeth", "troponin", "phase"])
    return [f"we read about {noun} I,", dice.choice(["I think", "I'm sure"])]


def size(dice):
    lead = dice.choice(["the pores are", "we cut sections of", "our layer is"])
    return [lead, number(dice.randint(2, 90)), "um", dice.choice(["thick", "wide", "or so"])]


def answer(dice):
    sound = dice.choice(["Uh uh", "Uh huh", "Um hum", "Mm mm", "Nuh uh", "Uh-uh"])
    return [f"did we ask? {sound}{dice.choice('.,')} We know"]


KINDS = [
    *(label_then_amount, true_range, price, clock_time, year, identifier),
    *(spelling, numeral, size, answer),
]


def disfluent(text, dice):
    """With fillers, asides, and false starts on the small words that open its phrases."""
    for word in text.split():
        if word in STUTTERED and dice.random() < 0.5:
            yield from dice.choice([[word], [f"{word},"], [], [word], [f"{word[0]}-"]])
            yield from dice.sample(FILLERS, dice.randint(0, 1))
        yield word


def bare(text):
    """Without case and punctuation, but with the marks inside a figure."""
    return re.sub(r"[.,?](?!\d)", "", text).lower()


@pytest.mark.parametrize("kind", KINDS)
def test_values_units_and_words_are_those_that_were_said(kind):
    dice = random.Random(kind.__name__)
    for _ in range(150):
        parts = [(part,) if isinstance(part, str) else part for part in kind(dice)]
        said = " ".join(disfluent(" ".join(ways[0] for ways in parts) + ".", dice))
        tokens = [TextToken.of(word, index) for index, word in enumerate(said.split())]
        written = " ".join(token.text for token in readable(tokens, "en"))
        allowed = " ".join(f"({'|'.join(re.escape(bare(way)) for way in ways)})" for ways in parts)
        assert re.fullmatch(allowed, bare(written)), said
