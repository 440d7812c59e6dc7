import io
import json
import zipfile
from pathlib import Path

import pytest

from earmark.transcript.formats import FORMATS
from tests.transcript.talks import talk

WITH_WORDS = [each for each in FORMATS if each != "rttm"]


def call(name, host="Speaker 1"):
    return talk(
        (host, 0, f"Good morning, and welcome to the {name} earnings call."),
        ("Speaker 2", 8, "Thank you. We had a good quarter."),
    )


@pytest.mark.parametrize(("draft", "edited"), [*zip(WITH_WORDS, WITH_WORDS[::-1], strict=True)])
def test_any_format_is_compared_with_any_other(in_process, draft, edited):
    call("Kessarin").save(f"draft.{draft}")
    call("Kessaryn", "Priya Raghunathan").save(f"edited.{edited}")
    done = in_process("learn", f"draft.{draft}", f"edited.{edited}")
    assert done == (0, "Kessaryn | Kessarin\n", "")


@pytest.mark.parametrize(("separator", "ending"), [("\t", "tsv"), (";", "tsv"), (",", "csv")])
def test_a_table_is_read_as_a_spreadsheet_saves_it(in_process, separator, ending):
    call("Kessarin").save("draft.txt")
    rows = [
        ["Third quarter"],
        [],
        ["Start", "Text"],
        ["0", '"Welcome, to the Kessaryn earnings call."'],
    ]
    Path(f"edited.{ending}").write_text("\r\n".join(map(separator.join, rows)), "utf-16")
    assert in_process("learn", "draft.txt", f"edited.{ending}")[1] == "Kessaryn | Kessarin\n"


def test_a_draft_with_endless_combining_marks_is_refused(in_process):
    Path("draft.txt").write_text("a" + "\u0301\u0316" * 40_000, "utf-8")
    assert "30 combining marks" in in_process("learn", "draft.txt", "draft.txt")[2]


@pytest.mark.parametrize("field", ["text", "segments", "words"])
def test_an_edit_to_any_copy_in_json_counts(in_process, field):
    call("Kessarin").save("draft.json")
    stored = json.loads(Path("draft.json").read_text())
    stored[field] = json.loads(json.dumps(stored[field]).replace("Kessarin", "Kessaryn"))
    Path("edited.json").write_text(json.dumps(stored))
    assert in_process("learn", "draft.json", "edited.json")[1] == "Kessaryn | Kessarin\n"


def test_tracked_changes_count_as_accepted(in_process):
    def run(text, within="", tag="t"):
        xml = f"<w:r><w:{tag}>{text}</w:{tag}></w:r>"
        return f"<w:{within}>{xml}</w:{within}>" if within else xml

    moved = "Our partner {} opened a plant."
    Path("draft.txt").write_text(f"Welcome to the Kessarin call. {moved.format('Zintara')}")
    respelt = run("Welcome to the Kessar") + run("i", "del", "delText") + run("y", "ins")
    paragraphs = [
        run(moved.format("Zyntara"), "moveTo"),
        respelt + run("n call."),
        run(moved.format("Zintara"), "moveFrom"),
    ]
    body = "".join(f"<w:p>{each}</w:p>" for each in paragraphs)
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        archive.writestr("word/document.xml", f"<w:document xmlns:w='w'>{body}</w:document>")
    Path("edited.docx").write_bytes(data.getvalue())
    out = in_process("learn", "draft.txt", "edited.docx")[1]
    assert out == "Zyntara | Zintara\nKessaryn | Kessarin\n"


def test_a_list_gains_the_entries_once(in_process):
    call("Kessarin").save("draft.srt")
    call("Kessaryn").save("edited.docx")
    Path("terms.txt").write_text("# clients\nKessaryn\nExane\n")
    for note in ("added Kessaryn | Kessarin", "already has all that was learnt"):
        done = in_process("learn", "draft.srt", "edited.docx", "--add-to", "terms.txt")
        assert done == (0, "", f"terms.txt: {note}\n")
        assert Path("terms.txt").read_text() == "# clients\nKessaryn | Kessarin\nExane\n"


def test_a_listed_term_that_was_undone_is_no_alias(in_process):
    call("Kessaryn").save("draft.txt")
    call("Cassarin").save("edited.txt")
    Path("terms.txt").write_text("Kessaryn\n")
    in_process("learn", "draft.txt", "edited.txt", "--add-to", "terms.txt")
    assert Path("terms.txt").read_text() == "Kessaryn\nCassarin\n"


@pytest.mark.parametrize(
    ("line", "status", "message"),
    [
        ("draft.txt draft.txt --add-to new.txt", 0, "has the same words as the draft"),
        ("draft.txt notes.txt --add-to new.txt", 1, "notes.txt is not an edited copy of draft.txt"),
        ("draft.txt gone.txt", 1, "gone.txt: No such file"),
        ("draft.txt notes.pdf", 1, "save it as .txt"),
        ("draft.txt notes.docx", 1, "not a Word"),
        ("draft.txt notes.tsv", 1, "has no column named text"),
        ("draft.txt edited.txt --add-to edited.txt", 2, "is one of the transcripts"),
        ("draft.txt edited.txt --add-to new.xlsx", 1, "add to a .txt list instead"),
        ("draft.txt edited.txt --add-to .", 1, "Is a directory"),
    ],
)
def test_a_mistake_is_one_line_and_changes_no_file(in_process, line, status, message):
    call("Kessarin").save("draft.txt")
    call("Kessaryn").save("edited.txt")
    for ending in ("txt", "pdf", "docx", "tsv"):
        Path(f"notes.{ending}").write_text("The patient reports chest pain since Tuesday.")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    found, out, notes = in_process("learn", *line.split())
    assert (found, out, notes.count("\n")) == (status, "", 1)
    assert message in notes
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
