"""What the caption of a figure or a table says about the data behind it."""

from collections.abc import Sequence

from earmark.lab.dataset.locations import PUBLISHED_TEST_CLIPS
from earmark.lab.report.runs import Report, Run

_SCORING = {"paper": "arXiv:2604.07354", "openbench": "OpenBench"}


def datasets(report: Report, runs: Sequence[Run]) -> dict[str, list[Run]]:
    """The runs, by the name of the data that they were run on."""
    found: dict[str, list[Run]] = {}
    for run in runs:
        found.setdefault(_witness(report, run).data, []).append(run)
    return found


def describe(report: Report, runs: Sequence[Run]) -> str:
    """Sentences on the data, the size and the scoring of these runs, and of no others."""
    sentences = []
    for name, found in datasets(report, runs).items():
        data = _witness(report, found[0]).source.about.data
        fewest, most = (pick(len(run.results) for run in found) for pick in (min, max))
        size = f"{fewest:,} to " * (fewest < most) + f"{most:,}"
        whole = max(data.clips or 0, most)
        size += f" of {whole:,}" * (whole > most) + (" clips" if whole > 1 else " clip")
        if not data.name:
            sentences.append(f"Data: the {size} of {name}.")
        elif data.published and data.clips == PUBLISHED_TEST_CLIPS:
            sentences.append(f"Data: {name}, {size}.")
        else:
            sentences.append(f"Data: {name}, {size}; not the Contextual Earnings-22 test set.")
        if any(run.clips.keys() != found[0].clips.keys() for run in found):
            sentences.append("The runs cover different clips.")
    unbiased = dict.fromkeys(run.system for run in runs if run.ignores_list)
    sentences += (f"The system {name} takes no list in any context." for name in unbiased)
    if failed := max((run.failed for run in runs), default=0):
        sentences.append(f"Clips that failed, up to {failed:,} in a run, count as empty.")
    return " ".join([*sentences, f"Scoring follows {_SCORING[report.rules]}."])


def _witness(report: Report, run: Run) -> Run:
    """The run whose record says what data `run` is on.

    Another tool's rows name no dataset, but a run that has all their clips shows which it is.
    """
    if run.source.about.data.name:
        return run
    wider = (each for each in report.runs if run.clips.keys() <= each.clips.keys())
    return max(wider, key=lambda each: (bool(each.source.about.data.name), len(each.clips)))
