"""Publishing a folder, going back, and living with the console."""

from decimal import Decimal
from pathlib import Path

import pytest

from regulars.app.business.catalog import change_product
from regulars.app.business.publishing import edit_business, plan_push, push, roll_back
from regulars.cli.opening import open_app
from regulars.domain.business import Business, Review
from regulars.domain.errors import BadInput, Conflict

HOURS = '[details.hours]\ntitle = "Hours"\ntext = "{}"\n'
CATALOG = "id,name,category,price,tags,stock\nrye,Rye loaf,Bread,{},,5\n"


def folder(owner, rest=""):
    owner.writes("mine/business.toml", f'name = "Mine"\n{rest}')


class Shop:
    def __init__(self, owner, world):
        folder(owner, HOURS.format("8 to 4"))
        owner.writes("mine/catalog.csv", CATALOG.format("4.00"))
        self.app = world("mine").app
        self.store = self.app.store.shop

    def push(self, *, asked=True, overwrite=False):
        plan = plan_push(self.app, Path("mine"), asked=asked, overwrite=overwrite)
        push(self.app, plan)
        return plan

    def edit(self, **changes):
        edit_business(self.app, lambda business: business.replace(**changes))


@pytest.fixture
def shop(owner, world):
    return Shop(owner, world)


def test_a_push_shows_its_changes_and_a_local_rollback_outlasts_the_next_command(owner):
    owner.sets(regulars_business="mine")
    folder(owner, HOURS.format("8 to 4"))
    assert "Published as version 1." in owner.runs("push").text
    folder(owner, HOURS.format("9 to 5"))
    shown = owner.runs("push", "--dry-run").text
    assert all(part in shown for part in ("~ details.hours", "8 to 4", "9 to 5", "nothing was published"))
    assert "Published as version 2." in owner.runs("push").text
    assert "Version 1 is live again, as version 3." in owner.runs("push", "--rollback").text
    with open_app() as (app, _):
        assert app.store.shop.business().details["hours"].text == "8 to 4"


def test_a_clash_is_not_settled_unasked(owner):
    folder(owner)
    with open_app(regulars_business="mine") as (app, _):
        edit_business(app, lambda business: business.replace(voice="From the console."))
        folder(owner, 'voice = "From the folder."')
        done = owner.runs("push", "mine")
        assert (done.code, "--keep or --overwrite" in done.text, app.store.shop.state().business) == (2, True, 2)
        owner.runs("push", "mine", types="y\n")
        assert app.store.shop.business().voice == "From the folder."
        assert "Name your folder" in owner.runs("push").text  # Not the default example, by accident.


def test_a_rollback_stands_until_the_folder_changes_or_is_pushed(owner, shop):
    for asked, hours in ((True, "9 to 5"), (False, "9 to 6")):
        folder(owner, HOURS.format("9 to 5"))
        shop.push()
        roll_back(shop.app, 1)
        shop.edit(voice=hours)
        assert not shop.push(asked=False).is_new
        folder(owner, HOURS.format(hours))
        shop.push(asked=asked)
        assert (shop.store.business().details["hours"].text, shop.store.business().voice) == (hours, hours)


def test_the_consoles_changes_outlast_any_number_of_pushes_until_overwritten(owner, shop):
    shop.edit(voice="Gruff.", details={})
    for about in ("Bread.", "Cakes."):
        folder(owner, f'about = "{about}"\n{HOURS.format("8 to 4")}')
        assert shop.push().clashes == []
        assert shop.store.business() == Business(name="Mine", about=about, voice="Gruff.")
    assert not shop.push().is_new
    shop.push(overwrite=True)
    assert (shop.store.business().voice, list(shop.store.business().details)) == (Business(name="-").voice, ["hours"])


def test_a_price_edited_in_the_console_is_replaced_only_when_asked(owner, shop):
    change_product(shop.app, "rye", price=Decimal(5))
    assert shop.push().clashes == []
    owner.writes("mine/catalog.csv", CATALOG.format("6.00"))
    assert (shop.push().clashes, shop.store.catalog().get("rye").price) == (["catalog"], 5)
    shop.push(overwrite=True)
    assert shop.store.catalog().get("rye").price == 6
    Path("mine/catalog.csv").unlink()
    assert (shop.push().drops_catalog, len(shop.store.catalog())) == (True, 0)


def test_what_cannot_be_published_changes_nothing(owner, shop):
    folder(owner, 'routes.jobs.description = "wants work"')
    shop.push()
    folder(owner, 'about = "Bread."\nroutes.jobs.description = "wants work"')
    stale = plan_push(shop.app, Path("mine"), asked=True)
    shop.edit(review=Review(routes={"jobs": "approve"}))
    before = shop.store.state()
    with pytest.raises(Conflict, match="Run it again"):
        push(shop.app, stale)
    folder(owner)
    with pytest.raises(Conflict, match=r'there is no "jobs".*--overwrite'):
        shop.push()
    owner.writes("mine/catalog.csv", "nothing,useful\n1,2\n")
    with pytest.raises(BadInput, match=r"catalog\.csv: "):
        shop.push(overwrite=True)
    assert shop.store.state() == before


def test_the_order_of_fields_and_twin_examples_are_published(owner, shop):
    twins = "".join(f'[[examples]]\ncustomer = "hi"\nowner = "{text}"\n' for text in ("Hello!", "Hey!"))
    for first, second in ("ab", "ba"):
        folder(owner, f'records.job = {{ label = "jobs", fields = {{ {first} = {{}}, {second} = {{}} }} }}\n{twins}')
        shop.push()
        assert shop.store.business().records["job"].title_field == first
    assert [example.owner for example in shop.store.business().examples] == ["Hello!", "Hey!"]
