"""A table as people save it gives the answer of the clean one, or a message that names the cause."""

import io
import random
import re
import tracemalloc

import numpy as np
import openpyxl
import pytest

from derivations.fit.errors import DataError
from derivations.fit.fitting import fit

CLEAN = "größe,y\n1.5,1200.25\n-2.25,13400.5\n3.125,999\n4,1234567.75\n"
LINE = np.polyfit([1.5, -2.25, 3.125, 4], [1200.25, 13400.5, 999, 1234567.75], 1)[::-1]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")
SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs": CLEAN.replace(",", "\t"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "decimal commas": EUROPEAN,
    "thousands points": "größe;y\n1,5;1.200,25\n-2,25;13.400,5\n3,125;999\n4;1.234.567,75",
    "thousands spaces": "größe\ty\n1,5\t1\xa0200,25\n−2,25\t13 400,5\n3,125\t999\n4\t1\u202f234 567,75",
    "thousands commas": 'größe,y\n1.5,"1,200.25"\n-2.25,"13,400.5"\n3.125,999\n4,"12,34,567.75"',
    "quoted decimal commas": re.sub(r"[^;\n]+", r'"\g<0>"', EUROPEAN).replace(";", ","),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252")},
    "title": "Results\n" + CLEAN,
    "title with the separator": "Results, spring\n\n" + CLEAN,
    "title with another separator": "Results, spring, by size\n" + EUROPEAN,
    "padded title": "Results;\n;\n" + EUROPEAN,
    "details above": "Exported,2024-01-02\nBy,a program\nRows,4\n\n# a comment\n" + CLEAN,
    "separator line": "sep=;\n" + EUROPEAN,
    "empty rows": CLEAN.replace("\n", "\n\n,\n  \n"),
    "spaces": CLEAN.replace(",", " ,  ").replace("\n", " \n "),
    "case": CLEAN.replace("größe,y", "Größe,Y"),
    "Markdown fence": f"```csv\n{CLEAN}```\n",
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "pandas index": ",größe,y\n0,1.5,1200.25\n1,-2.25,13400.5\n2,3.125,999\n3,4,1234567.75",
    "R index": '"","größe","y"\n"1",1.5,1200.25\n"2",-2.25,13400.5\n"3",3.125,999\n"4",4,1234567.75',
    "R row names": '"größe","y"\n"1",1.5,1200.25\n"2",-2.25,13400.5\n"3",3.125,999\n"4",4,1234567.75',
}


def workbook(**sheets):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("way", SAVED)
def test_ways_of_saving(way, fit_text):
    answer = fit_text("least-squares", SAVED[way], y="y")
    np.testing.assert_allclose(answer.estimates["coefficients"], LINE, rtol=1e-13)
    assert answer.estimates["terms"][1].lower() == "größe"
    assert answer.rows == 4
    assert not any("left out" in note for note in answer.notes)


def test_a_workbook(fit_text):
    rows = [["Results"], [], [None, "x", "Y"], [None, 1.5, 1200.25], [None, -2.25, "13,400.5"], []]
    rows += [[None, 3.125, 999], [None, 4, 1234567.75]]
    content = workbook(About=[["Some notes"]], Data=rows, Other=[["y"], [1.234], [2.468]])
    answer = fit_text("least-squares", content, y="y")
    np.testing.assert_allclose(answer.estimates["coefficients"], LINE, rtol=1e-13)
    assert any('Sheet "Data"' in note for note in answer.notes)
    assert fit_text("normal", content, sheet="other", decimal="comma").estimates["sample_mean"] == 1.851


@pytest.mark.parametrize(
    "table",
    [
        "x\n1.5\n2.25\n6",
        "x\n1,5\n2,25\n6",
        'x\n"1,5"\n"2,25"\n6',
        "1.5\n2.25\n6",
        "My measurements\nx\n1.5\n2.25\n6",
        "Measurements\n\nx\n1.5\n2.25\n6\n\n\n",
        "Measurements, day 2\n\nbody weight\n1.5\n2.25\n6",
        "Measurements, day 2\nx\n1,5\n2,25\n6",
        "Measurements; day 2\nExported by hand\nx\n1.5\n2.25\n6",
        "body weight\n\n1.5\n2.25\n6",
        ",0\n0,1.5\n1,2.25\n2,6",
        "My measurements\n,x\n0,1.5\n1,2.25\n2,6",
        '"x"\n"1",1.5\n"2",2.25\n"3",6',
        "x;\n1,5;\n2,25;\n6;",
        "x,\n1.5,\n2.25,\n6,",
    ],
)
def test_one_column(table, fit_text):
    answer = fit_text("normal", table)
    assert (answer.rows, answer.estimates["sample_mean"]) == (3, 3.25)


