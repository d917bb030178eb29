"""Times `verify`, `check` on the released downloads and `list`, each as a fresh command with an empty cache.

Run: python tests/benchmarks/proofs.py [--release DIR] [--repeats 3]

DIR is a checkout of a release, installed in its own .venv. Its runs alternate with ours.
"""

import argparse
import compileall
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[2]
DOWNLOADS = "tests/released/downloads"
COMMANDS = [
    "list",
    "verify beta-posterior",
    "verify normal-normal",
    "verify ridge-is-map",
    "verify",
    f"check {DOWNLOADS}",
]


def seconds(python, checkout, command):
    words = [str(ROOT / word) if word == DOWNLOADS else word for word in command.split()]
    with TemporaryDirectory() as empty:
        program, env = [python, "-m", "derivations", *words], {**os.environ, "DERIVATIONS_CACHE": empty}
        start = time.perf_counter()
        done = subprocess.run(program, cwd=checkout, env=env, capture_output=True, text=True)
    if done.returncode:
        sys.exit(f"derivations {command} failed in {checkout}:\n{done.stdout}{done.stderr}")
    return time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--release", type=Path, metavar="DIR")
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    programs = {"This version": (sys.executable, ROOT)}
    if arguments.release:
        programs["Release"] = (arguments.release.resolve() / ".venv/bin/python", arguments.release)
    for _, checkout in programs.values():
        compileall.compile_dir(checkout / "derivations", quiet=1)
    print(f"Seconds by the wall clock; the median of {arguments.repeats}.\n")
    print(f"| Command | {' | '.join(programs)} |\n|---|{'---|' * len(programs)}")
    for command in COMMANDS:
        rounds = [[seconds(*one, command) for one in programs.values()] for _ in range(arguments.repeats)]
        medians = [f"{statistics.median(times):.1f}" for times in zip(*rounds, strict=True)]
        print(f"| `derivations {command}` | {' | '.join(medians)} |", flush=True)


if __name__ == "__main__":
    main()
