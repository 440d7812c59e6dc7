"""The search's steps, in order: mentions, candidates, screening, rescoring and the decision."""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from earmark.biasing.search import mentions
from earmark.biasing.search.candidates import Candidate, spelt_alike, spotted
from earmark.biasing.search.decision import Decision, Odds, installed
from earmark.biasing.search.evidence import Findings
from earmark.biasing.search.features import (
    MOST_RIVAL_LOSS,
    MOST_RIVAL_MARGIN,
    Features,
    Scored,
    features,
)
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.insertions import insertions
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import Match
from earmark.biasing.search.phone_scores import PhoneScores
from earmark.biasing.search.rescoring import Hypothesis, rescore
from earmark.biasing.search.rivals import rivals
from earmark.biasing.search.spans import Span, spans
from earmark.decoding.pieces import Floats
from earmark.decoding.transducer import Transducer
from earmark.language.words import POSSESSIVE, words_in

# In nats. At any strength, a candidate this much less likely than the decoded words is ruled out.
_MOST_LOSS, _MOST_PHONE_LOSS = 35.0, 30.0
# In nats. On synthetic speech, symbols that were said cost up to 5, and others over 10.
_SYMBOLS_LOSS = 7.0
_LEAST_MEAN_DOUBT = 1e-3
_MOST_RESPELT = 0.6  # A share of the letters.
# Log-odds. Rescoring is most of the search's time, and seldom lifts a candidate from below this,
# or past another span for the same term that is so far ahead.
_LEAST_RESCORED, _MOST_BEHIND = -4.0, 2.5


