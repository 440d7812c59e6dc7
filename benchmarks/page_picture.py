"""Retake docs/images/page.png: the sample of two voices and its terms, through the default system.

python -m benchmarks.page_picture
"""

from pathlib import Path

import earmark
from earmark.server.app import create_app
from earmark.server.work import WorkQueue
from tests.browser import chromium
from tests.server.serving import serving

ROOT = Path(__file__).parent.parent


def main() -> None:
    app = create_app(WorkQueue(earmark.load(), 1, 10**9), earmark.Vocabulary())
    terms = earmark.Vocabulary.read(ROOT / "examples" / "sample.terms.txt")
    with serving(app) as url, chromium() as browser:
        page = browser.new_page(viewport={"width": 1080, "height": 672}, device_scale_factor=1.25)
        page.goto(url)
        page.set_input_files("#recording", ROOT / "examples" / "dialogue.opus")
        page.fill("#terms", "\n".join(map(str, terms)))
        page.select_option("#speakers", "auto")
        page.click("#start")
        page.wait_for_selector("#result", timeout=120_000)
        page.mouse.move(0, 0)
        page.wait_for_timeout(1000)  # The player fades in.
        page.screenshot(path=ROOT / "docs" / "images" / "page.png")


if __name__ == "__main__":
    main()
