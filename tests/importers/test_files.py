"""What holds for a file as a whole: how it was saved, what is wrong with it, and how large it is."""

import contextlib
import csv
import io
import zipfile

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import Workbook

from harness.spreadsheets import as_csv, as_xlsx, resaved
from regulars.adapters.importers import MAX_BYTES, MAX_ROWS, read_catalog, read_customers, read_history
from regulars.domain.errors import BadInput, TooMuch
from tests.importers.samples import CATALOGS, CUSTOMERS, FILES, by_id, catalog, customers, rows_of, sample

READERS = (read_catalog, read_customers, read_history)
WORKBOOK = as_xlsx([["name", "price", "email"], ["Tea", 3, "a@example.org"]])
SHEET = "xl/worksheets/sheet1.xml"


def workbook_with(parts):
    data = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(WORKBOOK)) as source, zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as target:
        for name, content in ({name: source.read(name) for name in source.namelist()} | parts).items():
            target.writestr(name, content)
    return data.getvalue()


def sheet(rows):
    return f"<worksheet><sheetData>{rows}</sheetData></worksheet>"


@pytest.mark.parametrize(("name", "format"), (CATALOGS | CUSTOMERS).items())
def test_a_file_is_recognised_and_reads_the_same_however_it_was_saved(name, format):
    read = catalog if name in CATALOGS else customers
    original = read(sample(name))
    for way, data in resaved(sample(name).decode(), is_table=name.endswith(".csv")):
        again = read(data)
        assert (again.format, again.rows, again.skipped) == (format, original.rows, original.skipped), way


@pytest.mark.parametrize("name", CATALOGS | CUSTOMERS)
def test_the_wrong_kind_of_file_is_refused(name):
    with pytest.raises(BadInput, match="regulars import"):
        (customers if name in CATALOGS else catalog)(sample(name))


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    rows = [["Our prices"], [], ["Name", "Price (EUR)"], ["Two\nlines", "3"], [], ["Jam", "lots"], ["Total", "3"]]
    for data in (as_csv(rows), "sep=;\n" + as_csv(rows, ";"), as_xlsx(rows)):
        reading = catalog(data)
        assert (rows_of(reading.skipped), reading.rows[0].currency) == ([6, 7], "EUR")


def test_the_sheet_with_the_table_is_found_and_a_second_one_is_named():
    book, data = Workbook(), io.BytesIO()
    for title in ("Teas", "Jams"):
        page = book.create_sheet(title)
        page.append(["name", "price"])
        page.append([title, 3])
    book.save(data)
    reading = catalog(data.getvalue())
    assert list(by_id(reading)) == ["teas"]
    assert "Jams" in reading.warnings[0].reason


def test_a_row_whose_cells_have_shifted_is_skipped():
    reading = catalog("name,price,stock,allergens\nTea,3,1,none\nTart,12,50,4,\n")
    assert (list(by_id(reading)), rows_of(reading.skipped)) == (["tea"], [3])


def test_another_code_page_is_read_once_it_is_named():
    data = "名称,价格,过敏原\n花生酥,12,花生、牛奶\n".encode("gb18030")
    with pytest.raises(BadInput, match="--encoding"):
        catalog(data)
    assert catalog(data, encoding="gb18030").rows[0].allergens == ("花生", "牛奶")
    for wrong in ("utf-8", "klingon", "hex"):
        with pytest.raises(BadInput, match="--encoding"):
            catalog(data, encoding=wrong)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"name,price\n", "no product"),
        (b"name,price\nTea,lots\n", "Row 2"),
        (b'name,price,tags\nTea,3,hot\nJam,4,"swe', "cut off"),
        (b"name,price,allergens\nTea,3,none\nTart,1", "cut off"),
        (sample("merchant_feed.xml")[:-200], "cut off"),
        (WORKBOOK[:-100], "cut off"),
        (b"<!DOCTYPE html><html><body>Sign in</body></html>", "web page"),
        (b'<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><rss>&b;</rss>', "entities"),
        (b"\xd0\xcf\x11\xe0 old", "xlsx"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_fault_of_the_whole_file_is_named(data, cause):
    with pytest.raises(BadInput, match=cause):
        catalog(data)


@pytest.mark.parametrize(
    "make",
    [
        lambda: bytes(MAX_BYTES + 1),
        lambda: b"name,price\n" + b"\n" * MAX_ROWS,
        lambda: b"name,price" + b",x" * 3000,
        lambda: b"<rss>" + b"<a>" * 100,
        lambda: workbook_with({SHEET: sheet('<row><c><v>1</v></c><c r="XFD1000000"><v>1</v></c></row>')}),
        lambda: workbook_with(
            {
                "xl/sharedStrings.xml": f"<sst><si><t>{'a' * 1_000_000}</t></si></sst>",
                SHEET: sheet('<row><c t="s"><v>0</v></c></row>' * 1000),
            }
        ),
    ],
    ids=["bytes", "rows", "columns", "depth", "far cell", "repeated string"],
)
def test_what_is_past_a_limit_is_refused(make):
    with pytest.raises(TooMuch):
        catalog(make())


def test_progress_runs_from_nothing_to_every_row():
    told = []
    catalog("name,price\n" + "".join(f"P{n},1\n" for n in range(700)), progress=lambda *counts: told.append(counts))
    assert told == [(0, 700), (500, 700), (700, 700)]


SAMPLES = [path.read_bytes() for path in sorted(FILES.iterdir())]
TABLES = [list(csv.reader(io.StringIO(path.read_text("utf-8")))) for path in sorted(FILES.glob("*.csv"))]
CELLS = st.text(max_size=12) | st.text("0123456789 .,-/:+'\"<>&#;TZe€²", max_size=30)


@st.composite
def spliced(draw):
    data = draw(st.sampled_from([*SAMPLES, WORKBOOK]))
    start = draw(st.integers(0, len(data)))
    return data[:start] + draw(st.binary(max_size=8)) + data[start + draw(st.integers(0, 40)) :]


@st.composite
def retyped(draw):
    rows = [row.copy() for row in draw(st.sampled_from(TABLES))]
    for _ in range(4):
        row = draw(st.sampled_from(rows))
        row[draw(st.integers(0, len(row) - 1))] = draw(CELLS)
    return as_csv(rows).encode()


@settings(derandomize=True, max_examples=150, deadline=None, database=None)
@given(st.binary() | spliced() | retyped())
def test_any_bytes_are_read_or_refused_in_our_own_words(data):
    for read in READERS:
        with contextlib.suppress(BadInput, TooMuch):
            rows = read(data).rows
            assert rows
            assert all(row.id and row.model_dump_json() for row in rows)
