"""A stock Firefox, driven over WebDriver BiDi. Playwright can drive only its own build."""

import json
import shutil
import subprocess
from contextlib import contextmanager
from itertools import count

from websockets.sync.client import connect

from tests.server.fakes import until
from tests.server.page.using import BOX

# WebDriver's codes for the keys that type nothing.
_KEYS = {"Backspace": "\ue003", "Enter": "\ue007", "Control": "\ue009", "Alt": "\ue00a"}
# Headless Firefox binds no key to moving the caret, on any page. These are the keys' commands.
_MOVES = {
    "End": ("forward", "lineboundary"),
    "Home": ("backward", "lineboundary"),
    "ArrowLeft": ("left", "character"),
    "ArrowRight": ("right", "character"),
    "ArrowDown": ("forward", "line"),
}


def find_firefox():
    return shutil.which("firefox-esr") or shutil.which("firefox")


@contextmanager
def firefox(folder):
    """Its profile and its downloads go in `folder`. Its microphone plays a tone."""
    profile = folder / "profile"
    profile.mkdir(exist_ok=True)
    preferences = {
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
        "browser.download.alwaysOpenPanel": False,
        "media.navigator.streams.fake": True,
        "media.navigator.permission.disabled": True,
        "media.volume_scale": "0.0",
        "media.cubeb.force_mock_context": True,  # With no loudspeaker, Web Audio never starts.
        "network.dns.disabled": True,
    }
    (profile / "user.js").write_text(
        "".join(f"user_pref({json.dumps(k)}, {json.dumps(v)});\n" for k, v in preferences.items())
    )
    flags = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    log = folder / "firefox.log"
    with (
        log.open("w") as output,
        subprocess.Popen([find_firefox(), *flags], stdout=output, stderr=output) as process,
    ):
        try:
            until(lambda: "ws://" in log.read_text())
            address = next(word for word in log.read_text().split() if word.startswith("ws://"))
            with connect(f"{address}/session", max_size=None, proxy=None) as socket:
                yield (tab := Tab(socket))
                assert not tab.errors
                tab.send("browser.close")
            process.wait(60)
        finally:
            process.kill()


class Tab:
    def __init__(self, socket):
        self._socket, self._ids, self.errors = socket, count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.context = self.send("browsingContext.getTree")["contexts"][0]["context"]

    def send(self, method, **params):
        number = next(self._ids)
        self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(60))).get("id") != number:
            if message["params"].get("type") == "javascript":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def visit(self, url):
        self.send("browsingContext.navigate", context=self.context, url=url, wait="complete")
        self.wait_for("!document.querySelector('main').ariaBusy")

    def evaluate(self, expression):
        target = {"context": self.context}
        answer = self.send(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"]

    def wait_for(self, condition):
        until(lambda: self.evaluate(f"Boolean({condition})")["value"])

    def wait_for_text(self, selector, text):
        self.wait_for(f"{_element(selector)}?.textContent.includes({json.dumps(text)})")

    def choose_file(self, selector, path):
        element = self._node(selector)
        self.send("input.setFiles", context=self.context, element=element, files=[str(path)])

    def click(self, selector, times=1):
        self.evaluate(f"{_element(selector)}.scrollIntoView({{block: 'nearest'}})")
        origin = {"type": "element", "element": self._node(selector)}
        self._click({"x": 0, "y": 0, "origin": origin}, times)

    def click_text(self, text, times=1):
        box = json.loads(
            self.evaluate(f"JSON.stringify(({BOX})({json.dumps([text, 0])}))")["value"]
        )
        self._click({"x": int(box["x"] + box["width"] / 2), "y": int(box["y"] + 8)}, times)

    def press(self, *chords):
        """Each is a character, a key's name, or a tuple of them to hold together."""
        for chord in chords:
            if chord in _MOVES:
                self.evaluate(f"getSelection().modify('move', ...{json.dumps(_MOVES[chord])})")
                continue
            keys = [_KEYS.get(key, key) for key in (chord if isinstance(chord, tuple) else [chord])]
            downs = [{"type": "keyDown", "value": key} for key in keys]
            self._act("key", downs + [{"type": "keyUp", "value": key} for key in reversed(keys)])

    def _click(self, place, times):
        clicks = [{"type": kind, "button": 0} for kind in ("pointerDown", "pointerUp")] * times
        self._act("pointer", [{"type": "pointerMove", **place}, *clicks])

    def _node(self, selector):
        return {"sharedId": self.evaluate(_element(selector))["sharedId"]}

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self.send("input.performActions", context=self.context, actions=[source])


def _element(selector):
    return f"document.querySelector({json.dumps(selector)})"
