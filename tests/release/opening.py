"""What Earmark makes of the stored examples, as plain data."""

import hashlib
import os
import shutil

import pyarrow.parquet as pq

import earmark
from tests.release.using import HERE, RECORDED_AT, STORED

TRANSCRIBE_FOLDER = "transcribe recordings --vocab lists/terms.txt --out transcripts"
TRANSCRIBE_CALLS = (
    "transcribe recordings/calls --vocab lists/terms.txt --voice Ana=recordings/calls/launch.opus"
    " --format txt --format json --out transcripts"
)


def add_inputs(folder):
    """The recordings and the user's own systems, which are the same for every release."""
    shutil.copy(HERE / "own_system.py", folder)
    shutil.copytree(STORED / "recordings", folder / "recordings", dirs_exist_ok=True)
    for recording in folder.glob("recordings/**/*.opus"):
        os.utime(recording, (RECORDED_AT, RECORDED_AT))


def term_list(path):
    vocabulary = earmark.Vocabulary.read(path)
    return {
        "terms": [[term.text, list(term.sounds_like), term.weight] for term in vocabulary],
        "skipped": [each.term for each in vocabulary.skipped],
    }


def reviewed_clips(client):
    """All that the review page is told of each clip, by the clip's id."""
    clips = {}
    for entry in client.get("/clips").json()["clips"]:
        clip = client.get(f"/clips/{entry['key']}").json()
        del clip["statistics"]  # A sentence, whose wording may change.
        del clip["revision"]  # Each run of the server starts from another.
        clips[clip["id"]] = clip | {
            "audio": digest(client.get(f"/clips/{clip['key']}/audio").content)
        }
    return clips


def splits(dataset):
    """The rows of each Parquet file, with a digest in place of the audio."""
    found = {path.stem: pq.read_table(path).to_pylist() for path in dataset.glob("*.parquet")}
    for rows in found.values():
        for row in rows:
            row["audio"]["bytes"] = digest(row["audio"]["bytes"])
    return found


def digest(content):
    return hashlib.sha256(content).hexdigest()[:16]
