"""The report as LaTeX tables, each of which fits a page of a paper."""

import logging
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from anyascii import anyascii

from earmark.lab.report.baseline import differences
from earmark.lab.report.captions import datasets, describe
from earmark.lab.report.documents import TITLE, printable
from earmark.lab.report.placing import ems
from earmark.lab.report.runs import Report, Run, context_order
from earmark.lab.report.tables import ReportTable, further_tables, remarks, results
from earmark.scoring.counts import fraction, percent

log = logging.getLogger(__name__)

_HEAD = r"""for \input. It needs no package, and uses booktabs if that is loaded.
\providecommand{\toprule}{\hline}
\providecommand{\midrule}{\hline}
\providecommand{\bottomrule}{\hline}
% The width of a column of names: what they need, or else what the numbers leave.
\providecommand{\earmarkwidth}[2]{%
  \dimexpr\ifdim\dimexpr#1+#2\relax<\linewidth#1\else\linewidth-#2\fi\relax}
\providecommand{\earmarkname}{\raggedright\hangindent1em\relax}
% A value over its interval.
\providecommand{\earmarkcell}[2]{%
  \begin{tabular}[t]{@{}r@{}}#1\\[-2pt]\scriptsize#2\\[2pt]\end{tabular}}"""
_SCRIPTS = r"""% Text in another script: one of its code points, the text, and a Latin spelling.
% The text is printed by XeLaTeX or LuaLaTeX, if the font has it. To print it in any case,
% put this in your preamble: \newcommand{\earmarktext}[3]{#2}
\providecommand{\earmarktext}[3]{\ifdefined\Umathcode\iffontchar\font#1 #2\else#3\fi\else#3\fi}"""

_RATES = {"wer": "WER", "b_wer": "B-WER", "u_wer": "U-WER"}
_RATES |= {"precision": "Precision", "recall": "Recall", "f": "F"}
_RANKED = "Results"
_BEST = {"FP": min} | {label: min if "WER" in label else max for label in _RATES.values()}

# The smallest page allowed for, at \footnotesize: its width in ems, and its height in lines.
_PAGE_WIDTH, _PAGE_LINES = 37.0, 47
# In ems: the longest word that stays whole if there is room, and the space between columns.
_WORD, _GAP = 7.0, 0.7

