"""Counting what a decision finds and what it harms, in examples that it was not fitted to."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from earmark.biasing.search.decision import Decision
from earmark.biasing.search.evidence import Evidence, Findings
from earmark.biasing.search.features import Scored
from earmark.biasing.search.matches import changes
from earmark.lab.fitting.examples import Example
from earmark.scoring import score
from earmark.transcript.edits import Edit, edited_text


def counts(example: Example, decision: Decision, strength: float = 1.0) -> Counter[str]:
    """With look-alikes, the names that they overwrite. Otherwise keyword and word errors."""
    reference, text = example.clip.row["text"], example.result.text
    edits = written(example, example.cases, decision, strength)
    if example.swaps:
        return Counter(_overwritten(example, edits))
    listed = [term.text for term in example.search.lexicon.terms]
    before, after = (score(reference, each, listed) for each in (text, edited_text(text, edits)))
    is_worse = after.errors > before.errors or after.fp > before.fp
    found = Counter(tp=after.tp, fp=after.fp, fn=after.fn, clips=1, worse=is_worse)
    found.update(plain_tp=before.tp, plain_fp=before.fp, plain_fn=before.fn)
    found.update(corrections=len(edits), swallowed=len(_swallowing(example, edits)))
    if example.context == "global" and (said := example.clip.row["dictionary"]):
        cases = [
            case.in_list_of(len(said))
            for case in example.cases
            if all(entry.term.text in said for entry in case.candidate.entries)
        ]
        edits = [edit for edit in written(example, cases, decision, strength) if edit.term in said]
        local = score(reference, edited_text(text, edits), said)
        found.update(local_tp=local.tp, local_fp=local.fp, local_fn=local.fn)
    return found


def written(
    example: Example, cases: Sequence[Scored], decision: Decision, strength: float
) -> list[Edit]:
    result, evidence = example.result, Evidence()
    findings = Findings(result.words, result.text, example.mentioned, cases, decision)
    evidence.add(findings, 0, 0)
    matches = evidence.verdict(findings, 0, strength).written
    terms = {each.name: each.term.text for match in matches for each in match.candidate.entries}
    return [replace(edit, term=terms[edit.term]) for edit in changes(result.text, matches)]


def _swallowing(example: Example, edits: Sequence[Edit]) -> set[tuple[int, int]]:
    """Where a term that was said takes the place of a right word beside it, too."""
    labelled = zip(example.cases, example.labels, strict=True)
    spans = (case.candidate.span for case, label in labelled if label.swallows)
    return {(span.start, span.stop) for span in spans} & {(e.start, e.stop) for e in edits}


def _overwritten(example: Example, edits: Sequence[Edit]) -> Iterator[str]:
    for said, listed in example.swaps.items():
        is_right = score(example.clip.row["text"], example.result.text, [said]).tp
        yield (kind := "right" if is_right else "misspelt")
        if any(edit.term == listed for edit in edits):
            yield f"{kind}_overwritten"
