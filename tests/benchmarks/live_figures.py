"""How long each live figure takes to redraw while its controls move, beside a frame at 60 Hz.

    python tests/benchmarks/live_figures.py SITE

SITE is a folder made by `derivations build`. A redraw is the formulas, the SVG, style and layout.
"""

import statistics
import sys
from pathlib import Path

from playwright.sync_api import sync_playwright

from derivations.book.pdf import find_chromium

FRAME = 1000 / 60
SWEEP = """async (figure) => {
    figure.scrollIntoView();
    const times = [];
    const controls = "input, .live-handle:first-of-type, [data-action=update], [data-action=add]";
    for (const control of figure.querySelectorAll(controls)) {
        for (let k = 0; k <= 20; k++) {
            await new Promise(requestAnimationFrame);
            const start = performance.now();
            control.value = +control.min + ((control.max - control.min) * k) / 20;
            control.dispatchEvent(new Event(control.type === "range" ? "input" : "click"));
            control.dispatchEvent(new KeyboardEvent("keydown", { key: "ArrowUp" }));
            figure.live.redraw();
            figure.getBoundingClientRect();
            times.push(performance.now() - start);
        }
        figure.querySelector("[data-action=reset]").click();
    }
    return times;
}"""


def main(site: Path) -> None:
    print(f"{'figure':44}{'median':>8}{'95th':>8}   milliseconds; a frame is {FRAME:.1f}")
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=find_chromium()) as browser,
    ):
        tab = browser.new_page()
        slowest = []
        for page in sorted(site.resolve().rglob("index.html")):
            if "class=live" not in page.read_text(encoding="utf-8"):
                continue
            tab.goto(page.as_uri())
            for figure in tab.locator(".live").all():
                times = figure.evaluate(SWEEP)
                slow = statistics.quantiles(times, n=20)[-1]
                name = f"{page.parents[1].name}/{page.parent.name}"
                print(f"{name:44}{statistics.median(times):8.1f}{slow:8.1f}")
                slowest.append(slow)
    print(f"{sum(slow < FRAME for slow in slowest)} of {len(slowest)} are within a frame")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
