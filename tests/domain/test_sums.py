from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regulars.domain.guardrail import Evidence, Source, Sum, breaches, check_sums

PRICES = "Cut £48, colour £110, toner £25, cake £28, post £6.95. 25% deposit, 15% off. Takes 90 minutes, then 30 min."
SALON = Evidence(currency="GBP", sources=[Source("Prices", PRICES)], customer_text="Two at 10am for 3 of us, £5 off?")


def one(working, result):
    [checked] = check_sums(replace(SALON, sums=[Sum(working, result)]))
    return checked


@pytest.mark.parametrize(
    ("working", "result", "printed"),
    [
        ("110 + 25", "135", "£135.00"),
        ("cut £48 + blow-dry £25 = £73", "£73", "£73.00"),
        ("2 cakes at £28 each", "£56", "£56.00"),
        ("2x28+6,95", "62,95 £", "£62.95"),
        ("25% of 110", "27.5", "£27.50"),
        ("(110 + 25) x 25%", "33.75", "£33.75"),
        ("15% off £48", "£40.80", "£40.80"),
        ("48 * 0.85", "40.8", "£40.80"),
        ("48 - (48 x 15%)", "40.80", "£40.80"),
        ("48 x 15 / 100", "7.20", "£7.20"),
        ("48 × (1 - 0.15)", "40.80", "£40.80"),
        ("48 × 85%", "40.80", "£40.80"),
        ("110/3", "36.67", "£36.67"),
        ("90 min + 30 min", "2 hours", "120 minutes"),
        ("90 + 30", "two hours", "120 minutes"),
        ("10:00 + 90 min", "11.30am", "11:30"),
    ],
)
def test_a_right_sum_is_read_in_any_form(working, result, printed):
    checked = one(working, result)
    assert (checked.result, checked.fault) == (printed, "")


@pytest.mark.parametrize(
    ("working", "result", "fault"),
    [
        ("110 + 25", "£130", "It comes to £135.00, not £130."),
        ("110 + 20", "130", '"20" is not in the data'),
        ("48 - 50%", "24", '"50%" is not in the data, whose percentages are 25% and 15%.'),
        ("48 x 0.5", "24", '"0.5" is not in the data'),
        ("48 - 5", "43", "takes off what the data does not give"),
        ("48 + 90", "138", "different kinds"),
        ("48 x 25", "1200", "different kinds"),
        ("€48 + €25", "€73", '"€48" is not in the data'),
        ("48", "48", "two figures"),
        ("(48 + 25", "73", "cannot be read"),
        ("48 + " * 50 + "48", "2448", "too long"),
    ],
)
def test_a_wrong_or_unsupported_sum_says_why_and_allows_nothing(working, result, fault):
    checked = one(working, result)
    assert fault in checked.fault
    assert not checked.terms


def test_only_a_right_sum_feeds_the_next():
    def faults(first_result):
        sums = [Sum("110 + 25", first_result), Sum(f"25% of {first_result}", str(int(first_result) / 4))]
        return [bool(checked.fault) for checked in check_sums(replace(SALON, sums=sums))]

    assert (faults("135"), faults("140")) == ([False, False], [True, True])


def test_only_the_first_few_sums_are_read():
    assert len(check_sums(replace(SALON, sums=[Sum("110 + 25", "135")] * 100))) == 8


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from([*"+-x/()%=£:", "48", "110", "3", "0", "min", "9" * 40]), max_size=30))
def test_any_working_gets_a_result_or_a_fault(pieces):
    checked = one(" ".join(pieces), "1")
    assert checked.result or checked.fault


GARAGE = "Pads are $340 per axle. Storage is free for 3 days, then $20 a day. Buns are $6.80 for four. 65+ get 10% off."


@pytest.mark.parametrize(
    ("said", "reply", "sums", "goes_out"),
    [
        ("front and back?", "$340 per axle, so $680 for both.", [("2 x 340", "680")], True),
        ("front and back?", "That is $680.", [("2 x 340", "680")], False),
        ("8 ?", "Ils sont vendus par quatre à 6,80 $, donc 13,60 $ pour deux paquets.", [("2 x 6.80", "13.60")], True),
        ("after 5 days?", "The other 2 days come to $40.", [("5 - 3", "2"), ("2 x 20", "40")], True),
        ("after 5 days?", "The other 2 days are free.", [], False),
        ("an axle and two days?", "$380 for the three of them.", [("340 + 2 x 20", "380")], True),
        ("an axle and two days?", "$380, with our seven mechanics.", [("340 + 2 x 20", "380")], False),
        ("Ho 70 anni", "Dai 65 anni in su c'è il 10% di sconto.", [], True),
        ("Ho 70 anni", "Dai 60 anni in su c'è il 10% di sconto.", [], False),
    ],
)
def test_a_count_that_the_writer_inferred_holds_where_the_reply_shows_it(said, reply, sums, goes_out):
    evidence = Evidence(sources=[Source("Prices", GARAGE)], customer_text=said, sums=[Sum(*each) for each in sums])
    assert (breaches(reply, evidence) == []) == goes_out
