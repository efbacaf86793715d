"""Reads each file in DATA_DIR/catalogs and DATA_DIR/customers, as it is and as Excel or Windows would save it."""

import argparse
import csv
import io
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness.spreadsheets import as_csv, resaved
from regulars.adapters.importers import Options, Reading, read_catalog, read_customers
from regulars.domain.errors import RegularsError

OPTIONS = Options(region="US")
LARGE = 50_000


def catalog_counts(reading: Reading[Any]) -> dict[str, int]:
    products = reading.rows
    return {
        "products": len(products),
        "variants": sum(len(product.variants) for product in products),
        "hidden": sum(not product.listed for product in products),
        "can be bought": sum(product.on_sale and product.in_stock for product in products),
        "declare allergens": sum(bool(product.allergens) for product in products),
        "declare nuts": sum("nuts" in product.allergens for product in products),
        "skipped": len(reading.skipped),
    }


def customer_counts(reading: Reading[Any]) -> dict[str, int]:
    people = reading.rows
    return {
        "people": len(people),
        "birthdays": sum(bool(person.birthday) for person in people),
        "phones": sum(bool(person.phone) for person in people),
        "email consent": sum(bool(person.email_consent) for person in people),
        "unsubscribed": sum(person.unsubscribed for person in people),
        "skipped": len(reading.skipped),
    }


def compare(path: Path, read: Callable[..., Reading[Any]], count: Callable[[Reading[Any]], dict[str, int]]) -> bool:
    original = read(path.read_bytes(), options=OPTIONS)
    print(f"{path.name} ({original.format}): " + ", ".join(f"{n} {name}" for name, n in count(original).items()))
    text, all_agree = path.read_text("utf-8-sig"), True
    for way, data in resaved(text, is_table=path.suffix != ".xml"):
        try:
            again = read(data, options=OPTIONS)
            agrees = count(again) == count(original)
            changed = sum(one != other for one, other in zip(original.rows, again.rows, strict=False))
            result = f"counts agree, {changed} rows differ in any field" if agrees else f"DIFFERS: {count(again)}"
        except RegularsError as error:
            agrees, result = False, f"REFUSED: {error}"
        print(f"  {way:<28}{result}")
        all_agree &= agrees
    return all_agree


def time_large(path: Path) -> None:
    """A Shopify export, repeated under new handles."""
    header, *rows = csv.reader(io.StringIO(path.read_text("utf-8-sig")))
    copies = -(-LARGE // len({row[0] for row in rows}))
    data = (as_csv([header]) + as_csv([f"{row[0]}-{n}", *row[1:]] for n in range(copies) for row in rows)).encode()
    started = time.process_time()
    count = sum(1 for _ in csv.reader(io.TextIOWrapper(io.BytesIO(data), "utf-8")))
    split = time.process_time()
    products = len(read_catalog(data).rows)
    seconds = time.process_time() - split
    print(
        f"{path.name} x {copies}: {products:,} products, {count:,} rows, {len(data) / 1e6:.0f} MB in {seconds:.0f} s, "
        f"{seconds / (split - started):.0f} times as long as only splitting the CSV"
    )


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", metavar="DATA_DIR", type=Path)
    parser.add_argument("--large", metavar="SHOPIFY_CSV", type=Path, help=f"also time it at {LARGE:,} products")
    arguments = parser.parse_args()
    kinds = (("catalogs", read_catalog, catalog_counts), ("customers", read_customers, customer_counts))
    results = [compare(path, *how) for folder, *how in kinds for path in sorted((arguments.data / folder).glob("*.*"))]
    print(f"{sum(results)} of {len(results)} files have the same counts however they are saved")
    if arguments.large:
        time_large(arguments.large)
    return 0 if results and all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
