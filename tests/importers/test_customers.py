import pytest

from harness.spreadsheets import as_csv
from regulars.domain.errors import BadInput
from regulars.domain.phones import e164
from tests.importers.samples import by_id, customers, rows_of, sample


def born(person):
    return person.birthday and (person.birthday.year, person.birthday.month, person.birthday.day)


def consent(person):
    return person.email_consent, person.phone_consent, person.unsubscribed


def with_birthdays(*cells, title="birthday", **options):
    rows = [[f"p{n}@example.org", cell, ""] for n, cell in enumerate(cells)]
    return [born(person) for person in customers(as_csv([["email", "birthday", title], *rows]), **options).rows]


def test_the_plain_list_is_read_in_full():
    zoe, bram, yuki = customers(sample("plain_customers.csv")).rows
    assert (zoe.id, zoe.name, zoe.email, zoe.phone) == ("c1", "Zoë Marchetti", "zoe@example.org", "+442079460321")
    assert (born(zoe), zoe.timezone) == ((1987, 4, 23), "Europe/London")
    assert (zoe.preferences, zoe.allergies, yuki.allergies) == (("tea", "ceramics"), ("peanuts", "sesame"), ())
    assert [*map(consent, (zoe, bram, yuki))] == [(True, True, False), (False, False, False), (None, None, False)]


def test_shopify_consent_is_by_channel_and_an_allergy_tag_is_no_preference():
    aurelie, otis = customers(sample("shopify_customers.csv")).rows
    assert (aurelie.id, aurelie.phone, born(aurelie)) == ("501", "+33639981234", (1975, 8, 9))
    assert (aurelie.preferences, aurelie.note) == (("wholesale",), "Coeliac\negg allergy")
    assert (consent(aurelie), consent(otis)) == ((True, False, False), (False, True, False))


def test_mailchimp_consent_takes_a_confirmed_sign_up_that_was_not_withdrawn():
    hana, ivo, jun = customers(sample("mailchimp_audience.csv")).rows
    assert (hana.id, born(hana), hana.preferences) == ("hana@example.org", (None, 4, 5), ("Jam", "Local"))
    assert [*map(consent, (hana, ivo, jun))] == [(True, None, False), (None, None, False), (False, None, True)]


def test_square_writes_the_month_first_and_0000_for_no_year():
    people = customers(sample("square_customers.csv"), region="US").rows
    assert [*map(born, people)] == [(None, 6, 8), (None, 10, 2), (1969, 1, 2)]
    assert [*map(consent, people)] == [(True, None, False), (False, None, True), (None, None, False)]
    assert (people[0].phone, people[0].note) == ("+14155550171", "No shellfish")


def test_a_contact_is_known_by_email_else_by_phone_else_skipped():
    reading = customers(sample("google_contacts.csv"))
    assert list(by_id(reading)) == ["lior@example.org", "+442079460987"]
    assert (born(reading.rows[0]), reading.rows[0].preferences) == ((None, 9, 3), ("Book club",))
    assert rows_of(reading.skipped) == [4]


@pytest.mark.parametrize(
    "cell",
    ["1984/3/21", "19840321", "21.03.1984", "3/21/84", "03/21/1984 00:00:00", "1984-03-21T23:00:00-08:00",
     "21st March 1984", "Wed, Mar 21, 1984", "21-Mar-84", "21. März 1984", "21 de marzo de 1984", "1984年3月21日"],
)  # fmt: skip
def test_a_birthday_is_read_however_it_is_written(cell):
    assert with_birthdays(cell) == [(1984, 3, 21)]


@pytest.mark.parametrize(
    "cell", ["--02-29", "--0229", "29/2", "Feb 29", "29-Feb", "1604-02-29", "2028-02-29", "2月29日"]
)
def test_a_birthday_needs_no_year(cell):
    assert with_birthdays(cell) == [(None, 2, 29)]


