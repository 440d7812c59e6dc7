"""How fast the editor answers on a two-hour transcript, in Chromium.

python -m benchmarks.editor CALL.json

The transcript is repeated until it is long enough. A time runs from the key's event to the end of
the next frame. The CPU time of the page's thread says more if the machine is busy.
"""

import os
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from earmark.transcript import Transcript
from tests.browser import chromium
from tests.server.fakes import Scripted, running
from tests.server.page.using import click, press, visit

SECONDS = 2 * 3600
REPEATS = 10
SETTLING_MS = 200
TIME_KEYS = """addEventListener("keydown", ({ timeStamp }) => {
    window.answered = new Promise((resolve) => requestAnimationFrame(() => {
        const end = () => resolve(performance.now() - timeStamp);
        scheduler.postTask(end, { priority: "user-blocking" });
    }));
}, true)"""


def repeated(call: Transcript) -> Transcript:
    shifts = [count * call.duration for count in range(int(SECONDS // call.duration) + 1)]
    lists = {
        name: [each.shifted(shift) for shift in shifts for each in getattr(call, name) or ()]
        for name in ("words", "segments", "corrections", "suggestions")
    }
    text, duration = " ".join([call.text] * len(shifts)), call.duration * len(shifts)
    return replace(call, text=text, duration=duration, mentions=None, **lists)


def measure(page, label, key, before=lambda: None):
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable", {"timeDomain": "threadTicks"})

    def cpu_ms():
        metrics = session.send("Performance.getMetrics")["metrics"]
        return next(each["value"] for each in metrics if each["name"] == "TaskDuration") * 1000

    times, cpu = [], []
    for _ in range(REPEATS):
        before()
        page.wait_for_selector("#saved:text-is('Saved')")
        page.wait_for_timeout(SETTLING_MS)
        start = cpu_ms()
        press(page, key)
        times.append(page.evaluate("answered"))
        cpu.append(cpu_ms() - start)
    print(f"| {label} | {median(times):.0f} | {max(times):.0f} | {median(cpu):.0f} |", flush=True)


def main() -> None:
    with TemporaryDirectory() as folder, running(Scripted()) as url, chromium() as browser:
        repeated(Transcript.read(sys.argv[1])).save(path := Path(folder) / "call.json")
        page = browser.new_page(viewport={"width": 1280, "height": 800})
        page.set_default_timeout(300_000)
        visit(page, url)
        with page.expect_response("**/names"):
            page.set_input_files("#recording", path)
        page.evaluate(TIME_KEYS)
        print(page.inner_text("#summary"))
        print("| Action | Median, ms | Slowest, ms | Page's CPU, ms |\n|---|---|---|---|")
        click(page, " the ", 300)
        measure(page, "A keystroke", "x")
        measure(page, "Splitting a paragraph", "Enter", lambda: press(page, "Control+ArrowRight"))
        press(page, "Control+f")
        measure(page, "A search for `e`", "e", lambda: page.fill("#query", ""))
        print(page.inner_text("#count"), file=sys.stderr)
        page.fill("#query", "the")
        page.fill("#replacement", "one of those")
        press(page, "Alt+g Alt+r")
        label = f"Replace all: {page.inner_text('#said')}"
        measure(page, label, "Alt+r", lambda: press(page, "Control+z"))
        print(f"Load average {os.getloadavg()[0]:.1f}, on {os.cpu_count()} cores")


if __name__ == "__main__":
    main()