def test_missing_values_are_counted_and_named(fit_text):
    answer = fit_text("least-squares", "x,y,note\n1,2,\nNA,3,a\n2,,b\n\n3,5,\n4,nan,\n5\n6,7,", y="y", x="x")
    assert answer.rows == 3
    assert answer.notes[0] == '4 rows were left out for a missing value in "x" and "y": rows 3, 4, 7 and 8.'
    assert fit_text("normal", "x\n\n1\n\n3\n\n").notes[0].endswith(": rows 2 and 4.")


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("x,y\n1,2\n2,abc", 'row 3, column "y": "abc" is not a number'),
        ("y\nabc\n2\n3", 'row 2, column "y": "abc" is not a number'),
        ("x,y\n1,2\n\n2,-Infinity", 'row 4, column "y": "-Infinity" is not a finite number'),
        ("x,y\n1,1e999", "not a finite number"),
        ("x,y\n1,1e200", "larger than 1e150"),
        ("x,y\n1,1e-200", "below 1e-150"),
        ("x,y\n1,1_000", "not a number"),
        ("x,y\n1,10²", "not a number"),
        ("x,y\n1,12%", "not a number"),
        ("x,y\n1,\x1b[31mred", r'"\x1b[31mred"'),
        ("x;y\n1;1,234\n2;5", 'row 2, column "y": "1,234" is ambiguous'),
        ("x;y\n1;950\n2;1.200", 'row 3, column "y": "1.200" is ambiguous'),
        ("y\n1,234\n2,345", "ambiguous"),
        ("x;y\n1;1,5\n2;2.5", 'row 3, column "y": "2.5" does not fit the decimal comma'),
        ("x,y\n1,2\n2,3,5\n3,4", "row 3: it has 3 cells and the header has 2"),
        ("x,y\n1,2,5\n2,3,5", "row 2: it has 3 cells and the header has 2"),
        ('y,note\n1,a\n2,"open\n3,b', "row 3: a quote is opened and never closed"),
        ("name,y\na,1\nb,2\nTotal,3", 'row 4, column "name": "Total" marks a row of totals'),
        ("y,y\n1,2", 'columns 1 and 2 are each called "y"'),
        ("a,b\n1,2", 'no column "y"; the table has "a" and "b"'),
        ("a\nn\ny\ny\nn", 'no column "y"'),
        ("x,y\n", "no rows of data"),
        ("x,y\n1,\n2,NA", "no rows of data"),
        ("", "no rows of data"),
        ("\n \n", "no rows of data"),
        (b"PK\x03\x04 damaged", "not a readable .xlsx"),
        (bytes(range(256)), "not a text table"),
        pytest.param("y" * 5_000_000, "longer than the limit", id="long line"),
    ],
)
def test_refusals(table, message, fit_text):
    with pytest.raises(DataError, match=re.escape(message)):
        fit_text("normal", table, column="y")


@pytest.mark.parametrize(
    ("table", "decimal", "mean"),
    [
        ("x;y\n1;1,234", "comma", 1.234),
        ("x;y\n1;1,234", "point", 1234),
        ("x;y\n1,5;1,234", None, 1.234),
        ("x;y\n1,5;1.234", None, 1234),
        ("x,y\n1,1.234", None, 1.234),
        ('x,y\n1,"1,234"', None, 1234),
    ],
)
def test_what_settles_the_decimal_mark(table, decimal, mean, fit_text):
    assert fit_text("normal", table, column="y", decimal=decimal).estimates["sample_mean"] == mean


def test_what_comes_late_in_a_long_file(fit_text):
    rows = "y;name\n" + "1;a\n" * 20_000
    answer = fit_text("normal", (rows + "2,5;é\n;b\n").encode("cp1252"), column="y")
    assert answer.estimates["sample_mean"] == 20_002.5 / 20_001
    assert answer.notes[0].endswith("row 20003.")
    with pytest.raises(DataError, match="row 20002"):
        fit_text("normal", rows + "oops;a", column="y")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "utf-16-be", "utf-32", "cp1252"])
@pytest.mark.parametrize("ending", ["\r", "\r\n"])
def test_a_long_table_whose_heading_begins_like_a_bitmap(encoding, ending, fit_text):
    rows = ["BMI,größe", *(f"{k},é" for k in range(20_001))]
    answer = fit_text("normal", ending.join(rows).encode(encoding), column="BMI")
    assert answer.estimates["sample_mean"] == 10_000


def test_memory_does_not_grow_with_the_rows(tmp_path):
    def peak(rows):
        (tmp_path / "long.csv").write_text("x,y\n" + "1,2\n2,3\n4,4\n5,\n" * (rows // 4))
        tracemalloc.start()
        fit("ridge", tmp_path / "long.csv", y="y", lambda_=1)
        size = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return size

    assert peak(80_000) < 1.2 * peak(20_000)


def test_any_text_is_answered_or_refused(fit_text):
    rng = random.Random(0)
    pieces = [*',,;;\t\n\n\n\n". -#\x00', "1", "2", "0", "345", "y", "x", "H", "T", "NA", "é", "e9"]
    answered = 0
    for _ in range(1500):
        table = rng.choice(["", "y\n", "x,y\n"]) + "".join(rng.choices(pieces, k=rng.randrange(14)))
        model, flags = rng.choice(
            [("normal", {}), ("coin", {}), ("categories", {}), ("least-squares", {"y": "y"})]
        )
        try:
            answered += fit_text(model, table, **flags).rows > 0
        except DataError:
            continue
    assert answered > 100
