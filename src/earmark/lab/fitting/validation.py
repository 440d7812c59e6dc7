"""Scoring the decision on speakers and words that it was not fitted to."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence

from earmark.biasing.search.features import Features
from earmark.biasing.search.matches import changes, choose
from earmark.biasing.search.network import Network
from earmark.lab.fitting.examples import FOLDS, Trial
from earmark.lab.fitting.training import fit
from earmark.scoring import Score, score
from earmark.transcript.edits import Edit, edited_text

SURE = 0.9


def held_out_odds(trials: Sequence[Trial], with_ctc: bool) -> list[list[float]]:
    """For each trial's cases, log-odds from a network that was fitted to the other folds."""
    networks = [
        Network.of(fit([each for each in trials if each.fold != fold], with_ctc), Features._fields)
        for fold in range(FOLDS)
    ]
    return [networks[each.fold]([case.features for case in each.cases]) for each in trials]


def report(
    trials: Sequence[Trial], odds: Iterable[Sequence[float]], strength: float = 1.0
) -> Iterator[str]:
    totals: dict[tuple[str, str], Score] = defaultdict(Score)
    counts: dict[tuple[str, str], Counter[str]] = defaultdict(Counter)
    for trial, values in zip(trials, odds, strict=True):
        found = [case.match(trial.text, at) for case, at in zip(trial.cases, values, strict=True)]
        verdict = choose(trial.text, trial.runs, [*trial.mentioned, *found], strength)
        written, suggested = (changes(trial.text, each) for each in verdict)
        kind = f" {trial.clip.call}" if trial.set == "neighbours" and trial.listed.swaps else ""
        key = trial.set + kind, trial.context
        if trial.listed.swaps:
            counts[key].update(_overwritten(trial, written))
        else:
            totals[key] += _score(trial, written)
            counts[key].update(_changes(trial, written, suggested))
    for key, count in counts.items():
        line = "{:<20} {:<10}".format(*key)
        if total := totals.get(key):
            line += f"F {total.f or 0:.3f}  TP {total.tp:3}  FP {total.fp:2}  FN {total.fn:3}  "
        yield line + ", ".join(f"{name} {count[name]}" for name in sorted(+count))


def _score(trial: Trial, edits: Sequence[Edit]) -> Score:
    return score(trial.clip.text, edited_text(trial.text, edits), trial.listed.terms)


def _overwritten(trial: Trial, edits: Sequence[Edit]) -> Iterator[str]:
    """Whether the model had each name right, and whether its look-alike was written."""
    for said, listed in trial.listed.swaps.items():
        kind = "right" if score(trial.clip.text, trial.text, [said]).tp else "misspelt"
        yield kind
        if any(edit.term == listed for edit in edits):
            yield f"{kind} overwritten"


def _changes(trial: Trial, written: Sequence[Edit], suggested: Sequence[Edit]) -> Iterator[str]:
    plain, final = _score(trial, []), _score(trial, written)
    if final.errors > plain.errors or final.fp > plain.fp:
        yield "clips worse"
    for edit in written:
        alone = _score(trial, [edit])
        yield "corrections"
        if (edit.confidence or 0) >= SURE:
            yield "sure" if alone.fp <= plain.fp and alone.tp >= plain.tp else "sure but wrong"
    for edit in suggested:
        yield "suggested" if _score(trial, [edit]).tp > plain.tp else "wrongly suggested"
