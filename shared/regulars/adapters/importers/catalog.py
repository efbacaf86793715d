"""Tells a catalog's format from its content, and reads it."""

from regulars.adapters.importers import merchant, plain, shopify, square, woocommerce
from regulars.adapters.importers.cells import is_link
from regulars.adapters.importers.reading import DEFAULTS, Options, Reading, ReadingLog, check_size
from regulars.adapters.importers.tables import Header, is_workbook, open_table
from regulars.adapters.importers.text import Text
from regulars.domain.errors import BadInput
from regulars.domain.products import Product

_FORMATS = (
    ("Shopify products", shopify.fits, shopify.read),
    ("WooCommerce products", woocommerce.fits, woocommerce.read),
    ("Square items", square.fits, square.read),
    ("Google Merchant feed", merchant.fits, merchant.read),
    ("Plain catalog", plain.fits, plain.read),
)
_NEEDS = (
    "A catalog is a Shopify, WooCommerce or Square product export, a Google Merchant feed, or a sheet with the "
    "columns name and price. For a list of people, use `regulars import customers`."
)


def read_catalog(data: bytes, *, options: Options = DEFAULTS) -> Reading[Product]:
    check_size(len(data))
    if options.product_url and not (is_link(options.product_url) and "{id}" in options.product_url):
        raise BadInput("product_url must be an http(s) link that holds {id}, such as https://shop.example/p/{id}.")
    report = ReadingLog(options)
    source = data if is_workbook(data) else Text(data, report)
    if isinstance(source, Text) and merchant.is_xml(source):
        name, builder = "Google Merchant feed", merchant.read(merchant.feed_table(source, report))
    else:
        table = open_table(source, report, _is_catalog, _NEEDS)
        if row := table.cut_off_at:
            raise BadInput(f"The file is cut off in row {row}. Export it again, or end that row with a line break.")
        name, builder = next((name, read(table)) for name, fits, read in _FORMATS if fits(table.header))
    reading = report.reading(name, builder.products())
    if not any(product.variants for product in reading.rows):
        raise BadInput(f"The file has no product with a name and a price.{report.first_fault}")
    return reading


def _is_catalog(header: Header) -> bool:
    return any(fits(header) for _, fits, _ in _FORMATS)
