"""`derivations derive` on each model: as a whole process, and within one that has started.

Run: python tests/benchmarks/derive.py [FILE or FOLDER ...]

Without a path, the models are those of tests/derive/models/unseen-4.txt.
"""

import argparse
import re
import statistics
import subprocess
import sys
import time
from pathlib import Path

import derivations

MODELS = Path(__file__).resolve().parents[1] / "derive" / "models" / "unseen-4.txt"


def texts_in(path):
    if path.is_dir():
        return [one.read_text(encoding="utf-8") for one in sorted(path.glob("*.deriv"))]
    return re.split(r"^## .*\n", path.read_text(encoding="utf-8"), flags=re.MULTILINE)[1:]


def as_a_command(text):
    return (
        subprocess.run(
            [sys.executable, "-m", "derivations", "derive"], input=text.encode(), capture_output=True
        ).returncode
        == 0
    )


def in_this_process(text):
    return derivations.derive(text).verdict == "proved"


def timed(derive, text):
    start = time.perf_counter()
    return derive(text), time.perf_counter() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="*", type=Path, default=[MODELS])
    texts = [text for path in parser.parse_args().paths for text in texts_in(path)]
    in_this_process("Integral(x, (x, 0, 1)) = ?")
    print("| | Models | Answered | Median seconds | Slowest |\n|---|---|---|---|---|")
    for name, derive in (
        ("The whole command", as_a_command),
        ("`derivations.derive`, once started", in_this_process),
    ):
        answered, seconds = zip(*(timed(derive, text) for text in texts), strict=True)
        times = f"{statistics.median(seconds):.2f} | {max(seconds):.1f}"
        print(f"| {name} | {len(texts)} | {sum(answered)} | {times} |")


if __name__ == "__main__":
    main()
