import json
import random
import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from earmark.errors import InputError
from earmark.lab.dataset import open_dataset
from earmark.lab.dataset.workspace import Workspace
from earmark.lab.dataset.workspace.labels import ReviewRequest
from earmark.lab.dataset.workspace.review import Review, StaleError
from tests.lab.dataset.tones import build, build_example, rows, talk, write_call


@pytest.fixture(scope="module")
def example(tmp_path_factory):
    return build_example(tmp_path_factory.mktemp("example"))


@pytest.fixture
def folder(example, tmp_path):
    return shutil.copytree(example.parent, tmp_path / "copy") / "set"


def change(workspace, number, verdict="accepted", fix=("", ""), **terms):
    clip = list(workspace.clips.values())[number]
    return Review(workspace).save(
        clip.key, ReviewRequest(verdict, clip.text.replace(*fix), **terms)
    )


def review(folder, *arguments, **options):
    with Workspace.open(folder) as workspace, Review(workspace).exporting():
        change(workspace, *arguments, **options)
    return rows(folder)


def test_doubtful_clips_come_first(folder):
    with Workspace.open(folder) as workspace:
        assert Review(workspace).queue()[0].id == "q_chunk2"


def test_a_corrected_text_brings_its_terms_and_is_counted(folder):
    review(folder, 0, fix=("Thanks", "thanks,"))
    review(folder, 1, "rejected")
    first, last = review(folder, 2, fix=("Don", "Dan"))
    assert (first["id"], last["id"]) == ("q_chunk0", "q_chunk2")
    assert ("Dan" in last["transcript"], last["dictionary"]) == (True, ["Sify", "Dan"])
    assert not last["is_flagged"]
    assert (
        "Reviewed 3 of 3 clips: 2 accepted, 1 rejected. "
        "Accepted clips with word-level edits: 50.0%. Words changed: 1."
    ) in (folder / "README.md").read_text("utf-8")


def test_a_split_whose_clips_are_all_rejected_has_no_file(folder):
    with Workspace.open(folder) as workspace, Review(workspace).exporting():
        for number in range(3):
            change(workspace, number, "rejected")
    assert not (folder / "test.parquet").exists()
    assert len(review(folder, 1, "accepted")) == 1


def test_an_added_term_reaches_the_calls_other_clips(folder):
    first, second, _ = review(folder, 0, fix=("Exane", "EXANE"), add=["EXANE"], remove=["Exane"])
    assert (first["dictionary"], second["dictionary"]) == (["EXANE"], ["EXANE", "Sify"])
    assert second["keywords"] == ["Sify", "Dan", "EXANE"]


def stored_as_by_the_first_releases(folder):
    stored = json.loads((folder / "edits.json").read_text())
    for edit in stored["edits"]:
        del edit["accepted_terms"]
    (folder / "edits.json").write_text(json.dumps(stored))


@pytest.mark.parametrize("is_old", [False, True])
@pytest.mark.parametrize(
    "later",
    [
        {"verdict": "rejected"},
        {"verdict": "open", "fix": ("Thanks", "Thank")},
        {"remove": ["hired"]},
        {"add": ["HIRED", "SIFY"], "remove": ["hired"], "fix": ("hired", "hired Sify")},
    ],
)
def test_an_accepted_clip_keeps_a_term_that_came_from_another(folder, later, is_old):
    review(folder, 0, fix=("Exane", "hired"), add=["hired"])
    assert review(folder, 2)[-1]["dictionary"] == ["Sify", "hired"]
    if is_old:
        stored_as_by_the_first_releases(folder)
    last = review(folder, 0, **later)[-1]
    assert last["dictionary"] == ["Sify", "hired"]
    assert "hired" in last["keywords"]
    assert review(folder, 2, "open")[-1]["dictionary"] == ["Sify", "hired"]
    assert "hired" not in review(folder, 2, remove=["hired"])[-1]["dictionary"]


@pytest.mark.parametrize("is_old", [False, True])
def test_an_accepted_clip_keeps_a_term_that_a_new_list_lacks(folder, is_old):
    review(folder, 1)
    if is_old:
        stored_as_by_the_first_releases(folder)
    (folder.parent / "calls" / "q.terms.txt").write_text("Exane")
    for _ in range(2):
        build(folder.parent / "calls", folder)
        assert rows(folder)[1]["dictionary"] == rows(folder)[1]["keywords"] == ["Exane", "Sify"]


def test_no_change_to_one_clip_takes_a_term_from_another_that_is_accepted(folder):
    chance, accepted = random.Random(0), {}
    terms = ["Sify", "SIFY", "Zyntara", "zyntara", "Zyntara Labs", "Command", "command"]
    with Workspace.open(folder) as workspace:
        for _ in range(200):
            key = chance.choice(list(workspace.clips))
            verdict = chance.choice(["accepted", "accepted", "open", "rejected", None])
            add, remove = chance.sample(terms, 2)
            text = f"Sify and Zyntara Labs {chance.choice(terms)} command"
            try:
                clip = Review(workspace).save(
                    key, verdict and ReviewRequest(verdict, text, [add], [remove])
                )
            except InputError:  # Two spellings of a term cannot be accepted together.
                continue
            assert remove not in clip.dictionary or not verdict
            accepted[key] = {*clip.dictionary} if verdict == "accepted" else set()
            assert all(had <= {*workspace.clips[key].dictionary} for key, had in accepted.items())


