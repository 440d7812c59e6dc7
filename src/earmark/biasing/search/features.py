"""The inputs of the network that decides whether a candidate was said."""

import math
from typing import NamedTuple

from rapidfuzz.distance import Levenshtein

from earmark.biasing.search.candidates import Candidate
from earmark.language.phones import blurred, consonants, distance, syllables
from earmark.language.text import letters

_USUAL_WINDOW_DOUBT = -2.5
_LEAST_DOUBT, _LEAST_CAPITAL = 1e-3, 1e-5
# In nats. A word that is this much less likely than the term, or than the greedy text, is no rival.
MOST_RIVAL_MARGIN, MOST_RIVAL_LOSS = 5.0, 20.0


class Features(NamedTuple):
    """A loss is a drop in log-probability, and a doubt a negative log-probability, in nats.

    The fields with defaults come from the whole window, the phone head, and then rescoring.
    """

    letters: float
    letter_edits: float
    letter_distance: float
    """As a share of the longer side, as are the other distances."""
    sound_edits: float
    sound_distance: float
    consonant_edits: float
    broad_consonant_edits: float
    """Consonant edits, not counting swaps such as `f` for `v`."""
    phones_apart: float
    syllables_apart: float
    first_sound_differs: float
    last_sound_differs: float
    term_zipf: float
    """Frequency of the term's rarest word that was not decoded. Common words need no help."""
    decoded_zipf: float
    decoded_is_word: float
    """`prednisone` may well have been said; `Kessarin` is only a spelling."""
    decoded_words: float
    extra_words: float
    shared_words: float
    term_capital: float
    inflected: float
    pair: float
    english: float
    opens_sentence: float
    list_size: float
    capital: float
    """The probability that the decoded words are a name."""
    case_clash: float
    """The negative log of `capital`, if the term has a capital in mid-sentence."""
    log_doubt: float
    """The log of how unsure the model was of its own words."""
    phones: float
    window_doubt: float = _USUAL_WINDOW_DOUBT
    """The log of the window's mean doubt a token. On a poor line, every word fits badly."""
    window_cost: float = 0.0
    """The `cost_a_phone` of all the window's words."""
    phone_loss: float = 0.0
    """How much worse the term fits the phone head's output than the decoded words do."""
    phone_cost: float = 0.0
    """How much worse it fits than the best phones do."""
    cost_a_phone: float = 0.0
    decoded_cost: float = 0.0
    """The `phone_cost` of the decoded words."""
    loss: float = 0.0
    """How much less likely the term is than the greedy tokens."""
    spelling_loss: float = 0.0
    """The same against the decoded letters, summed over their tokenisations."""
    acoustic_loss: float = 0.0
    """The loss, less what the model's language model alone holds against the term."""
    term_doubt: float = 0.0
    worst_token: float = 0.0
    """The doubt of the term's least likely token."""
    other_tokens: float = 0.0
    """The mean doubt of the rest. A rare word that was said surprises the model only once."""
    rival_margin: float = MOST_RIVAL_MARGIN
    """How much less likely than the term the best other real word is."""
    rival_loss: float = MOST_RIVAL_LOSS


class Scored(NamedTuple):
    """A candidate with all that is known of it."""

    candidate: Candidate
    features: Features
    possessive: bool = False
    """Whether the model would write its ending as `'s`."""

    def in_list_of(self, size: float) -> "Scored":
        return self._replace(features=self.features._replace(list_size=math.log(size)))


def features(candidate: Candidate, list_size: int, doubt: float, capital: float) -> Features:
    """The features that come from spelling and the greedy decoding, before any rescoring."""
    span, term = candidate.span, candidate.form
    decoded, language = span.form, span.language
    replaced = zip(span.words, decoded.words, strict=True)
    changed = [word for word, spelling in replaced if spelling not in term.words] or span.words
    # Words are counted with their accents, which a form leaves out.
    as_listed = {letters(w): w for entry in candidate.entries for w in entry.written.split()}
    missing = [as_listed.get(word, word) for word in term.words if word not in decoded.words]
    sounds = decoded.phones, term.phones
    edits = distance(*sounds)
    ours, theirs = map(blurred, sounds)
    written = candidate.entries[0].written
    term_capital = not written.islower()
    has_case = term_capital and not span.opens_sentence
    # `Laura` has a capital, and is no sign of a coinage such as `LoRA`.
    is_coined = written[-1].isupper() and written.isalpha() and not written.isupper()
    if is_coined and len(span.words) == 1 and span.words[0].istitle() and not span.is_rare:
        capital, has_case = 0, True
    return Features(
        letters=len(term.letters),
        letter_edits=Levenshtein.distance(decoded.letters, term.letters),
        letter_distance=Levenshtein.normalized_distance(decoded.letters, term.letters),
        sound_edits=edits,
        sound_distance=edits / max(*map(len, sounds), 1),
        consonant_edits=Levenshtein.distance(*map(consonants, sounds)),
        broad_consonant_edits=Levenshtein.distance(consonants(ours), consonants(theirs)),
        phones_apart=abs(len(ours) - len(theirs)),
        syllables_apart=abs(syllables(ours) - syllables(theirs)),
        first_sound_differs=ours[:1] != theirs[:1],
        last_sound_differs=ours[-1:] != theirs[-1:],
        term_zipf=min(map(language.zipf, missing or term.words)),
        decoded_zipf=min(map(language.zipf, changed)),
        decoded_is_word=all(map(language.is_word, changed)),
        decoded_words=len(changed),
        extra_words=len(decoded.words) - len(term.words),
        shared_words=len(term.words) - len(missing),
        term_capital=term_capital,
        inflected=bool(candidate.inflection),
        pair=len(candidate.entries) - 1,
        english=language.code == "en",
        opens_sentence=span.opens_sentence,
        list_size=math.log(max(list_size, 1)),
        capital=capital,
        case_clash=-math.log(max(capital, _LEAST_CAPITAL)) * has_case,
        log_doubt=math.log(max(doubt, _LEAST_DOUBT)),
        phones=len(term.phones),
    )