@dataclass(frozen=True)
class TermSearch:
    model: Transducer
    lexicon: Lexicon
    strength: float = 1.0

    def findings(self, result: GreedyResult, phones: Floats | None = None) -> Findings:
        """Every place where a term is said or may be. `phones` is the phone head's output."""
        runs, decision = self.spans(result.text), installed(with_phones=phones is not None)
        mentioned = self.mentioned(result, runs)
        found = self.candidates(result, runs, mentioned, phones)
        scored = self.rescored(result, self.screened(found, decision), decision)
        mentioned += self.completed(result, runs)
        # A rare spelling that is ruled out here may yet be taken for the term elsewhere.
        kept = {each.candidate for each in scored}
        mentioned += [
            Match.of(result.text, each, Odds(-math.inf))
            for each, known, _ in found
            if each not in kept and each.span.is_rare and known.letter_distance < _MOST_RESPELT
        ]
        seconds = self.model.pieces.frame_seconds
        skipped = [] if phones is None else insertions(result.words, phones, seconds, self.lexicon)
        return Findings(result.words, result.text, mentioned, scored, decision, skipped)

    def spans(self, text: str) -> list[Span]:
        found = words_in(text)
        return list(spans(text, self.lexicon, found, range(len(found))))

    def mentioned(self, result: GreedyResult, runs: Sequence[Span]) -> list[Match]:
        """The terms that the model wrote itself, in some case or spacing."""
        found = []
        for mention in mentions.mentions(result.text, runs, self.lexicon):
            edit = mentions.respelled(result.text, mention, self.lexicon)
            odds = mentions.log_odds(result.text, mention, edit, result.capital(mention.span))
            found.append(Match(mention, (edit,), Odds(odds)))
        return found

    def completed(self, result: GreedyResult, runs: Sequence[Span]) -> list[Match]:
        """Terms whose last symbols the model left out: it often writes `C` for "C plus plus".

        Such a word is spelt unlike the term's sound, so only the audio can decide.
        """
        found = [
            Candidate(span, (entry,), form)
            for span in runs
            for entry in self.lexicon.ending_in_symbols.get(span.form.letters, ())
            for form in entry.forms[:1]
            if span.words[0][0].isupper()
        ]
        wanted = ((each.span, each.form.letters, 2 * _SYMBOLS_LOSS) for each in found)
        heard = self._rescore(result, wanted)
        return [
            Match.of(result.text, each, Odds(_SYMBOLS_LOSS - hypothesis.loss))
            for each in found
            if (hypothesis := heard.get((each.span, each.form.letters)))
        ]

    def candidates(
        self,
        result: GreedyResult,
        runs: Sequence[Span],
        mentioned: Sequence[Match],
        phones: Floats | None,
    ) -> list[Scored]:
        """The terms that are spelt or heard like some words, with the features that cost little."""
        settled = [match.candidate for match in mentioned if match.odds.term == math.inf]
        doubts = {span: result.doubt(span) for span in runs}
        found = list(spelt_alike(runs, list(doubts.values()), self.lexicon))
        scores = None
        if phones is not None:
            words = [self.lexicon.language.phones(word[0]) for word in words_in(result.text)]
            found += spotted(runs, scores := PhoneScores(phones, words), self.lexicon)
        # Where a term is already spelt out, only that span can stand for it.
        found = [
            each
            for each in dict.fromkeys(found)
            if not each.is_mention
            and each.spares(settled)
            and not any(each.meets(match.candidate) for match in mentioned)
        ]
        window_doubt = math.log(result.mean_doubt() + _LEAST_MEAN_DOUBT)

        def described(each: Candidate) -> Features:
            known = features(each, self.lexicon.size, doubts[each.span], result.capital(each.span))
            return known._replace(window_doubt=window_doubt)

        if not scores:
            return [Scored(each, described(each)) for each in found]
        losses = scores.losses([c.span.place for c in found], [c.form.phones for c in found])
        return [
            Scored(each, _with_phones(described(each), loss, each.span, scores))
            for each, loss in zip(found, losses, strict=True)
            if loss <= _MOST_PHONE_LOSS
        ]

    def screened(self, found: Sequence[Scored], decision: Decision) -> list[Scored]:
        """The candidates that are likely enough to be worth rescoring."""
        likely = self._likely(found, decision.screen)
        return [
            each
            for each, own in likely
            if all(at - own < _MOST_BEHIND for s, at in likely if s.candidate.moves(each.candidate))
        ]

    def _likely(
        self, found: Sequence[Scored], judge: Callable[[Sequence[Features]], list[Odds]]
    ) -> list[tuple[Scored, float]]:
        """Those that are worth more work, with their log-odds."""
        return [
            (each, its.term)
            for each, its in zip(found, judge([each.features for each in found]), strict=True)
            if its.boosted(max(self.strength * each.candidate.weight, 1)) > _LEAST_RESCORED
        ]

    def rescored(
        self, result: GreedyResult, found: Sequence[Scored], decision: Decision | None = None
    ) -> list[Scored]:
        """Each term's best spans, with the transducer's opinion among their features.

        With a `decision`, no rivals are scored for a term that would be unlikely even without any.
        """
        wanted = [(each.candidate.span, each.candidate.form.letters) for each in found]
        terms = self._rescore(result, ((*each, _MOST_LOSS) for each in wanted))
        passed = [
            (each, terms[key]) for each, key in zip(found, wanted, strict=True) if key in terms
        ]
        # Losses are those of the whole window, so they say which of a term's spans fits best.
        fits = {each.candidate: term.loss + each.features.phone_loss for each, term in passed}
        passed = [
            (each, term)
            for each, term in passed
            if all(at >= fits[each.candidate] for c, at in fits.items() if c.moves(each.candidate))
        ]
        open_cases = passed
        if decision:
            unrivalled = [_with_rescoring(each, term, {}) for each, term in passed]
            likely = {each.candidate for each, _ in self._likely(unrivalled, decision.decide)}
            open_cases = [(each, term) for each, term in passed if each.candidate in likely]
        others = self._rescore(
            result,
            (
                (each.span, spelling, min(max(term.loss, 0) + MOST_RIVAL_MARGIN, MOST_RIVAL_LOSS))
                for (each, *_), term in open_cases
                for spelling in (each.span.form.letters, *rivals(each))
            ),
        )
        return [_with_rescoring(each, term, others) for each, term in passed]

    def _rescore(
        self, result: GreedyResult, wanted: Iterable[tuple[Span, str, float]]
    ) -> dict[tuple[Span, str], Hypothesis]:
        """Score spellings up to their limits, with one beam search for each starting token."""
        limits: dict[int, dict[tuple[str, int], float]] = defaultdict(dict)
        places = {}
        for span, spelling, limit in wanted:
            tokens = places[span, spelling] = result.tokens(span)
            group, key = limits[tokens.start], (spelling, tokens.stop)
            group[key] = max(limit, group.get(key, 0))
        found = {start: rescore(self.model, result.path, start, limits[start]) for start in limits}
        return {
            (span, spelling): hypothesis
            for (span, spelling), tokens in places.items()
            if (hypothesis := found[tokens.start].get((spelling, tokens.stop)))
        }


def _with_phones(known: Features, loss: float, span: Span, scores: PhoneScores) -> Features:
    decoded_cost = scores.of_words(span.place)
    cost = loss + decoded_cost
    return known._replace(
        window_cost=scores.cost_a_phone,
        phone_loss=loss,
        phone_cost=cost,
        cost_a_phone=cost / max(known.phones, 1),
        decoded_cost=decoded_cost,
    )


def _with_rescoring(
    found: Scored, term: Hypothesis, others: Mapping[tuple[Span, str], Hypothesis]
) -> Scored:
    """`others` holds the rivals' and the decoded letters' hypotheses."""
    span = found.candidate.span
    own = others.get((span, span.form.letters))
    losses = (others[span, each].loss for each in rivals(found.candidate) if (span, each) in others)
    rival_loss = min((at for at in losses if at <= term.loss + MOST_RIVAL_MARGIN), default=math.inf)
    *rest, worst = sorted(term.doubts)
    known = found.features._replace(
        loss=term.loss,
        spelling_loss=term.loss - min(own.loss if own else 0, 0),
        acoustic_loss=term.loss - term.prior_loss(),
        term_doubt=-term.log_prob,
        worst_token=worst,
        other_tokens=sum(rest) / max(len(rest), 1),
        rival_margin=min(rival_loss - term.loss, MOST_RIVAL_MARGIN),
        rival_loss=min(rival_loss, MOST_RIVAL_LOSS),
    )
    return Scored(found.candidate, known, term.text.endswith(POSSESSIVE))
