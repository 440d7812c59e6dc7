"""The search's steps, in order: mentions, candidates, rescoring and the decision."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from earmark.biasing.search import decision, mentions
from earmark.biasing.search.candidates import Candidate, candidates
from earmark.biasing.search.ctc_scores import CtcScorer
from earmark.biasing.search.features import MOST_RIVAL_LOSS, MOST_RIVAL_MARGIN, Features, features
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import Match, Verdict, choose
from earmark.biasing.search.rescoring import Hypothesis, rescore
from earmark.biasing.search.rivals import rivals
from earmark.biasing.search.spans import Span, spans
from earmark.decoding.transducer import Transducer
from earmark.language.words import POSSESSIVE, words_in

# In nats. On synthetic speech, symbols that were said cost up to 5, and others over 10.
_SYMBOLS_LOSS = 7.0


@dataclass(frozen=True)
class Scored:
    """A candidate that has been rescored against the audio."""

    candidate: Candidate
    features: Features
    possessive: bool
    """Whether the model would write its ending as `'s`."""
    rival: str | None = None
    """The likeliest spelling with another real word in the term's place."""

    def match(self, text: str, log_odds: float) -> Match:
        log_odds = min(log_odds, decision.ceiling(self.candidate, self.features, self.rival))
        return Match.of(text, self.candidate, log_odds, self.possessive)


@dataclass(frozen=True)
class TermSearch:
    model: Transducer
    lexicon: Lexicon
    strength: float = 1.0

    def verdict(self, result: GreedyResult, ctc: CtcScorer | None = None) -> Verdict:
        """Every place where a term is said or may be, whether or not its text must change."""
        runs = self.spans(result.text)
        mentioned = self.mentioned(result, runs)
        scored = self.scored(result, runs, mentioned, ctc)
        odds = decision.log_odds([each.features for each in scored], with_ctc=ctc is not None)
        matches = [each.match(result.text, value) for each, value in zip(scored, odds, strict=True)]
        matches += self.completed(result, runs)
        return choose(result.text, runs, [*mentioned, *matches], self.strength)

    def spans(self, text: str) -> list[Span]:
        found = words_in(text)
        return list(spans(text, self.lexicon, found, range(len(found))))

    def mentioned(self, result: GreedyResult, runs: Sequence[Span]) -> list[Match]:
        """The terms that the model wrote itself, in some case or spacing."""
        found = []
        for mention in mentions.mentions(result.text, runs, self.lexicon):
            edit = mentions.respelled(result.text, mention, self.lexicon)
            odds = mentions.log_odds(result.text, mention, edit, result.capital(mention.span))
            found.append(Match(mention, (edit,), odds))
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
            Match.of(result.text, each, _SYMBOLS_LOSS - hypothesis.loss, False)
            for each in found
            if (hypothesis := heard.get((each.span, each.form.letters)))
        ]

    def scored(
        self,
        result: GreedyResult,
        runs: Sequence[Span],
        mentioned: Sequence[Match],
        ctc: CtcScorer | None = None,
    ) -> list[Scored]:
        """The candidates that the audio does not rule out. The fitted weights play no part."""
        described, limits = self._shortlist(result, runs, mentioned)
        terms = self._rescore(result, ((c.span, c.form.letters, at) for c, at in limits.items()))
        passed = {
            each: found
            for each, limit in limits.items()
            if (found := terms.get((each.span, each.form.letters))) and found.loss <= limit
        }
        others = self._rescore(
            result,
            (
                (each.span, spelling, max(found.loss, 0) + MOST_RIVAL_MARGIN)
                for each, found in passed.items()
                for spelling in (each.span.form.letters, *rivals(each))
            ),
        )
        scored = []
        for each, found in passed.items():
            rival, rival_loss = _best_rival(each, found, others)
            own = others.get((each.span, each.span.form.letters))
            known = _with_scores(described[each], found, own, rival_loss)
            known = ctc.with_scores(result, each, known) if ctc else known
            scored.append(Scored(each, known, found.text.endswith(POSSESSIVE), rival))
        return scored

    def _shortlist(
        self, result: GreedyResult, runs: Sequence[Span], mentioned: Sequence[Match]
    ) -> tuple[dict[Candidate, Features], dict[Candidate, float]]:
        """Each candidate's features, and for those worth rescoring, the most loss allowed."""
        settled = [match.candidate for match in mentioned if match.log_odds == math.inf]
        doubts = {span: result.doubt(span) for span in runs}
        described: dict[Candidate, Features] = {}
        limits: dict[Candidate, float] = {}
        for each in candidates(runs, list(doubts.values()), self.lexicon):
            span = each.span
            if each.is_mention or not each.spares(settled):
                continue
            described[each] = features(each, self.lexicon.size, doubts[span], result.capital(span))
            if (limit := decision.most_loss(described[each], self.strength * each.weight)) > 0:
                limits[each] = limit
        return described, limits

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


def _best_rival(
    candidate: Candidate, term: Hypothesis, others: Mapping[tuple[Span, str], Hypothesis]
) -> tuple[str | None, float]:
    """The spelling and the loss of the likeliest rival, if one is close to the term."""
    span, most = candidate.span, term.loss + MOST_RIVAL_MARGIN
    losses = {each: others[span, each].loss for each in rivals(candidate) if (span, each) in others}
    near = (pair for pair in losses.items() if pair[1] <= most)
    return min(near, key=itemgetter(1), default=(None, math.inf))


def _with_scores(
    known: Features, term: Hypothesis, own: Hypothesis | None, rival_loss: float
) -> Features:
    *rest, worst = sorted(term.doubts)
    return known._replace(
        loss=term.loss,
        spelling_loss=term.loss - min(own.loss if own else 0, 0),
        acoustic_loss=term.loss - term.prior_loss,
        term_doubt=-term.log_prob,
        worst_token=worst,
        other_tokens=sum(rest) / max(len(rest), 1),
        rival_margin=min(rival_loss - term.loss, MOST_RIVAL_MARGIN),
        rival_loss=min(rival_loss, MOST_RIVAL_LOSS),
    )
