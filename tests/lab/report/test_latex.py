import csv
import re
import shutil
import subprocess

import pytest

from earmark.lab.report.documents import spreadsheet
from earmark.lab.report.latex import latex
from earmark.lab.report.runs import build_report
from tests.lab.report.results import row, run, write_folder

NAMES = [
    "parakeet",
    "parakeet,strength=2",
    "my_method.py:Fusion,weight=2.5,beam=16,length_penalty=0.6",
    "transformers,model=openai/whisper-large-v3-turbo,prompt=glossary",
    r"[x] 5% $&#_^~{\input{y}} a--b",
    '*<a|b> "c" `d`!`\n\\',
    "Шёпот большой",
    "语音识别系统" * 5,
    "Nguyễn Đặng «ą» 🙂",
    "Zoe\u0308 Łukasz Dvořák",
    "W" * 40,
    "0" * 64,
]
PREAMBLES = {
    "plain": r"\documentclass{article}",
    "large type": r"\documentclass[12pt]{article}\usepackage{array,calc}",
    "two columns": r"\documentclass[twocolumn]{article}\usepackage{booktabs}",
}

needs_tex = pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext")),
    reason="needs pdflatex and pdftotext",
)


def tables_of(folder, rows, **data):
    return latex(build_report([write_folder(folder, rows, **data)], "paper"), "main")


def compiled(folder, tables, preamble):
    """The PDF's text, if LaTeX had nothing to complain of."""
    (folder / "tables.tex").write_text(tables, "utf-8")
    (folder / "paper.tex").write_text(preamble + r"\begin{document}A.\input{tables}\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "paper"]
    done = subprocess.run(command, cwd=folder, capture_output=True)
    log = (folder / "paper.log").read_text("latin-1")
    assert not re.findall(r"(?m)^!.*|Overfull.*|.*too large.*|Missing character.*", log)
    assert done.returncode == 0
    return subprocess.check_output(["pdftotext", "-raw", "paper.pdf", "-"], cwd=folder).decode()


@pytest.fixture(scope="module")
def dozen(tmp_path_factory):
    rows = [
        each
        for n, name in enumerate(NAMES)
        for context in ("none", "local", "distractors:1000")
        for each in run(name, context, 12 - n if context == "none" else n)
    ]
    return tables_of(tmp_path_factory.mktemp("dozen"), rows, name="данные_100%_" + "x" * 90)


@needs_tex
@pytest.mark.parametrize("layout", PREAMBLES)
def test_a_dozen_long_names_fit_the_page_and_stay_text(tmp_path, dozen, layout):
    text = "".join(compiled(tmp_path, dozen, PREAMBLES[layout]).split())
    for shown in "parakeet,strength=2", "[x]5%$&#", r"{\input{y}}a--b", "<a|b>", "Shepot", "W" * 40:
        assert shown in text


@needs_tex
def test_the_published_table_and_unequal_runs_fit_the_page(tmp_path):
    rows = run(NAMES[2], "none", 0, clips=1200) + run(NAMES[2], "local", 1000, clips=1100)
    report = build_report([write_folder(tmp_path, rows, published=True)], "openbench")
    text = compiled(tmp_path, latex(report, "main"), PREAMBLES["large type"])
    assert "ElevenLabs" in text
    assert "Clips WER" in text


def test_every_table_has_a_caption_and_a_label_of_its_own(dozen):
    labels = re.findall(r"\\caption.*\n\\label{(.*)}", dozen)
    assert len(set(labels)) == len(labels) == dozen.count(r"\begin{table*}")
    assert {"tab:main-results", "tab:main-results-2", "tab:main-paired-differences"} <= set(labels)
    assert "tab:main-recall-by-distance-from-the-term" in labels


def test_other_scripts_are_kept_for_engines_that_can_print_them(dozen):
    assert r"\earmarktext{1064}{Шёпот}{Shepot}" in dozen
    assert "Zoë Łukasz Dvořák" in dozen


def test_the_best_as_printed_is_bold_under_each_context(tmp_path):
    long = "word " * 300  # In 90 such clips, one error does not show in the WER.
    written = {"a": "Dan Exane", "b": "Dan Don", "c": "Don Don"}
    rows = [row("Dan Exane", text, system, "local") for system, text in written.items()]
    rows += [row(long, long, s, "local", f"p{n}") for s in written for n in range(90)]
    rows += [row("Dan Exane", "Don Don", "a", "none"), row("Dan Exane", "Dan Don", "b", "none")]
    results = tables_of(tmp_path, rows).partition(r"\bottomrule" + "\n")[0]
    header = re.search(r"System & .*(?= \\\\)", results)[0].split(" & ")
    bold = [
        [label for label, cell in zip(header, line.split(" & "), strict=True) if "textbf" in cell]
        for line in re.findall(r"(?m)^\\earmarkname [abc] .*", results)
    ]
    assert bold == [
        ["FP"],
        ["WER", "B-WER", "Precision", "Recall", "F", "FP"],
        ["WER", "B-WER", "U-WER", "Precision", "Recall", "F", "FP"],
        ["WER", "U-WER", "Precision", "FP"],
        ["U-WER", "FP"],
    ]


def test_a_run_with_failed_clips_is_marked(tmp_path):
    tables = tables_of(tmp_path, [row("Dan", "", error="timed out"), row("Dan", "Dan", "theirs")])
    assert r"\earmarkname ours † &" in tables
    assert r"\earmarkname theirs &" in tables


def test_a_model_that_takes_no_list_says_so_in_its_rows(tmp_path):
    deaf = [each | {"skipped_terms": [{"term": "Dan"}]} for each in run("deaf", "local", 3)]
    systems = {"deaf": {"identity": {"takes_list": False}}}
    report = build_report([write_folder(tmp_path, run("ours", "local", 9) + deaf, systems)], None)
    tables = latex(report, "main")
    names = re.findall(r"^\\earmarkname ((?:deaf|ours)[^,&]*)(?:, local)? &", tables, re.M)
    assert set(names) == {"ours", "deaf (no list)"}
    assert "The system deaf takes no list in any context." in tables
    assert list(report.cautions()) == ["deaf, local used no list, because its model takes none."]
    rows = csv.DictReader(spreadsheet(report).splitlines())
    assert [each["list"] for each in rows] == ["", "not used"]


def test_each_dataset_has_tables_of_its_own(tmp_path):
    folders = [write_folder(tmp_path / n, run(n, "local", 3), name=n) for n in ("clean", "noisy")]
    tables = latex(build_report(folders, "paper"), "main")
    assert re.findall(r"{Results\. Data: (\w+)", tables) == ["clean", "noisy"]