def test_day_and_month_are_settled_by_the_column_or_the_flag_and_never_guessed():
    assert with_birthdays("03/04", "25/12")[0] == (None, 4, 3)
    assert with_birthdays("03/04", "12/25")[0] == (None, 3, 4)
    assert with_birthdays("03/04", date_order="dmy") == [(None, 4, 3)]
    assert with_birthdays("04/04") == [(None, 4, 4)]
    for cells in (["03/04"], ["03/04", "25/12", "12/25"]):
        with pytest.raises(BadInput, match=r"Row 2.*--date-order"):
            with_birthdays(*cells)


def test_a_vendors_order_holds_only_for_its_own_spelling():
    assert with_birthdays("03/04/1990 00:00:00", title="Klaviyo ID") == [(1990, 3, 4)]
    assert with_birthdays("03/04", "25/12", title="MEMBER_RATING")[0] == (None, 4, 3)
    with pytest.raises(BadInput, match="--date-order"):
        with_birthdays("03/04/1990", title="Square Customer ID")


def test_someone_elses_birthday_is_not_theirs():
    assert born(customers("email,Dog's birthday\na@example.org,2019-05-06\n").rows[0]) is None


@pytest.mark.parametrize("birthday", ["31/02/1990", "1990", "March 1990", "45/45", "soon"])
def test_bad_cells_lose_neither_the_person_nor_their_allergies(birthday):
    reading = customers(f"id,email,phone,birthday,timezone,consent,Alergies\nc1,a@,12,{birthday},Mars,perhaps,nuts\n")
    assert reading.rows[0].model_dump(exclude_defaults=True) == {"id": "c1", "allergies": ("nuts",)}
    assert rows_of(reading.warnings) == [2] * 5


def test_an_allergy_that_names_nothing_is_kept_and_its_row_is_named():
    reading = customers("id,name,allergies\n1,A,nuts\n2,B,severe\n3,C,see notes\n")
    assert [person.allergies for person in reading.rows] == [("nuts",), ("severe",), ("see notes",)]
    assert rows_of(reading.warnings) == [3, 4]


def test_a_tick_under_an_allergys_name_is_that_allergy():
    ticked, clear = customers("id,name,Nut allergy?\n1,A,x\n2,B,no\n").rows
    assert (ticked.allergies, clear.allergies) == (("Nut allergy",), ())


@pytest.mark.parametrize("step", [1, -1])
def test_two_rows_of_one_person_keep_every_allergy_and_the_opt_out(step):
    rows = ["A@example.org,yes,nuts", "a@example.org,unsubscribed,egg"][::step]
    (person,) = customers("\n".join(["email,marketing_consent,allergies", *rows])).rows
    assert (set(person.allergies), consent(person)) == ({"nuts", "egg"}, (False, False, True))


def test_ids_that_a_spreadsheet_rounded_do_not_merge_people():
    reading = customers("id,email\n7.1E+12,a@example.org\n7.1E+12,b@example.org\n")
    assert list(by_id(reading)) == ["a@example.org", "b@example.org"]


@pytest.mark.parametrize(
    ("typed", "region"),
    [("020 7946 0321", "gb"), ("+44 (0)20 7946-0321", ""), ("0044 20 7946 0321", "US"), ("442079460321", ""),
     ("tel:+44.20.7946.0321", "FR"), ("＋４４ ２０ ７９４６ ０３２１", ""), ("2079460321", "GB"),
     ("\u202a+44 20 7946 0321\u202c ext. 5", "")],
)  # fmt: skip
def test_a_phone_number_has_one_spelling(typed, region):
    assert e164(typed, region) == "+442079460321"


@pytest.mark.parametrize(
    ("typed", "region"), [("", "US"), ("555-0142", "US"), ("020 7946 0321", ""), ("4.42079E+11", "GB"), ("+44 1", "ZZ")]
)
def test_what_is_no_possible_number_is_empty(typed, region):
    assert e164(typed, region) == ""
