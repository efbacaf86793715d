"""Gathers rows into products, by the rules that hold for every format."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import datetime, time
from decimal import Decimal
from urllib.parse import quote

from dateutil import parser

from regulars.adapters.importers.amounts import Prices
from regulars.adapters.importers.cells import (
    is_link,
    is_placeholder,
    is_rounded,
    items,
    one_line,
    prose,
    unescaped,
    unique,
)
from regulars.adapters.importers.dates import DateOrder
from regulars.adapters.importers.reading import MAX_TEXT, BadRow, ReadingLog, quoted
from regulars.adapters.importers.safety import Declaration
from regulars.adapters.importers.tables import Row
from regulars.domain.base import digest
from regulars.domain.customers import MAX_ID_LENGTH
from regulars.domain.products import Product, Variant
from regulars.domain.words import fold

MAX_VARIANTS = 2_048  # Shopify's own limit.


@dataclass(slots=True)
class ProductDraft:
    row: int
    id: str
    name: str
    listed: bool = True
    category: str = ""
    url: str = ""
    currency: str = ""
    tags: list[str] = field(default_factory=list)
    descriptions: list[str] = field(default_factory=list)
    variants: list[Variant] = field(default_factory=list)
    for_all: list[Declaration] = field(default_factory=list)
    for_one: list[Declaration] = field(default_factory=list)
    """Each speaks for one variant."""

    def admits(self, *, is_listed: bool) -> bool:
        """For variants that are hidden one by one. A hidden one is kept only while no other is listed."""
        if not self.for_one or (is_listed and not self.listed):
            self.listed, self.variants = is_listed, []
        return is_listed == self.listed

    def file_under(self, paths: Iterable[str]) -> None:
        """The end of the first path, such as "Food > Cakes", is the category. The other steps are tags."""
        for path in paths:
            steps = [step for step in map(one_line, unescaped(path).split(">")) if step and not step.isdecimal()]
            self.category = self.category or next(reversed(steps), "")
            self.tags += [step for step in steps if step != self.category]

    def tag(self, cell: str) -> None:
        self.tags += [tag for tag in items(unescaped(cell)) if not is_placeholder(tag)]

    def offer(self, price: Decimal | None, currency: str, *, name: str, sku: str, stock: int | None) -> None:
        if price is None:
            return
        if currency and self.currency not in ("", currency):
            raise BadRow(f"Its price is in {currency}, and the product's other prices are in {self.currency}.")
        self.currency = currency or self.currency
        self.variants.append(Variant(name=one_line(name), sku=sku, price=price, stock=stock))


class ProductBuilder:
    def __init__(self, rows: Iterable[Row], price_places: list[int], report: ReadingLog) -> None:
        self.drafts: dict[str, ProductDraft] = {}
        self.prices = Prices(rows, price_places, report)
        self._report = report
        self._named: dict[str, str] = {}

    def id_from(self, name: str) -> str:
        """For a format without product ids. Names that differ only in punctuation stay apart."""
        same = one_line(name).casefold()
        slug = "-".join(re.findall(r"[^\W_]+", fold(name)))[:100]
        return slug if slug and self._named.setdefault(slug, same) == same else f"{slug}-{digest(same)[:6]}".lstrip("-")

    def start(self, row: Row, id: str, name: str) -> ProductDraft:
        name = one_line(prose(name))
        if not name:
            raise BadRow("It has no product name.")
        if len(id) > MAX_ID_LENGTH:
            raise BadRow(f"Its id is longer than {MAX_ID_LENGTH} characters.")
        if is_rounded(id):
            raise BadRow(f"A spreadsheet has rounded its id to {quoted(id)}. Import the original export.")
        if id in self.drafts:
            raise BadRow(f"The id {quoted(id)} is already used in row {self.drafts[id].row}.")
        self.drafts[id] = ProductDraft(row.number, id, name)
        return self.drafts[id]

    def price(
        self, row: Row, regular: str, sale: str = "", *, free_is_real: bool = False
    ) -> tuple[Decimal | None, str]:
        """What a customer pays. A shop system writes 0 for a price that was never filled in."""
        amount, currency = self.prices.read(row, regular)
        reduced, sale_currency = self.prices.read(row, sale)
        if reduced and (not amount or reduced < amount):
            return reduced, sale_currency or currency
        if amount == 0 and not free_is_real:
            self._report.warn(row.number, "Its price is 0, so it is not offered.")
            return None, currency
        return amount, currency

    def is_sale_on(self, row: Row, starts: str, ends: str, order: DateOrder) -> bool:
        now = self._report.now
        first, last = self._moment(row, starts, time.min, order), self._moment(row, ends, time.max, order)
        if change := next((moment for moment in (first, last) if moment and moment > now), None):
            self._report.warn(row.number, f"Its price changes on {change:%Y-%m-%d}, with a sale. Import again then.")
        return (first or now) <= now <= (last or now)

    def _moment(self, row: Row, cell: str, hour: time, order: DateOrder) -> datetime | None:
        if not cell:
            return None
        try:
            default = datetime.combine(self._report.now, hour)
            moment = parser.parse(cell[:60], default=default, dayfirst=order.is_day_first(row, cell), tzinfos={})
            return moment.replace(tzinfo=moment.tzinfo or self._report.zone).astimezone(self._report.zone)
        except (ValueError, ArithmeticError):
            raise BadRow(f"The sale date {quoted(cell)} is not a date, so its price is unclear.") from None

    def products(self) -> Iterator[Product]:
        skipped = {problem.row for problem in self._report.skipped}
        explained = {problem.row for problem in self._report.warnings}
        for draft in self.drafts.values():
            if draft.row in skipped and not draft.variants:
                continue
            product = self._finish(draft)
            texts = (product.name, product.category, product.description, product.ingredients, product.url)
            size = sum(map(len, (*texts, *product.tags, *product.allergens, *product.may_contain)))
            names = sum(len(variant.name) + len(variant.sku) for variant in product.variants)
            if size > MAX_TEXT or names > 3 * MAX_TEXT or len(product.variants) > MAX_VARIANTS:
                self._report.skip(draft.row, f"It has over {MAX_TEXT:,} characters or {MAX_VARIANTS:,} variants.")
                continue
            if product.listed and not product.variants and draft.row not in explained:
                self._report.warn(draft.row, "It has no price, so it is not offered.")
            yield product

    def _finish(self, draft: ProductDraft) -> Product:
        every = draft.for_all + draft.for_one
        allergens = unique(name for found in every for name in found.allergens)
        allergens = tuple(name for name in allergens if name != "none") or allergens
        ingredients = unique(text for found in every for text in found.ingredients)
        may_contain = unique(name for found in every for name in found.may_contain)
        is_known = any(found.is_known for found in draft.for_all) or all(found.is_known for found in draft.for_one)
        if (allergens or ingredients) and not is_known:
            self._report.warn(draft.row, "Only some of its variants declare allergens, so they count as unknown.")
            may_contain = unique(name for name in may_contain + allergens + ingredients if name != "none")
            allergens = ingredients = ()
        return Product(
            id=draft.id,
            name=draft.name,
            variants=tuple(draft.variants),
            listed=draft.listed,
            category=draft.category,
            tags=unique([*draft.tags, *(tag for found in every for tag in found.tags)]),
            description="\n".join(unique(draft.descriptions)),
            ingredients="\n".join(ingredients),
            allergens=allergens,
            may_contain=may_contain,
            url=self._link(draft),
            currency=draft.currency,
        )

    def _link(self, draft: ProductDraft) -> str:
        link = draft.url.replace(" ", "%20")
        if is_link(link):
            return link
        if not is_placeholder(link):
            self._report.warn(draft.row, f"The link {quoted(draft.url)} does not start with http:// or https://.")
        return self._report.options.product_url.replace("{id}", quote(draft.id, safe=""))
