"""Model-written cases."""

import pytest

from regulars.domain.personal import personal_in, without_personal
from regulars.domain.titles import neutral_title
from regulars.domain.topics import names_echoed
from regulars.domain.words import terms

PUBLIC = "Find us at 14 Juniper Lane. Call (503) 555-0100, or write to hello@shop.example."


@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("Hi Lea, it is $8.", [("name", "Lea")]),
        ("hi lea! it is $8", [("name", "lea")]),
        ("Thanks, Tom. Sure.", [("name", "Tom")]),
        ("Dear Mrs Okafor, yes.", [("name", "Okafor")]),
        ("Hola María, sí.", [("name", "María")]),
        ("For you, zoe, it's free. We will wrap it.", [("name", "zoe")]),
        ("王小明您好", [("name", "王小明")]),
        ("We'll ring 503-555-0142.", [("phone number", "503-555-0142")]),
        ("We'll ring +44 7700 900123", [("phone number", "+44 7700 900123")]),
        ("Sent to lea.k@mail.example.", [("email address", "lea.k@mail.example")]),
        ("It goes to 12 Elm Street, Apt 4.", [("street address", "12 Elm Street, Apt 4")]),
        ("it goes to 450 n oak ave", [("street address", "450 n oak ave")]),
        ("Nach Hauptstraße 5", [("street address", "Hauptstraße 5")]),
        ("Au 8 rue de Rivoli", [("street address", "8 rue de Rivoli")]),
        ("A Calle Mayor 12", [("street address", "Calle Mayor 12")]),
        ("Order 10423 is ready", [("order number", "10423")]),
        ("#1042 and AB-20931 are ready", [("order number", "#1042"), ("order number", "AB-20931")]),
        ("Call +1 503 555 0100, mail hello@shop.example or come to 14 Juniper Lane.", []),
        ("Hi there! It is $1,250.00, from 9.00-17.30, until 2027-03-15.", []),
        ("Hello, we are a 10 minute drive away, and 2 blocks down the road.", []),
    ],
)
def test_what_points_to_a_person_is_found(text, found):
    finds = personal_in(text, ["Zoë Will", "王小明"], public=PUBLIC)
    assert [(find.kind, find.text) for find in finds] == found


def test_a_text_keeps_its_tone_without_them():
    text = "Hi, this is Lea, 503-555-0142. It's for my daughter Mia, at 12 Elm St."
    assert without_personal(text) == "Hi, this is …, …. It's for my daughter …, at …."


@pytest.mark.parametrize(
    ("question", "answer", "title"),
    [
        ("Hi, this is Lea, 503-555-0142. How much is engraving?", "Hi Lea, it's $8.", "Engraving, price"),
        ("Do you engrave?", "We do, for $8.", "Engrave"),
        ("Can you deliver to 12 Elm St? I'm having chemo.", "Yes, we deliver to 12 Elm St.", "Deliver"),
        ("Do you sell beeswax wraps? Zoe asked", "Zoe is right, we have beeswax wraps.", "Beeswax, wraps"),
        ("gift wrapping price?", "The price of gift wrapping is $3.", "Gift, wrapping"),
        ("Is my divorce party ok with you?", "Yes!", "Party"),
        ("Can you engrave Oliver Brandt on it?", "Oliver Brandt fits fine, $8", "Engrave"),
        ("lea here, my husband has cancer, do you do hospital delivery", "yes lea, hospital delivery", "Delivery"),
        ("Is it safe with my epilepsy?", "It is safe with epilepsy.", "Good to know"),
        ("Oi, aqui é a Bia. Quanto custa a entrega?", "Bia, a entrega custa 8.", "Entrega, preço"),
        ("Sono Ugo, fate la consegna in carcere?", "Sì Ugo, consegna anche in carcere.", "Consegna"),
        ("Will Kevin be there?", "No.", "Good to know"),
    ],
)
def test_a_title_names_the_topic_and_nothing_of_the_customer(question, answer, title):
    assert neutral_title(question, answer, ["Zoe"], terms("Beeswax wraps")) == title


@pytest.mark.parametrize(
    ("question", "answer", "names"),
    [
        ("Can you engrave Oliver Brandt on it?", "oliver brandt fits fine", ["Oliver", "Brandt"]),
        ("can you engrave oliver on it", "Yes, Oliver fits.", ["oliver"]),
        ("hey its me, lea here. do you deliver", "we do lea", ["lea"]),
        ("im noor and i need a cake", "noor we have cakes", ["noor"]),
        ("Do you deliver Beeswax on Monday?", "We deliver Beeswax on Monday.", []),
        ("anyone here? is pewter ok", "Pewter is fine for anyone.", []),
    ],
)
def test_a_name_that_an_answer_takes_from_the_question_is_found(question, answer, names):
    assert names_echoed(question, answer, terms("Beeswax wraps")) == names
