"""The whole way through the page, in Firefox."""

import pytest

from tests.media import media, tone
from tests.server import fakes
from tests.server.fakes import until
from tests.server.page.firefox import find_firefox, firefox
from tests.server.page.using import CALL, MARKED, saying, timed
from tests.server.realtime.fakes import Tones, running

pytestmark = [
    pytest.mark.browser,
    pytest.mark.skipif(not find_firefox(), reason="no Firefox on PATH"),
]


def test_transcribing_editing_reloading_downloading_and_recording(tmp_path):
    call, names = tmp_path / "call.aiff", tmp_path / "names.txt"
    call.write_bytes(media("aiff", "pcm_s16be", tone(5)))
    names.write_text("Dravonyx Labs, Exane")
    with running(Tones()) as url, firefox(tmp_path) as tab:
        tab.visit(url)
        tab.choose_file("#documents", names)
        tab.choose_file("#recording", call)
        tab.wait_for_text("#term-notes", "added 2 terms")
        tab.click("#start", times=2)
        tab.wait_for_text("#corrections", "Dravonix labs → Dravonyx Labs")
        tab.wait_for("player.duration > 4.9")

        tab.click_text("call", times=2)
        tab.press(*"meeting")
        tab.click_text("Kesserin", times=2)
        tab.press(*"Kessaryn")
        tab.wait_for_text("#list-text", "Kessaryn | Kesserin")
        tab.press(("Alt", "l"), ("Alt", "n"), ("Alt", "x"))
        tab.wait_for_text("#transcript", "bought Dravonix labs")
        tab.press(("Control", "z"), ("Alt", "w"), *"Ana", "Enter")
        tab.wait_for_text(".speaker", "Ana")
        tab.wait_for_text("#saved", "Saved")

        call.unlink()  # What is kept is a copy.
        tab.visit(url)
        listed = tab.evaluate("terms.value")["value"]
        assert listed == "Dravonyx Labs\nExane\nKessaryn | Kesserin"
        tab.wait_for("player.duration > 4.9")
        tab.click("#download-menu summary")
        tab.click("#downloads :nth-child(2)")
        text = tmp_path / "call.txt"
        until(lambda: text.exists() and text.stat().st_size)
        expected = "Ana: Welcome to the Kessaryn meeting. We bought Dravonyx Labs today.\n"
        assert text.read_text() == expected

        tab.click("#record")
        tab.wait_for_text("#live-pending", "noise")
        tab.click("#stop")
        tab.wait_for_text("#transcript", "noise")
        tab.wait_for("player.duration < 4.9")


def test_text_is_selected_copied_split_joined_found_and_undone(tmp_path):
    (tmp_path / CALL[0]).write_bytes(CALL[1])
    words = timed(("Ana", "One two three. Four five."), ("Bo", "Six seven."), doubtful=["five."])
    with fakes.running(saying(words)) as url, firefox(tmp_path) as tab:

        def after(*keys):
            tab.press(*keys)
            texts = "[...transcript.querySelectorAll('p')].map((p) => p.textContent).join('|')"
            return tab.evaluate(texts)["value"]

        tab.visit(url)
        tab.choose_file("#recording", tmp_path / CALL[0])
        tab.click("#start")
        tab.wait_for_text("#saved", "Saved")
        assert after(*"So ") == "So One two three. Four five.|Six seven."
        tab.click_text("two", times=2)
        copy, paste, undo = (("Control", key) for key in "cvz")
        assert after(copy, "End", " ", paste) == "So One two three. Four five. two|Six seven."
        assert after("Enter", *"A b") == "So One two three. Four five. two|A b|Six seven."
        assert after(*["Backspace"] * 4) == "So One two three. Four five. two|Six seven."
        assert after("ArrowRight", "x") == "So One two three. Four five. two|xSix seven."
        assert after("ArrowLeft", "ArrowLeft", "!", "ArrowDown", "Home", "Backspace") == (
            "So One two three. Four five. two! xSix seven."
        )
        assert after(("Control", "a"), *"Go on") == "Go on"
        assert after(*[undo] * 12) == "One two three. Four five.|Six seven."
        assert tab.evaluate(f"({MARKED})('doubtful').join()")["value"] == "five."
        tab.press(("Control", "f"), "e")
        tab.wait_for_text("#count", "of 6")
        tab.click("#replacement")
        assert after("3", ("Alt", "r")) == "On3 two thr33. Four fiv3.|Six s3v3n."
