"""A small book through MkDocs: what is published, what stops a build, and that nothing stale survives."""

import json
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import urlopen

import nbformat
import psutil

import derivations


def test_the_order_is_opening_results_other_pages_notebook(small_site):
    listed = json.loads((small_site.folder / "site" / "contents.json").read_text())
    chapter = ["coins/", "coins/recurrence/", "coins/square/", "coins/aside/", "coins/notebook/"]
    assert [place["url"] for place in listed] == ["", *chapter, "facts/"]


def test_a_page_lists_the_facts_that_its_proof_used(small_site):
    assert "../../facts/#" in small_site.page("coins/recurrence")
    assert "../../facts/#" not in small_site.page("coins/square")


def test_the_downloaded_derivation_is_proved(small_site):
    report = derivations.check((small_site.folder / "site/coins/square/square.deriv").read_text("utf-8"))
    assert (report.verdict, len(report.lines)) == ("proved", 2)


def test_a_notebook_is_run_typeset_and_slim(small_site):
    page = small_site.page("coins/notebook")
    assert "the kernel finds 30" in page
    assert "<mi>a</mi><mo>&lt;</mo><mi>b</mi>" in page
    assert 'href="../../coins/square/"' in page and 'alt="A short line."' in page
    assert len(page) < 30_000


def test_the_downloaded_notebook_runs(small_site):
    notebook = nbformat.read(small_site.folder / "site/coins/notebook/coins.ipynb", 4)
    nbformat.validate(notebook)
    program = "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
    command = [sys.executable, "-c", f"import matplotlib; matplotlib.use('agg')\n{program}"]
    assert "finds 30" in subprocess.check_output(command, cwd=small_site.folder, text=True)


def test_one_build_names_every_fault_and_writes_nothing(small_book):
    small_book.edit("square.py", "a^2 + cross + b^2", "a^2 - cross + b^2")
    small_book.edit("recurrence.md", "::: steps step", "")
    small_book.edit("notebook.py", "plt.show()", "1 / 0")
    status, messages = small_book.build()
    assert status == 1 and "Traceback" not in messages
    assert "square" in messages and "refuted" in messages and "with a = " in messages
    assert "recurrence.md: the page must show all that was proved; add `::: steps step`" in messages
    assert "notebook.py:14: this cell raised ZeroDivisionError" in messages
    assert not (small_book.folder / "site").exists()


def test_a_dead_link_in_a_notebook_fails_the_build(small_book):
    small_book.edit("notebook.py", "square.md", "cube.md")
    status, messages = small_book.build()
    assert status == 1 and "there is no page coins/cube.md" in messages


def test_a_build_refuses_a_folder_of_other_files(small_book):
    (small_book.folder / "site").mkdir()
    (small_book.folder / "site" / "thesis.tex").write_text("years of work")
    assert small_book.build()[0] == 2
    assert (small_book.folder / "site" / "thesis.tex").exists()


def test_nothing_stale_survives_an_edit_while_serving_or_between_runs(small_book):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def shows(url, text):
        deadline = time.monotonic() + 180
        while server.poll() is None and time.monotonic() < deadline:
            with suppress(OSError):
                if text in urlopen(f"http://127.0.0.1:{port}/coins/{url}/", timeout=60).read().decode():
                    return True
            time.sleep(0.2)
        return False

    server = small_book.start("serve", "--port", str(port))
    try:
        assert shows("square", "mixed term is 30")
        small_book.edit("square.py", "= 2 * a * b", "= a * b")
        assert shows("square", "This page does not build")
        small_book.edit("square.py", "a^2 + cross", "a^2 + 2 * cross")
        assert shows("square", "mixed term is 15")
        assert shows("aside", "mixed term is 30")
        assert shows("notebook", "the kernel finds 15")
        index = urlopen(f"http://127.0.0.1:{port}/search/search_index.json", timeout=60).read().decode()
        assert "mixed term is 15" in index and "kernel finds 30" not in index and "recurrence" in index
        small_book.edit("record.py", "What was checked<", "What was tested<")
        assert shows("recurrence", "What was tested")
        children = psutil.Process(server.pid).children(recursive=True)
    finally:
        server.send_signal(signal.SIGTERM)
        server.wait()
    _, alive = psutil.wait_procs(children, 20)
    assert all(child.status() == psutil.STATUS_ZOMBIE for child in alive)

    small_book.edit("square.py", "= a * b", "= a * b / 3")
    small_book.edit("square.py", "2 * cross", "6 * cross")
    assert small_book.build()[0] == 0
    assert "the kernel finds 5" in small_book.page("coins/notebook")
    assert "mixed term is 10" in small_book.page("coins/aside")