def test_a_term_leaves_the_global_list_with_its_last_clip(folder):
    assert review(folder, 1, remove=["Sify"])[0]["keywords"] == ["Exane", "Sify", "Dan"]
    assert review(folder, 2, remove=["Sify"])[0]["keywords"] == ["Exane", "Dan"]
    assert review(folder, 2, add=["Sify"])[2]["dictionary"] == ["Sify"]


def test_a_term_typed_letter_by_letter_leaves_no_trace(folder):
    with Workspace.open(folder) as workspace:
        change(workspace, 2, "open", add=["Do"])
        edit = change(workspace, 2, "open", add=["Don"], remove=["Do"]).edit
    assert (edit.added, edit.removed) == (["Don"], [])


@pytest.mark.parametrize(
    ("made", "undone"),
    [
        ({"fix": ("Don", "Donx")}, {"fix": ("Donx", "Don")}),
        ({"add": ["Don"]}, {"remove": ["Don"]}),
        ({"remove": ["Sify"]}, {"add": ["Sify"]}),
        ({"remove": ["hired"]}, {"add": ["hired"]}),
    ],
)
def test_a_change_that_is_undone_leaves_no_edit(folder, made, undone):
    with Workspace.open(folder) as workspace:
        change(workspace, 0, fix=("Thanks", "hired"), add=["hired"])
        assert change(workspace, 2, "open", **made).edit
        assert change(workspace, 2, "open", **undone).edit is None


@pytest.mark.parametrize(
    ("verdict", "changed", "name"),
    [
        ("open", {"remove": ["Sify"]}, "Dan"),
        ("rejected", {}, "Dan"),
        ("accepted", {}, "Don"),
        ("open", {"fix": ("Don", "Dean")}, "Dean"),
    ],
)
def test_only_a_changed_or_accepted_text_outlasts_a_rebuild(folder, verdict, changed, name):
    review(folder, 2, verdict, **changed)
    transcript = folder.parent / "calls" / "q.txt"
    transcript.write_text(transcript.read_text().replace("Don", "Dan"))
    build(folder.parent / "calls", folder)
    with Workspace.open(folder) as workspace:
        (clip,) = (clip for clip in workspace.clips.values() if clip.edit)
    assert (clip.verdict, f"hired {name}" in clip.text) == (verdict, True)
    assert ("Sify" in clip.dictionary) == ("remove" not in changed)


def test_of_several_changes_to_one_version_only_one_is_saved(folder):
    with Workspace.open(folder) as workspace, ThreadPoolExecutor(4) as pool:
        running = Review(workspace)
        clip = running.queue()[0]
        changes = [ReviewRequest("open", f"Sify {number}") for number in range(4)]
        saves = [pool.submit(running.save, clip.key, each, clip.version) for each in changes]
        (saved,) = (each.result() for each in saves if not isinstance(each.exception(), StaleError))
        assert workspace.clips[clip.key].text == saved.text


def test_a_term_outside_the_text_is_kept_as_a_draft_but_never_published(folder):
    assert review(folder, 0, "open", add=["Zyntara"])[0]["dictionary"] == ["Exane"]
    with pytest.raises(InputError, match="“Zyntara” is not in the text"):
        review(folder, 0, "accepted")


def test_edits_survive_a_rebuild_that_renumbers_the_clips(folder):
    before = review(folder, 2, fix=("Don", "Dan"))[2]
    calls = folder.parent / "calls"
    (calls / "q.terms.txt").write_text("Dan\nhired")
    build(calls, folder)
    (after,) = rows(folder)
    assert (after["text"], after["audio"]["bytes"]) == (before["text"], before["audio"]["bytes"])
    assert after["dictionary"] == ["Sify", "hired", "Dan"]  # It was accepted with the first.


def test_edits_alone_are_enough_to_restore_a_review(folder, tmp_path):
    reviewed = review(folder, 2, fix=("Don", "Dan"))
    (tmp_path / "new").mkdir()
    shutil.copy(folder / "edits.json", tmp_path / "new")
    build(folder.parent / "calls", tmp_path / "new")
    assert rows(tmp_path / "new") == reviewed


def test_edits_of_another_recording_are_kept_but_not_applied(folder, caplog):
    review(folder, 0, "rejected")
    edits = (folder / "edits.json").read_bytes()
    build(write_call(folder.parent / "calls", "q", f"Thanks Exane {talk(40, 9)}"), folder)
    assert (len(rows(folder)), (folder / "edits.json").read_bytes()) == (1, edits)
    assert "1 of its edits are kept but not applied" in caplog.text


def test_parquet_files_that_lack_an_edit_say_so_until_they_have_it(folder, caplog):
    with Workspace.open(folder) as workspace:
        change(workspace, 0, "rejected")
    assert len(open_dataset(str(folder), "test").clips) == 3
    assert "lack the latest changes" in caplog.text
    caplog.clear()
    with Workspace.open(folder) as workspace, Review(workspace).exporting():
        pass
    assert (len(open_dataset(str(folder), "test").clips), caplog.text) == (2, "")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_reads_edits_that_notepad_has_saved(folder, encoding):
    reviewed = review(folder, 2, fix=("Don", "Dån"))
    edits = folder / "edits.json"
    edits.write_text(edits.read_text("utf-8"), encoding, newline="\r\n")
    build(folder.parent / "calls", folder)
    assert rows(folder) == reviewed


@pytest.mark.parametrize("content", ['{"format": 1, "edits": [{', '{"format": 2, "edits": []}'])
def test_edits_that_cannot_be_read_stop_a_build(folder, content):
    (folder / "edits.json").write_text(content)
    with pytest.raises(InputError, match=r"edits\.json: damaged, or from a newer"):
        build(folder.parent / "calls", folder)
    assert (folder / "edits.json").read_text() == content
