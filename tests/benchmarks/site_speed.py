"""A cold build, the heaviest page, and how long an edit to a result takes to reach its page.

    python tests/benchmarks/site_speed.py [RESULT_ID ...]

It works on a copy of the repository. Memory is the peak, over the build and all its child processes, of the
proportional set size (Linux) or else the resident set size. Each edit declares a new symbol, so the result is
derived and proved again; the clock stops when the server sends the page with that symbol on it.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import urlopen

import psutil

from derivations import results

REPOSITORY = Path(__file__).parents[2]
EDITED = ["beta-posterior", "normal-normal", "ridge-is-map", "gaussian-integral"]


def start(folder, *arguments):
    environment = {name: value for name, value in os.environ.items() if name != "DERIVATIONS_CACHE"}
    command = [sys.executable, "-m", "derivations", *arguments]
    return subprocess.Popen(
        command, cwd=folder, env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
    )


def family(process):
    with suppress(psutil.Error):
        parent = psutil.Process(process.pid)
        return [parent, *parent.children(recursive=True)]
    return []


def memory(process):
    total = 0
    for member in family(process):
        with suppress(psutil.Error):
            used = member.memory_full_info()
            total += getattr(used, "pss", used.rss)
    return total


def timed_build(folder, name):
    began, peak = time.perf_counter(), 0
    process = start(folder, "build")
    while process.poll() is None:
        peak = max(peak, memory(process))
        time.sleep(0.25)
    failed = " (FAILED)" if process.returncode else ""
    print(f"{name} build{failed}: {time.perf_counter() - began:.1f} s, {peak / 1e6:.0f} MB", flush=True)


def wait_for(server, url, text):
    deadline = time.monotonic() + 600
    while server.poll() is None and time.monotonic() < deadline:
        with suppress(OSError):
            if text in urlopen(url).read().decode():
                return
        time.sleep(0.05)
    sys.exit(f"{url} never showed {text!r}")


def wait_until_idle(server):
    def used():
        with suppress(psutil.Error):
            return sum(sum(member.cpu_times()[:4]) for member in family(server))
        return -1

    while True:
        before = used()
        time.sleep(2)
        if before >= 0 and abs(used() - before) < 0.3:
            return


def timed_edits(folder, ids):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    server = start(folder, "serve", "--port", str(port))
    try:
        for id in ids:
            url = f"http://127.0.0.1:{port}/{results.entry(id).chapter}/{id}/"
            wait_for(server, url, "What was checked")
            wait_until_idle(server)
            source = folder / results.source(id).relative_to(REPOSITORY)
            extra = r"\g<0>    let spare: real  # a symbol just added\n"
            text = re.sub(r"(?m)^    let .*\n", extra, source.read_text("utf-8"), count=1)
            began = time.perf_counter()
            source.write_text(text, "utf-8")
            wait_for(server, url, "a symbol just added")
            print(f"edit to {id}: {time.perf_counter() - began:.1f} s", flush=True)
    finally:
        server.terminate()
        server.wait()


def main():
    with TemporaryDirectory() as name:
        folder = Path(name)
        for part in ("derivations", "docs"):
            shutil.copytree(REPOSITORY / part, folder / part)
        for part in ("mkdocs.yml", "pyproject.toml"):
            shutil.copy(REPOSITORY / part, folder)
        print(f"{len(results.ids())} results, {os.cpu_count()} cores")
        timed_build(folder, "cold")
        timed_build(folder, "warm")
        with suppress(FileNotFoundError):
            places = json.loads((folder / "site" / "contents.json").read_text())
            pages = [one["url"] for one in places if one["kind"] == "result"]
            size, url = max(((folder / "site" / url / "index.html").stat().st_size, url) for url in pages)
            print(f"heaviest result page: {url}, {size / 1e3:.0f} kB of HTML")
        timed_edits(folder, sys.argv[1:] or EDITED)


if __name__ == "__main__":
    main()
