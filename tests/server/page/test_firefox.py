"""The whole way through the page, in Firefox."""

import pytest

from tests.media import media, tone
from tests.server.fakes import until
from tests.server.page.firefox import find_firefox, firefox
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

        tab.press("End", *"meeting", "Enter")
        tab.click(".word:nth-child(4)", times=2)
        tab.press(*"Kessaryn", "Enter")
        tab.wait_for_text("#add-to-list", "Kessaryn | Kesserin")
        tab.press(("Alt", "l"), ("Alt", "n"), ("Alt", "x"))
        tab.wait_for_text("#transcript", "Dravonix labs")
        tab.press(("Control", "z"), ("Alt", "s"), *"Ana", "Enter")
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
