"""Has the release write the stored examples, and records its commands and routes.

    RELEASE/.venv/bin/python -m tests.release.write

Run it from this repository's root, with the Python of an environment that holds the release
(commit 8e41e13) and its `dev` extra, and with Chromium on PATH. It refuses to replace what is
already there. The recordings are those of 0.1.0: the sample, cut into four calls.
"""

import json
import shutil
import tempfile
from importlib.metadata import version
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

import earmark
from tests.browser import find_chromium
from tests.release import editor, interface, opening
from tests.release.using import EXAMPLES, HERE, LATEST, run, serving

EDITS = {
    "launch": {
        "verdict": "accepted",
        "text": "This quarter we launched Zyntara, our new Billing platform…",
        "add": ["Billing"],
    },
    "welcome": {
        "verdict": "open",
        "text": "Good morning. Welcome to the Kessaryn earnings call.",
        "remove": ["Kessaryn earnings"],
    },
    "purchase": {"verdict": "rejected", "text": "and completed the purchase"},
}
LISTS = {
    "terms.txt": "# Names\nKessaryn\nZyntara\nDravonyx Labs\nQuorvia\n- Nguyen | win\nC#\n???\n",
    "terms.json": '["Exane", {"term": "Quorvia", "sounds_like": ["corvia"], "weight": 2}]\n',
    "terms.md": "# Glossary\n\n- **Zyntara**: the billing platform\n- Nguyen (pronounced win)\n",
    "terms.yaml": "- Nestlé\n- term: Quorvia\n  sounds_like: [corvia]\n  weight: 2\n",
    "learnt.csv": 'term,sounds_like,weight\r\n"Kessaryn, Inc.",,0.5\r\nQuorvia,kwor-vee-a,2\r\n',
}


def write_lists(folder):
    lists = folder / "lists"
    lists.mkdir()
    for name, text in LISTS.items():
        (lists / name).write_bytes(text.encode())
    (folder / "draft.txt").write_text("We launched Zintara, and demand for Corvia is strong.")
    (folder / "fixed.txt").write_text("We launched Zyntara, and demand for Quorvia is strong.")
    for name in ("learnt.txt", "learnt.csv"):
        run(folder, f"learn draft.txt fixed.txt --add-to lists/{name}")
    return {path.name: opening.term_list(path) for path in sorted(lists.iterdir())}


def write_transcript(folder):
    options = "--term Zyntara --term Quorvia --term 北京 --speakers auto --format json"
    transcript = run(folder, f"transcribe dialogue.opus {options}").stdout
    (folder / "transcript.json").write_text(transcript, "utf-8")


def write_out_folder(folder):
    """Of its text files, one is converted, one is edited by hand, and one has another name."""
    out = folder / "transcripts"
    out.mkdir()
    (out / "demand.txt").write_text("Notes that Earmark did not write.\n")
    run(folder, opening.TRANSCRIBE_CALLS)
    run(folder, "convert transcripts/welcome.json --name Ana=Ines --out transcripts")
    (out / "launch.txt").write_text((out / "launch.txt").read_text().replace("billing", "Billing"))


def write_dataset(folder):
    run(folder, "build recordings/calls --out dataset")
    with serving(folder, "review dataset") as client:
        clips = opening.reviewed_clips(client)
        for call, edit in EDITS.items():
            client.put(f"/clips/{clips[f'{call}_chunk0']['key']}", json=edit).raise_for_status()
        return opening.reviewed_clips(client)


def write_bench_and_settings(folder):
    systems = "--system parakeet --system own_system:Echo --set own_system:Echo:fails_on=Billing"
    run(folder, f"bench dataset --out bench {systems}", status=1)
    pinned = "--set bonus=4 --set beam=6 --set greedy_bonus=1"
    run(folder, f"tune dataset --system ctc-ws {pinned} --grid bonus=3,4 --out settings.json")


def write_browser_storage(folder):
    """An edited transcript, a dropped one with no recording, and a recording that was cut off."""
    flags = ["--use-fake-ui-for-media-stream", "--use-fake-device-for-media-stream"]
    with serving(folder, "serve") as client, sync_playwright() as playwright:
        url = str(client.base_url)
        browser = playwright.chromium.launch(executable_path=find_chromium(), args=flags)
        context = browser.new_context()
        context.set_default_timeout(120_000)
        page = context.new_page()
        editor.visit(page, url)
        page.set_input_files("#recording", folder / "dialogue.opus")
        page.fill("#terms", "Zyntara\nQuorvia | corvia\n北京")
        page.select_option("#speakers", "auto")
        page.select_option("#style", "verbatim")
        page.click("#start")
        page.wait_for_selector("#transcript p")
        page.click("#change-speaker")
        page.fill("#speaker-name", "Inês")
        page.keyboard.press("Enter")
        page.click("#next")
        page.click("#reject")
        for word, text in ("revenue", "net sales"), ("about", "roughly"):
            page.click("[data-command=find]")
            page.fill("#query", word)
            page.fill("#replacement", text)
            page.click("[data-command=replace]")
        page.click("#undo")
        page.set_input_files("#recording", folder / "transcripts/purchase.json")
        expect(page.locator("#shelf li")).to_have_count(2, timeout=60_000)
        expect(page.locator("#saved")).to_have_text("Saved", timeout=60_000)
        page.click("#record")
        page.wait_for_selector("#live-clock:not(:text-is('0:00'))")
        page.wait_for_timeout(300)  # For the first second to be stored.
        page.close()

        page = context.new_page()
        editor.visit(page, url)
        save(folder / "browser.json", editor.dump(page))
        return editor.shown(page, url)


def describe_interface(folder):
    return {
        "commands": {name: interface.command(name) for name in interface.commands()},
        "command_lines": {
            line: interface.command_line(folder, line) for line in interface.COMMAND_LINES
        },
        "routes": interface.routes(folder),
    }


def save(path, record):
    path.write_text(json.dumps(record, ensure_ascii=False, indent=1) + "\n", "utf-8")


def main(folder):
    if version("earmark") != LATEST.name or HERE.parents[1] in Path(earmark.__file__).parents:
        raise SystemExit(f"this must run on the release {LATEST.name}, not on {earmark.__file__}")
    LATEST.mkdir()
    opening.add_inputs(folder)
    shutil.copy(EXAMPLES / "dialogue.opus", folder)
    opened = {"lists": write_lists(folder)}
    write_transcript(folder)
    write_out_folder(folder)
    opened["clips"] = write_dataset(folder)
    write_bench_and_settings(folder)
    opened["editor"] = write_browser_storage(folder)
    save(LATEST / "opened.json", opened)
    save(LATEST / "interface.json", describe_interface(folder))
    inputs = ["recordings", "dialogue.opus", "draft.txt", "fixed.txt", "*.py", "__pycache__"]
    shutil.copytree(folder, LATEST / "stored", ignore=shutil.ignore_patterns(*inputs))
    shutil.copy(HERE / "0.1.0/.gitattributes", LATEST)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
