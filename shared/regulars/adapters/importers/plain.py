"""The owner's own sheet of products, under our column names or their everyday equivalents."""

import re

from regulars.adapters.importers.amounts import currency_of, stock_of
from regulars.adapters.importers.cells import is_placeholder, key, prose, yes_or_no
from regulars.adapters.importers.product_builder import ProductBuilder
from regulars.adapters.importers.reading import BadRow, quoted
from regulars.adapters.importers.safety import declared, is_ticked, safety_places
from regulars.adapters.importers.tables import Header, Row, Table
from regulars.adapters.importers.vocabulary import cell_words, columns

_ID = columns("products", "id")
_NAME = columns("products", "name")
_PRICE = columns("products", "price")
_SALE = columns("products", "sale_price")
_CATEGORY = columns("products", "category")
_TAGS = columns("products", "tags")
_STOCK = columns("products", "stock")
_DESCRIPTION = columns("products", "description")
_URL = columns("products", "url")
_VARIANT = columns("products", "variant")
_SHOWN = columns("products", "shown")
_HIDDEN = columns("products", "hidden")
_CURRENCY = columns("products", "currency")
_KNOWN = " ".join([_ID, _NAME, _PRICE, _SALE, _CATEGORY, _TAGS, _STOCK, _DESCRIPTION, _URL, _VARIANT, _SHOWN, _HIDDEN])


def fits(header: Header) -> bool:
    return header.has(_NAME, _PRICE)


def read(table: Table) -> ProductBuilder:
    header, report = table.header, table.report
    builder = ProductBuilder(table, header.places(f"{_PRICE} {_SALE}"), report)
    safety = safety_places(header.titles)
    known = {*header.places(f"{_KNOWN} {_CURRENCY}"), *safety}
    others = [place for place in range(len(header.titles)) if place not in known]
    unread: set[int] = set()
    signs = re.findall(r"[A-Z]{3}\b|[^\w\s()\[\]]", header.titles[header.places(_PRICE)[0]])
    header_currency = next(filter(None, map(currency_of, signs)), "")

    def add(row: Row) -> None:
        name, id, variant = row.get(_NAME), row.code(_ID), row.get(_VARIANT)
        if key(name + id) in cell_words("total"):
            raise BadRow("It is a total, not a product.")
        id = id or builder.id_from(name)
        cell = "0" if key(row.get(_PRICE)) in cell_words("free") else row.get(_PRICE)
        price, currency = builder.price(row, cell, row.get(_SALE), free_is_real=True)
        declaration = declared(row, safety, report)
        draft = builder.drafts.get(id)
        if draft and not variant:  # The row is refused below, but what it warns of still holds.
            draft.for_one[0].heed(declaration)
        if not draft or not variant:
            draft = builder.start(row, id, name)
        if not draft.admits(is_listed=_is_listed(row)):
            return
        draft.url = draft.url or row.get(_URL)
        draft.descriptions.append(prose(row.get(_DESCRIPTION)))
        draft.file_under(row.get(_CATEGORY).split(";"))
        draft.tag(row.get(_TAGS))
        for place in others:
            title, value = header.titles[place], row.at(place)
            # An allergen chart has a column for each allergen, with ticks.
            if title and is_ticked(value):
                draft.tags.append(title)
            elif yes_or_no(value) is None and not is_placeholder(value):
                unread.add(place)
        draft.for_one.append(declaration)
        currency = currency or currency_of(row.get(_CURRENCY)[:20]) or header_currency
        draft.offer(price, currency, name=variant, sku=row.code("sku"), stock=stock_of(row, row.get(_STOCK), report))

    table.each(add)
    for place in unread:
        report.warn(table.header_row, f"Column {place + 1}, {quoted(header.titles[place])}, was not read.")
    return builder


def _is_listed(row: Row) -> bool:
    shown = row.get(_SHOWN)
    return (
        yes_or_no(shown) is not False and key(shown) not in cell_words("not_shown") and not yes_or_no(row.get(_HIDDEN))
    )
