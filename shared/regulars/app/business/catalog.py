"""Changes to a product that take effect at once."""

from decimal import Decimal

from regulars.app.app import App
from regulars.domain.errors import BadInput
from regulars.domain.products import Product, Variant


def change_product(app: App, product_id: str, *, variant: str = "", **changes: Decimal | int | None) -> Product:
    """`changes` are `price`, `stock` or both. With no variant named, the price is the one that it starts from."""

    def changed(product: Product) -> Product:
        variants, price = product.variants, changes.get("price")
        if not variants:
            if price is None:
                raise BadInput("price: this product has none yet, so give one.")
            return product.replace(variants=(Variant.model_validate(changes),))
        if variant:
            if not any(variant in (each.name, each.sku) for each in variants):
                raise BadInput(f"variant: choose from {', '.join(each.name or each.sku for each in variants[:20])}.")
            return product.replace(
                variants=tuple(v.replace(**changes) if variant in (v.name, v.sku) else v for v in variants)
            )
        if "stock" in changes:
            product = product.replace(variants=tuple(each.replace(stock=changes["stock"]) for each in variants))
        if price is not None:
            repriced = (
                v.replace(price=price if v.price == product.price else max(v.price, price)) for v in product.variants
            )
            product = product.replace(variants=tuple(repriced))
        return product

    return app.store.shop.change_product(product_id, changed)
