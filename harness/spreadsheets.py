"""A table as Excel or Windows would save it."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from datetime import date
from typing import Any

from openpyxl import Workbook


def as_csv(rows: Iterable[Iterable[str]], separator: str = ",") -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows(rows)
    return text.getvalue()


def as_xlsx(rows: Iterable[Iterable[Any]]) -> bytes:
    book, data = Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(list(row))
    book.save(data)
    return data.getvalue()


def typed(cell: str) -> Any:
    """What Excel makes of a cell when it opens a CSV file."""
    if cell.lower() in ("true", "false"):
        return cell.lower() == "true"
    if re.fullmatch(r"-?(0|[1-9]\d{0,14})?\.\d+|-?(0|[1-9]\d{0,14})", cell):
        return float(cell)
    if re.fullmatch(r"(19|20)\d\d-\d\d-\d\d", day := cell.removeprefix("'")):
        return date.fromisoformat(day)
    return cell or None


def resaved(text: str, *, is_table: bool = True) -> Iterator[tuple[str, bytes]]:
    yield "UTF-8 with BOM", text.encode("utf-8-sig")
    yield "CRLF", re.sub(r"\r?\n", "\r\n", text).encode()
    yield "Windows-1252", text.encode("cp1252", "replace")
    if not is_table:
        yield "UTF-16", text.encode("utf-16")
        return
    rows = list(csv.reader(io.StringIO(text)))
    with_commas = ([re.sub(r"^(-?\d*)\.(\d+)$", r"\1,\2", cell) for cell in row] for row in rows)
    shouted = ([cell.upper() if cell in ("true", "false") else cell for cell in row] for row in rows)
    yield "UTF-16 Unicode text", as_csv(rows, "\t").encode("utf-16")
    yield "semicolons, decimal commas", as_csv(with_commas, ";").encode()
    yield "TRUE and FALSE", as_csv(shouted).encode()
    yield "xlsx", as_xlsx(map(typed, row) for row in rows)
