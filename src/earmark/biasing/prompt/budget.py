"""Choosing the terms that go to a model with limited room for them."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from itertools import accumulate

from earmark.language.english.casing import natural_case, typed_in_capitals
from earmark.transcript import SkippedTerm
from earmark.vocabulary import Term

WHISPER_PROMPT_TOKENS = 223
"""Half of the decoder's 448 positions, less the token that opens a prompt."""
# So few terms in capitals may well be acronyms, as DRAM and NAND are.
_FEW_TERMS = 5


@dataclass(frozen=True)
class Budget:
    """Room for terms whose costs add up to `size`."""

    size: float
    cost: Callable[[str], int]
    name: str
    """Ends the sentence "does not fit in ..."."""


def select(
    terms: Sequence[Term], budget: Budget, objection: Callable[[str], str | None]
) -> tuple[list[str], list[SkippedTerm]]:
    """The whole terms that fit and the rest, both in the list's order.

    Terms of higher weight are placed first. `objection` says why a term cannot be sent.
    A list typed in capitals is recased, since Whisper answers it with sentences in capitals.
    """
    listed = [term.text for term in terms]
    recase = len(listed) > _FEW_TERMS and typed_in_capitals(listed)
    spelled = {text: natural_case(text) if recase else text for text in listed}
    reasons: dict[str, str] = {}
    room = budget.size
    for term in sorted(terms, key=lambda term: -term.weight):
        if reason := objection(term.text):
            reasons[term.text] = reason
        elif (cost := budget.cost(spelled[term.text])) > room:
            reasons[term.text] = f"does not fit in {budget.name}"
        else:
            room -= cost
    skipped = [SkippedTerm(text, reasons[text]) for text in listed if text in reasons]
    return [spelled[text] for text in listed if text not in reasons], skipped


def unselected(
    terms: Sequence[Term], budget: Budget, objection: Callable[[str], str | None]
) -> tuple[list[str], list[SkippedTerm]]:
    """Like `select`, but every term is sent. Those that the model will cut off are reported."""
    refused = [SkippedTerm(term.text, why) for term in terms if (why := objection(term.text))]
    sent = [term.text for term in terms if not objection(term.text)]
    fitting = sum(total <= budget.size for total in accumulate(map(budget.cost, sent[::-1])))
    cut = [
        SkippedTerm(text, f"does not fit in {budget.name}") for text in sent[: len(sent) - fitting]
    ]
    return sent, refused + cut


def joined(terms: Iterable[str]) -> str:
    """A prompt as the paper writes it."""
    return ", ".join(terms)


def whisper_budget(count_tokens: Callable[[str], int]) -> Budget:
    def cost(term: str) -> int:
        # No token spans a space, so costs add. A comma can merge with a term's last mark and
        # shorten it, and the last term has none.
        return max(count_tokens(f" {term},"), count_tokens(f" {term}"))

    return Budget(WHISPER_PROMPT_TOKENS, cost, f"Whisper's {WHISPER_PROMPT_TOKENS} prompt tokens")


def control_token(term: str) -> str | None:
    """The reason not to send a term that Whisper would obey, such as `<|translate|>`."""
    return "looks like one of Whisper's control tokens" if "<|" in term else None
