"""The Record button, with Chromium's fake microphone playing a file."""

import io
import json

import numpy as np
import pytest
from playwright.sync_api import expect

from earmark.audio import Recording
from tests.browser import find_chromium, held_up
from tests.media import level, media
from tests.server import fakes
from tests.server.fakes import Dialogue, Scripted, until
from tests.server.page.using import (
    COUNT_STORED,
    delete_everything,
    downloaded,
    edit,
    lines,
    restarted,
    retype,
    visit,
)
from tests.server.realtime.fakes import Tones, running, speech

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    said = np.frombuffer(speech(0.2, "two", 0.2, "Kesserin", 0.2, rate=44_100), "<i2") / 2**15
    path = tmp_path_factory.mktemp("microphone") / "said.wav"
    path.write_bytes(media("wav", "pcm_s16le", said.astype("f4"), rate=44_100))
    flags = [
        *("--disable-gpu", "--disable-quic", "--mute-audio"),
        "--use-fake-ui-for-media-stream",
        "--use-fake-device-for-media-stream",
        f"--use-file-for-fake-audio-capture={path}",
    ]
    with browser.browser_type.launch(executable_path=find_chromium(), args=flags) as launched:
        yield launched


def record_until(page, seconds):
    until(lambda: int(page.text_content("#live-clock").partition(":")[2]) >= seconds)


def sound(page):
    return Recording(io.BytesIO(downloaded(page, "The recording")[1])).read()


def test_live_text_ends_in_a_transcript_that_plays_and_is_edited(page):
    system = Tones()
    with running(system, key="open sesame") as url:
        visit(page, url)
        page.fill("#terms", "Kessaryn, Exane")
        page.fill("#key", "barley")
        page.click("#record")
        expect(page.locator("#problem")).to_have_text("That API key is wrong.")
        page.fill("#key", "open sesame")
        page.dblclick("#record")
        expect(page.locator("#live-pending")).not_to_be_empty()
        expect(page.locator("#live-final")).to_contain_text("Kessaryn")
        page.fill("#terms", "Zyntara")
        page.focus("#stop")
        expect(page.locator("#live-final")).to_contain_text("Zyntara")
        page.click("#stop")
        expect(page.locator("#corrections")).to_contain_text("Kesserin → Kessaryn")
        retype(page, "Hello")
        expect(page.locator("#saved")).to_have_text("Saved")

        visit(page, url)
        expect(page.locator("#shelf li")).to_have_count(1)
        transcript, samples = json.loads(downloaded(page, ".json")[1]), sound(page)
        assert transcript["text"].startswith("Hello")
        assert not system.files.requests
        assert len(samples) / 16_000 == pytest.approx(transcript["duration"], abs=0.01)
        name = transcript["corrections"][0]
        there = samples[int(name["start"] * 16_000) :][:1600]
        assert level(there, 700) > 3 * level(there, 400)
        until(lambda: page.evaluate("player.duration > 0.5"))


def test_a_lost_server_loses_no_sound(page):
    with running(Tones()) as url:
        visit(page, url)
        page.click("#record")
        expect(page.locator("#live-final")).not_to_be_empty()
    expect(page.locator("#live-note")).to_contain_text("Recording goes on")
    record_until(page, 2)
    page.click("#stop")
    expect(page.locator("#problem")).to_contain_text("does not answer. The recording is kept")
    with restarted(url):
        visit(page, url)
        expect(page.locator("#shelf")).to_contain_text("Not transcribed yet")
        page.click("#start")
        expect(lines(page).first).to_contain_text("Welcome")
        expect(page.locator("#shelf")).not_to_contain_text("Not transcribed yet")
        assert len(sound(page)) >= 2 * 16_000


def test_a_tab_closed_while_recording_leaves_its_sound_and_a_system_need_not_be_live(page):
    with fakes.running(Scripted()) as url:
        closing = page.context.new_page()
        visit(closing, url)
        closing.click("#record")
        expect(closing.locator("#live-note")).to_contain_text("scripted")
        record_until(closing, 2)
        visit(page, url)
        expect(page.locator("#shelf li")).to_have_count(0)
        closing.close()
        until(lambda: not page.evaluate("async () => (await navigator.locks.query()).held.length"))
        visit(page, url)
        page.click("#start")
        assert len(sound(page)) >= 16_000


def test_speakers_are_found_when_the_recording_stops(page):
    with fakes.running(Dialogue()) as url:
        visit(page, url)
        page.select_option("#speakers", "auto")
        page.click("#record")
        record_until(page, 1)
        page.click("#stop")
        expect(page.locator(".speaker")).to_have_text(["Speaker 1", "Speaker 2"])


@pytest.mark.parametrize("stage", ["starting", "recording", "transcribing"])
def test_deleting_everything_stops_the_microphone(page, stage):
    page.add_init_script("""
        const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        const allowed = new Promise((resolve) => (window.allow = resolve));
        navigator.mediaDevices.getUserMedia = async (wanted) => {
            window.stream = await ask(wanted);
            return allowed.then(() => stream);
        };
    """)
    system = Scripted()
    system.open.clear()
    with fakes.running(system) as url:
        visit(page, url)
        page.click("#record")
        until(lambda: page.evaluate("window.stream?.active"))
        if stage != "starting":
            page.evaluate("allow()")
            record_until(page, 2)
        if stage == "transcribing":
            page.click("#stop")
            until(lambda: system.requests)
        delete_everything(page)
        page.evaluate("allow()")
        expect(page.locator("#record")).to_be_enabled()
        expect(page.locator("#empty")).to_be_visible()
        assert not page.evaluate("stream.active")
        assert (page.evaluate(COUNT_STORED), page.text_content("#problem")) == (0, "")


def test_a_recording_that_starts_late_or_ends_leaves_the_word_being_typed(page):
    with fakes.running(Scripted()) as url:
        edit(page, url)
        with held_up(page, "**/page/lines"):
            page.click("#record")
            retype(page, "have", "bought")
        record_until(page, 1)
        page.keyboard.type(" sold")
        with held_up(page, "**/page/jobs/*"):
            page.click("#stop")
            retype(page, "at", "today")
        expect(page.locator("#ready")).to_be_visible()
        page.keyboard.type(" last")
        expect(lines(page)).to_contain_text("We have sold Dravonix labs at last.")


def test_a_microphone_error_appears_under_the_record_button(page):
    page.add_init_script("""
        navigator.mediaDevices.getUserMedia = async () => {
            throw new DOMException("", "NotAllowedError");
        };
    """)
    page.set_viewport_size({"width": 360, "height": 560})
    with fakes.running(Scripted()) as url:
        visit(page, url)
        page.click("#record")
        expect(page.locator("#problem")).to_contain_text("did not allow the microphone")
    expect(page.locator("#problem")).to_be_in_viewport(ratio=1)
    button, message = (page.locator(each).bounding_box() for each in ("#record", "#problem"))
    assert 0 <= message["y"] - button["y"] - button["height"] < 20


def test_live_text_uses_a_shared_list_and_then_the_next_that_is_chosen(page, tmp_path):
    (tmp_path / "acme.txt").write_text("Kessaryn")
    with running(Tones(), lists=tmp_path) as url:
        visit(page, url)
        page.fill("#terms", "Zyntara")
        page.select_option("#list", label="acme")
        page.click("#record")
        expect(page.locator("#live-final")).to_contain_text("Kessaryn")
        page.select_option("#list", label="My list")
        expect(page.locator("#live-final")).to_contain_text("Zyntara")