_ESCAPES = str.maketrans(
    {character: f"\\{character}" for character in "{}$&#_%"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\texttt{\char34}",
        "Δ": r"$\Delta$",
        "−": "$-$",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
# All but what pdfLaTeX can print in its default font encoding.
_OTHER_SCRIPT = re.compile(r"[^ -~Δ−–—‘’“”†À-ÏÑ-ÖØ-Ýß-ïñ-öø-ýÿĂăĆ-ďĚěĞğİıŁ-ńŇňŐ-œŘ-śŞ-ťŮ-űŹ-ž]")

Cells = list[tuple[str, str]]
"""A row's values, each with its interval or an empty string."""


def latex(report: Report, name: str, baseline: str | None = None) -> str:
    """The tables, with labels such as `tab:NAME-results`, and then the remarks as comments."""
    lines: list[str] = []
    used: Counter[str] = Counter()
    for table in _tables(report, baseline):
        words = re.findall("[a-z0-9]+", anyascii(f"{name} {table.title}").lower())
        label = f"tab:{'-'.join(words)}"
        for caption, *body in _floats(table):
            used[label] += 1
            numbered = label + f"-{used[label]}" * (used[label] > 1)
            lines += ["", r"\begin{table*}[tp]", caption, rf"\label{{{numbered}}}", *body]
            lines.append(r"\end{table*}")
    if any(r"\earmarktext" in line for line in lines):
        log.warning("pdfLaTeX will print some names in Latin letters; see the top of the file")
        lines.insert(0, _SCRIPTS)
    for heading, sentences in remarks(report).items():
        lines += ["", f"% {heading}:", *(f"% - {printable(each)}" for each in sentences)]
    return "\n".join([f"% {TITLE}, {_HEAD}", *lines]) + "\n"


def _tables(report: Report, baseline: str | None) -> Iterator[ReportTable]:
    """Each dataset's tables in turn, since scores on different data are not to be ranked."""
    for runs in datasets(report, report.runs).values():
        part = replace(report, runs=runs)
        chosen = baseline if baseline in part.systems else None
        compared, further = differences(part, chosen), further_tables(part, chosen)
        spans = replace(results(part), title="Intervals") if part.has_intervals else None
        for table in filter(None, (_results(part), compared, spans, *further)):
            if table.header[0] != "System":  # It is not about our runs.
                yield table
                continue
            header, rows = table.header, table.rows
            sizes = {str(len(run.results)) for run in runs} | {row[2] for row in rows}
            if header[2] == "Clips" and len(sizes) == 1:  # The caption gives the number.
                header, *rows = ([*row[:2], *row[3:]] for row in (header, *rows))
            # Each row says so itself, since authors write their own captions.
            unbiased = {run.system for run in runs if run.ignores_list}
            rows = [
                [name + " (no list)" * (name.removesuffix(" †") in unbiased), *cells]
                for name, *cells in rows
            ]
            note = f"{describe(part, runs)} {table.note}"
            yield replace(table, header=header, rows=rows, note=note)


def _results(report: Report) -> ReportTable:
    rows = []
    for run in report.runs:
        rates = ((percent if "wer" in r else fraction)(run.rates[r].value) for r in _RATES)
        names = run.system + " †" * _is_flawed(run), run.context, str(len(run.results))
        rows.append([*names, *(rate.removesuffix("%") for rate in rates), str(run.score.fp)])
    note = (
        "Word error rates are in percent: B-WER on the words of listed terms, U-WER on all others. "
        "Precision, recall, F and false positives (FP) count listed terms."
    )
    if len(rows) > 1:
        note += " The best" + " under each context" * (len(report.systems) > 1) + " is bold."
    if any(map(_is_flawed, report.runs)):
        note += " † Some clips failed, or had less than the whole list."
    header = "System", "Context", "Clips", *_RATES.values(), "FP"
    return ReportTable(_RANKED, header, rows, note)


def _is_flawed(run: Run) -> bool:
    return bool(run.failed) if run.ignores_list else any(run.cautions())


def _floats(table: ReportTable) -> Iterator[list[str]]:
    """Each float's caption and other lines. There are several if the rows need several pages."""
    labels, groups = _grouped(table)
    rows = [row for group in groups.values() for row in group]
    names, *widths = (_width(*column) for column in zip(labels, *rows, strict=True))
    numbers = sum(widths) + _GAP * len(widths)
    columns = rf"@{{}}p{{\earmarkwidth{{{names:.1f}em}}{{{numbers:.1f}em}}}}"
    columns += rf"@{{\hspace{{{_GAP}em}}\extracolsep{{\fill}}}}{'r' * len(widths)}@{{}}"
    # A caption's letters are a quarter larger, across and down.
    lines = _PAGE_LINES - 1.5 * ems(table.note) / _PAGE_WIDTH
    room = max(_PAGE_WIDTH - numbers, 3)
    for page, shown in enumerate(_pages(groups, room, lines)):
        title = _text(table.title) + ", continued" * (page > 0)
        body = [
            rf"\caption[{title}]{{{title}. {_text(table.note)}}}",
            rf"\smallskip\centering\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2}em}}",
            rf"\begin{{tabular*}}{{\linewidth}}{{{columns}}}",
            r"\toprule",
            " & ".join([_name(labels[0], room), *map(_heading, labels[1:])]) + r" \\",
        ]
        for heading, group in shown.items():
            body.append(r"\midrule")
            if heading:
                body.append(rf"\multicolumn{{{len(labels)}}}{{@{{}}l}}{{\emph{{{heading}}}}} \\")
            best = _best(labels, groups[heading] if table.title == _RANKED else [])
            body += (_row(row, best, room) for row in group)
        yield [*body, r"\bottomrule", r"\end{tabular*}"]


def _width(label: str, *cells: tuple[str, str]) -> float:
    """Of a column, in ems. Its label has a word on each line, and its intervals are smaller."""
    widths = (max(ems(value), 0.9 * ems(_interval(ends))) for value, ends in cells)
    return max(*map(ems, label.split()), *widths)


def _grouped(table: ReportTable) -> tuple[list[str], dict[str, list[Cells]]]:
    """The labels and the rows with one column of names: contexts become the groups' headings."""
    labels, rows = table.labels, list(table.with_intervals())
    for row in rows:  # Counts, as in "50% (1/2)", go under their value as an interval does.
        for n, (value, ends) in enumerate(row[table.names :], table.names):
            row[n] = (value, ends) if ends else value.partition(" ")[::2]
    if table.names == 1:
        return labels, {"": rows}
    groups: dict[str, list[Cells]] = {}
    for system, (context, _), *cells in sorted(rows, key=lambda row: context_order(row[1][0])):
        groups.setdefault(f"Context: {context}", []).append([system, *cells])
    if len({row[0][0].removesuffix(" †") for row in rows}) == 1:  # Its contexts are compared.
        groups = {"": [[(f"{row[0][0]}, {row[1][0]}", ""), *row[2:]] for row in rows]}
        return [", ".join(labels[:2]).capitalize(), *labels[2:]], groups
    return [labels[0], *labels[2:]], groups


def _pages(
    groups: dict[str, list[Cells]], room: float, lines: float
) -> list[dict[str, list[Cells]]]:
    """The groups, in pages of so many `lines`. One is split only if no page can hold it."""
    pages: list[dict[str, list[Cells]]] = [{}]
    left = lines
    for heading, rows in groups.items():
        # Wrapped lines are about three quarters full.
        wrapped = (math.ceil(1 + max(ems(row[0][0]) / room - 1, 0) / 0.75) for row in rows)
        heights = [
            max(n, 1 + any(ends for _, ends in row)) for n, row in zip(wrapped, rows, strict=True)
        ]
        needed = sum(heights) + 2
        left -= 2
        for row, height in zip(rows, heights, strict=True):
            if max(needed, height) > left and pages[-1]:
                pages.append({})
                left = lines - 2
            pages[-1].setdefault(heading, []).append(row)
            left, needed = left - height, 0
    return pages


def _best(labels: Sequence[str], rows: Sequence[Cells]) -> list[str | None]:
    """Each column's best value as printed, if the column is ranked."""
    found = []
    for label, *column in zip(labels, *rows, strict=True):
        values = [value for value, _ in column if value != "n/a"]
        pick = _BEST.get(label)
        found.append(pick(values, key=float) if pick and values and len(rows) > 1 else None)
    return found


def _row(row: Cells, best: Sequence[str | None], room: float) -> str:
    cells = [_name(row[0][0], room)]
    for (value, ends), winner in zip(row[1:], best[1:], strict=True):
        # The star hangs outside the column, so that digits stay in line.
        cell = _escaped(value.removesuffix("*")) + r"\rlap{$^*$}" * value.endswith("*")
        cell = rf"\textbf{{{cell}}}" if value == winner else cell
        cells.append(rf"\earmarkcell{{{cell}}}{{{_escaped(_interval(ends))}}}" if ends else cell)
    return " & ".join(cells) + r" \\"


def _interval(ends: str) -> str:
    return f"[{ends}]" if ", " in ends else ends.replace("-", "–")


def _heading(label: str) -> str:
    words = r"\\".join(map(_escaped, label.split()))
    return rf"\begin{{tabular}}[b]{{@{{}}r@{{}}}}{words}\end{{tabular}}" if " " in label else words


def _name(text: str, room: float) -> str:
    return r"\earmarkname " + _text(text, min(_WORD, room - 1))  # Later lines are indented.


def _text(text: str, longest: float = _WORD) -> str:
    """Any text as itself, with places to break a line in each word of over `longest` ems."""
    words = unicodedata.normalize("NFC", printable(text)).split(" ")
    return " ".join(_breakable(w, longest) if ems(w) > longest else _escaped(w) for w in words)


def _breakable(word: str, longest: float) -> str:
    """Lines break after punctuation, and elsewhere only where they must."""
    parts = []
    for part in re.findall(r"[^-,:/]*[-,:/]+|[^-,:/]+", word):
        pieces = [""]
        for character in part:
            if ems(pieces[-1] + character) > longest and not unicodedata.combining(character):
                pieces.append("")
            pieces[-1] += character
        parts.append(r"\penalty900{}".join(map(_escaped, pieces)))
    return r"\allowbreak{}".join(parts)


def _escaped(text: str) -> str:
    def escaped(text: str) -> str:
        return _LIGATURE.sub(r"\1{}", text.translate(_ESCAPES)).replace("–", "--")

    if not (found := _OTHER_SCRIPT.search(text)):
        return escaped(text)
    return rf"\earmarktext{{{ord(found[0])}}}{{{escaped(text)}}}{{{escaped(anyascii(text))}}}"
