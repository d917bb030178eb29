"""Times the workbench in headless Chromium, beside the command on the same text.

Run: python tests/benchmarks/workbench.py SITE

SITE is a built book. One visit fills the browser's cache. Each figure is the median of three more.
The clock runs from the press of Check, or of "Edit and run", until the first verdict and the last.
One edit adds 0 to a step, and another changes the prior.
"""

import functools
import re
import shutil
import subprocess
import sys
import threading
import time
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from playwright.sync_api import sync_playwright

REPEATS = 3
TEXTS = {
    "the first example": "workbench/?example=a-slip-to-find",
    "a `= ?`": "workbench/?example=derive-a-posterior",
    "beta-posterior": "coins/beta-posterior/",
    "normal-normal": "gaussians/normal-normal/",
    "ridge-is-map": "regularisation/ridge-is-map/",
}
FIRST = ".bench-verdicts:not([data-stale]) .step[data-verdict]"
SETTLED = ".workbench:is([data-state=proved], [data-state=refuted], [data-state=undecided])"


class Host(SimpleHTTPRequestHandler):
    def log_message(self, *arguments):
        pass


def edits(text):
    """With a step changed, and with the first law changed, which may touch every line."""
    step = text.replace("\n  = ", "\n  = 0 + ", 1).replace("p(r | x) = ?", "E[r | x] = ?")
    return step, re.sub(r"(?m)(~ \w+\([^,]+, )", r"\g<1>2*", text, count=1)


def timed(tab, button):
    """The seconds from a press until the first verdict, and until the last."""
    start, times = time.perf_counter(), []
    tab.locator(button).first.click()
    for sign in (FIRST, SETTLED):
        tab.wait_for_function("(one) => document.querySelector(one)", arg=sign)
        times.append(time.perf_counter() - start)
    return times


def visit(context, address):
    """The text, and the times of its first run and of each edit."""
    with context.new_page() as tab:
        tab.set_default_timeout(300_000)
        tab.goto(address, wait_until="networkidle")
        time.sleep(2)  # the search index is built in a worker of its own
        times = timed(tab, "a.run, [data-do=check]")
        for edited in edits(text := tab.input_value("textarea")):
            tab.fill("textarea", edited)
            times += timed(tab, "[data-do=check]")
        tab.evaluate("localStorage.clear()")
    return text, times


def command(text):
    start = time.perf_counter()
    words = [sys.executable, "-m", "derivations", "derive" if "= ?" in text else "check", "-"]
    subprocess.run(words, input=text.encode(), capture_output=True)
    return time.perf_counter() - start


def main(site):
    server = ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(Host, directory=site))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with sync_playwright() as playwright, TemporaryDirectory() as profile:
        chromium = shutil.which("chromium")
        context = playwright.chromium.launch_persistent_context(profile, executable_path=chromium)
        print("| Text | Opened: first, all | A step changed: first, all | The prior: first, all | Command |")
        for name, url in TEXTS.items():
            (text, _), *visits = (
                visit(context, f"http://127.0.0.1:{server.server_port}/{url}") for _ in range(REPEATS + 1)
            )
            figures = [*map(median, zip(*(times for _, times in visits), strict=True))]
            figures.append(median(command(text) for _ in range(REPEATS)))
            print(f"| {name} | {' | '.join(f'{one:.2f}' for one in figures)} |", flush=True)
        context.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
