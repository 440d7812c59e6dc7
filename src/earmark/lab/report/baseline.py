"""The table of each system's paired differences from a baseline."""

from earmark.errors import UsageError
from earmark.lab.report.intervals import FEW_CALLS, Estimate
from earmark.lab.report.runs import Report
from earmark.lab.report.tables import ReportTable, intervals_note

_LABELS = {"wer": "WER", "b_wer": "B-WER", "u_wer": "U-WER", "f": "F"}


def differences(report: Report, baseline: str | None) -> ReportTable | None:
    """From `baseline`, or else the first system. `None` if that has nothing to be paired with."""
    system = report.systems[0] if baseline is None else baseline
    contexts = [run.context for run in report.runs if run.system == system]
    # With one system, or a baseline that ran once, every run is set against that first run.
    context = contexts[0] if len(contexts) == 1 or report.systems == [system] else None
    if not (pairs := report.against(system, context)):
        if baseline is None:
            return None
        raise UsageError(f"no other run has a context and clips in common with {system!r}")
    header = ["System", "Context", "Clips"]
    header += (each for label in _LABELS.values() for each in (f"Δ{label}", "95%"))
    rows = [
        [pair.first.system, pair.first.context, str(pair.clips)]
        + [cell for rate in _LABELS for cell in _cells(pair.rates[rate], rate)]
        for pair in pairs
    ]
    under = f"the context {context}" if context else "the same context"
    note = f"Each run minus that of {system} under {under}, on the clips that both have. "
    note += "Error rates differ in percentage points."
    estimates = [pair.rates[rate] for pair in pairs for rate in _LABELS]
    if any(each.interval for each in estimates):
        note += f" {intervals_note(report)} A star marks a significant difference, "
        note += "with no correction for the number of comparisons."
    if any(each.has_few_calls for each in estimates if each.value is not None):
        note += f" One that rests on fewer than {FEW_CALLS} calls gets no star."
    if unpaired := len(report.runs) - len(pairs) - (1 if context else len(contexts)):
        note += f" Runs left out for want of a counterpart: {unpaired}."
    return ReportTable("Paired differences", header, rows, note)


def _cells(estimate: Estimate, rate: str) -> tuple[str, str]:
    def signed(value: float) -> str:
        text = f"{value:+.3f}" if rate == "f" else f"{100 * value:+.2f}"
        return text.replace("-", "−") if value else text[1:]

    if estimate.value is None:
        return "n/a", ""
    ends = ", ".join(map(signed, estimate.interval or ()))
    return signed(estimate.value) + "*" * abs(estimate.sign), ends
