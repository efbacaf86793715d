"""An export that is taken while customers book."""

import io

import pytest

from regulars.adapters.store.table import Table
from regulars.app.ops import backup


def book(shop, user, time):
    body = {"user_id": user, "service": "brows", "start": f"2027-03-20T{time}Z"}
    return shop.call("POST", "/appointments", body).json.get("id")


def listed(shop):
    items = shop.call("GET", "/appointments?date=2027-03-20").json["items"]
    return [(each["user_id"], each["start"][11:16]) for each in items]


def torn_export(shop, monkeypatch, meanwhile, is_early):
    """The rows for which `is_early` holds are read before `meanwhile`, and the rest after it."""
    table, scan, file = shop.app.store.table, Table.scan, io.BytesIO()
    early = [item for item in table.scan() if is_early(item.key)]
    meanwhile()
    rows = early + [item for item in table.scan() if not is_early(item.key)]
    with monkeypatch.context() as patch:
        patch.setattr(Table, "scan", lambda self: iter(rows) if self.name == table.name else scan(self))
        backup.export(shop.app, file)
    return file


@pytest.mark.parametrize(
    ("days_are_early", "booked", "free"),
    [(True, [("u2", "10:00"), ("u1", "11:00")], "09:00"), (False, [("u1", "09:00")], "11:00")],
)
def test_the_days_agree_with_the_appointments_after_a_restore(world, monkeypatch, days_are_early, booked, free):
    shop = world("salon")
    first = book(shop, "u1", "09:00")

    def meanwhile():
        shop.call("PATCH", f"/appointments/{first}", {"start": "2027-03-20T11:00Z"})
        book(shop, "u2", "10:00")

    file = torn_export(shop, monkeypatch, meanwhile, lambda key: (key.pk == "DIARY") == days_are_early)
    book(shop, "u3", "14:00")
    backup.restore(shop.app, file, replace=True)

    assert listed(shop) == booked
    assert [book(shop, "u4", time) for _, time in booked] == [None] * len(booked)
    assert book(shop, "u4", free)
    assert book(shop, "u4", "14:00")


def test_a_time_that_changed_hands_during_the_export_is_its_later_holders(world, monkeypatch):
    shop = world("salon")
    first = book(shop, "u1", "09:00")

    def meanwhile():
        shop.call("DELETE", f"/appointments/{first}")
        book(shop, "u2", "09:10")

    file = torn_export(shop, monkeypatch, meanwhile, lambda key: first.startswith(key.pk) or key.pk == "DIARY")
    done = backup.restore(shop.app, file, replace=True)

    assert (listed(shop), [each.id for each in done.displaced]) == ([("u2", "09:10")], [first])
    assert shop.call("GET", f"/appointments/{first}").json["status"] == "cancelled"
