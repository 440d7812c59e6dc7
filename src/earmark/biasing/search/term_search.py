"""The search's steps, in order: mentions, candidates, rescoring and the decision."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from statistics import median

from earmark.biasing.search.candidates import Candidate, candidates
from earmark.biasing.search.ctc_scores import CtcScorer
from earmark.biasing.search.decision import TDT_ONLY, WITH_CTC, Context, Features, bonus, features
from earmark.biasing.search.greedy_result import GreedyResult
from earmark.biasing.search.lexicon import Lexicon
from earmark.biasing.search.matches import Match, with_repeats
from earmark.biasing.search.mentions import mentions, respelled
from earmark.biasing.search.rescoring import Hypothesis, rescore
from earmark.biasing.search.spans import Span, spans
from earmark.decoding.transducer import Transducer
from earmark.language.words import POSSESSIVE, words_in
from earmark.transcript.edits import Edit

# In nats. No strength writes a term that the model finds less likely than this.
MAX_BONUS = 35.0
_CTC_SLACK = 8.0  # How far a loss may exceed its bonus, and still be scored by the CTC model.
_MEDIAN_ZIPF = 4.0  # Running text has about 5.5 in its own language, and under 3 in another.
_FEWEST_WORDS_TO_TELL = 12


@dataclass(frozen=True)
class Scored:
    """A candidate that has been rescored against the audio."""

    candidate: Candidate
    features: Features
    hypothesis: Hypothesis

    def match(self, text: str) -> Match:
        ending = POSSESSIVE if self.hypothesis.text.endswith(POSSESSIVE) else self.candidate.ending
        confidence = round(math.exp(min(0, self.hypothesis.log_prob)), 4)
        return Match.of(text, self.candidate, ending, confidence)


@dataclass(frozen=True)
class TermSearch:
    model: Transducer
    lexicon: Lexicon
    strength: float = 1.0

    def matches(self, result: GreedyResult, ctc: CtcScorer | None = None) -> list[Match]:
        """Every place where a term is said, in order, whether or not its text must change."""
        runs = self.spans(result.text)
        mentioned = self.mentioned(result, runs)
        scored = self.scored(result, runs, mentioned, ctc)
        found = self.decide(result.text, mentioned, scored, WITH_CTC if ctc else TDT_ONLY)
        return with_repeats(result.text, runs, found)

    def spans(self, text: str) -> list[Span]:
        found = words_in(text)
        return list(spans(text, self.lexicon, found, range(len(found))))

    def mentioned(self, result: GreedyResult, runs: Sequence[Span]) -> list[Match]:
        """The terms that the model wrote itself, in some case or spacing."""
        found: list[Match] = []
        for mention in mentions(result.text, runs, self.lexicon):
            if found and mention.span.overlaps(found[-1].candidate.span):
                continue
            belief = result.capital(mention.span) * self.strength * mention.weight
            if edit := respelled(result.text, mention, self.lexicon, belief):
                found.append(Match(mention, (edit,)))
        return found

    def scored(
        self,
        result: GreedyResult,
        runs: Sequence[Span],
        mentioned: Sequence[Match],
        ctc: CtcScorer | None = None,
        slack: float = 0.0,
    ) -> list[Scored]:
        """The candidates whose loss exceeds their bonus by at most `slack` nats."""
        slack += _CTC_SLACK if ctc else 0
        contexts = self._contexts(result, runs)
        spotted = dict.fromkeys(ctc.candidates(result, runs, self.lexicon) if ctc else ())
        doubts = [contexts[span].doubt for span in runs]
        described: dict[Candidate, Features] = {}
        limits: dict[Candidate, float] = {}
        for each in [*candidates(runs, doubts, self.lexicon), *spotted]:
            found = described[each] = features(each, contexts[each.span])
            limit = MAX_BONUS if each in spotted else self._bonus(each, found, TDT_ONLY) + slack
            if limit > 0 and each.may_replace(match.candidate for match in mentioned):
                limits[each] = min(limit, MAX_BONUS)
        scored = [Scored(c, described[c], h) for c, h in self._rescore(result, limits).items()]
        if not ctc:
            return scored
        return [
            replace(s, features=ctc.with_scores(result, s.candidate, s.features)) for s in scored
        ]

    def decide(
        self, text: str, mentioned: Iterable[Match], scored: Iterable[Scored], weights: Features
    ) -> list[Match]:
        """Where candidates overlap, a whole term beats its part, and then the widest margin."""

        def margin(each: Scored) -> float:
            return self._bonus(each.candidate, each.features, weights) - max(
                each.hypothesis.loss, 0
            )

        passed = sorted((each for each in scored if margin(each) > 0), key=margin, reverse=True)
        whole = [
            each.match(text)
            for each in passed
            if not any(other.candidate.includes(each.candidate) for other in passed)
        ]
        kept: list[Match] = []
        for match in [*whole, *mentioned]:
            if not any(match.candidate.span.overlaps(each.candidate.span) for each in kept):
                kept.append(match)
        return sorted(kept, key=lambda match: match.candidate.span.start)

    def _bonus(self, candidate: Candidate, found: Features, weights: Features) -> float:
        nats = bonus(weights, found)
        return min(nats * self.strength * candidate.weight, MAX_BONUS) if nats > 0 else nats

    def _contexts(self, result: GreedyResult, runs: Sequence[Span]) -> dict[Span, Context]:
        words = [self.lexicon.language.zipf(word[0]) for word in words_in(result.text)]
        foreign = len(words) >= _FEWEST_WORDS_TO_TELL and median(words) < _MEDIAN_ZIPF
        least = _MEDIAN_ZIPF if foreign else 0
        return {
            span: Context(self.lexicon.size, result.doubt(span), result.capital(span), least)
            for span in runs
        }

    def _rescore(
        self, result: GreedyResult, limits: dict[Candidate, float]
    ) -> dict[Candidate, Hypothesis]:
        """One beam search for all the candidates that start at a token."""
        by_start: dict[int, list[tuple[Candidate, int]]] = defaultdict(list)
        for candidate in limits:
            tokens = result.tokens(candidate.span)
            by_start[tokens.start].append((candidate, tokens.stop))
        best = {}
        for start, group in by_start.items():
            wanted: dict[tuple[str, int], float] = {}
            for candidate, stop in group:
                for key in ((form.letters, stop) for form in candidate.forms):
                    wanted[key] = max(limits[candidate], wanted.get(key, 0))
            found = rescore(self.model, result.path, start, wanted)
            for candidate, stop in group:
                ways = [found[key] for f in candidate.forms if (key := (f.letters, stop)) in found]
                if ways:
                    best[candidate] = min(ways, key=lambda way: way.loss)
        return best


def changes(text: str, matches: Iterable[Match]) -> list[Edit]:
    edits = (edit for match in matches for edit in match.edits)
    return [edit for edit in edits if edit.text != text[edit.start : edit.stop]]
