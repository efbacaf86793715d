import pytest

from regulars.domain.allergens import (
    Restrictions,
    bans_for,
    diet_named,
    is_familiar,
    read_restrictions,
    read_statements,
)
from regulars.domain.diets import DIETS

NUTS = ("tree nuts", "peanuts")


def listed(statements):
    return ", ".join(f"{one.subject}: {one.ban}" if one.subject else one.ban for one in statements)


@pytest.mark.parametrize(
    ("text", "diets"),
    [
        ("I'm vegan", "vegan"),
        ("hi im vegan what do u have", "vegan"),
        ("I'm vegeterian, what can I get?", "vegetarian"),
        ("we keep kosher", "kosher"),
        ("We're all vegetarian", "vegetarian"),
        ("I only eat halal", "halal"),
        ("I only eat halal meat", "halal"),
        ("I don't eat meat unless it's halal", "halal"),
        ("I can only have kosher food", "kosher"),
        ("I don't eat pork", "no pork"),
        ("I don't eat meat", "vegetarian"),
        ("I don't eat meat but I do eat fish", "pescatarian"),
        ("We don't eat beef or pork", "no beef, no pork"),
        ("I don't eat pork or drink alcohol", "no pork, no alcohol"),
        ("I haven't eaten meat in ten years", "vegetarian"),
        ("I don't drink", "no alcohol"),
        ("I don't drink so no wine please", "no alcohol"),
        ("I'm teetotal", "no alcohol"),
        ("I've been sober for 3 years", "no alcohol"),
        ("I'm plant-based", "vegan"),
        ("I follow a strict plant based diet", "vegan"),
        ("I've recently gone vegan", "vegan"),
        ("Been vegan since 2019", "vegan"),
        ("As a vegan, what would you suggest?", "vegan"),
        ("Vegetarian here!", "vegetarian"),
        ("I'm pescatarian", "pescatarian"),
        ("my daughter is veggie", "daughter: vegetarian"),
        ("My wife's vegan", "wife: vegan"),
        ("It's for my mum, she doesn't eat pork", "mother: no pork"),
        ("a gift for my vegan sister", "sister: vegan"),
        ("for a friend who is vegan", "friend: vegan"),
        ("My husband and I are vegan", "husband: vegan, vegan"),
        ("I'm vegan and so is my wife", "vegan, wife: vegan"),
        ("I'm gluten free", "gluten-free"),
        ("im gf", "gluten-free"),
        ("I'm gluten and dairy free", "gluten-free, dairy-free"),
        ("I'm vegan and gluten-free", "vegan, gluten-free"),
        ("I've cut out dairy", "dairy-free"),
        ("I gave up meat last year", "vegetarian"),
        ("our family keeps halal", "halal"),
        ("my 8 year old is vegetarian", "child: vegetarian"),
        ("soy vegana", "vegan"),
        ("No como carne de cerdo", "no pork"),
        ("Mi hija es vegetariana", "daughter: vegetarian"),
        ("No bebo alcohol", "no alcohol"),
        ("Je suis végétarienne", "vegetarian"),
        ("Je ne mange pas de porc", "no pork"),
        ("Nous mangeons halal", "halal"),
        ("On mange casher", "kosher"),
        ("Je ne bois pas d'alcool", "no alcohol"),
        ("Ich bin Veganerin", "vegan"),
        ("Ich esse kein Schweinefleisch", "no pork"),
        ("Ich ernähre mich glutenfrei", "gluten-free"),
        ("Meine Tochter ist Vegetarierin", "daughter: vegetarian"),
        ("我吃素", "vegetarian"),
        ("我是纯素食者", "vegan"),
        ("我不吃猪肉", "no pork"),
        ("我只吃清真食品", "halal"),
        ("我不喝酒", "no alcohol"),
        ("não como carne de porco", "no pork"),
        ("Sou vegetariana", "vegetarian"),
        ("Meu filho é vegano", "son: vegan"),
        ("Sono vegana", "vegan"),
        ("Non mangio il maiale", "no pork"),
        ("Sono astemio", "no alcohol"),
        ("Mia moglie è vegetariana", "wife: vegetarian"),
    ],
)
def test_a_standing_diet_is_read_with_its_owner_and_is_no_allergy(text, diets):
    read = read_statements(text)
    assert (listed(read.diets), read.diets_ended, read.allergies) == (diets, (), ())
    assert all(one.quote in text for one in read.diets)


@pytest.mark.parametrize(
    ("text", "ended", "diets"),
    [
        ("I'm not vegan any more", "vegan", ""),
        ("I'm not vegan anymore, got any cheese?", "vegan", ""),
        ("I eat meat again", "vegetarian, vegan", ""),
        ("I've started eating dairy again", "dairy-free", ""),
        ("I'm no longer gluten free", "gluten-free", ""),
        ("I stopped being vegetarian", "vegetarian", ""),
        ("we don't keep kosher anymore", "kosher", ""),
        ("My son isn't vegan now", "son: vegan", ""),
        ("I'm not vegan but my sister is", "vegan", "sister: vegan"),
        ("I'm not vegan, just vegetarian", "vegan", "vegetarian"),
        ("I used to be vegetarian but now I'm vegan", "vegetarian", "vegan"),
        ("not vegan anymore lol", "vegan", ""),
        ("I'm done with being vegan", "vegan", ""),
        ("please remove vegan from my profile", "vegan", ""),
        ("Ya no soy vegana", "vegan", ""),
        ("Je ne suis plus végétarien", "vegetarian", ""),
        ("Ich bin nicht mehr vegan", "vegan", ""),
        ("我不再吃素了", "vegetarian", ""),
        ("Não sou mais vegano", "vegan", ""),
        ("Non sono più vegetariana", "vegetarian", ""),
    ],
)
def test_a_diet_is_ended_by_saying_so(text, ended, diets):
    read = read_statements(text)
    assert (listed(read.diets_ended), listed(read.diets), read.diet_wishes, read.avoid) == (ended, diets, (), ())


@pytest.mark.parametrize(
    "text",
    [
        "I'm not a strict vegan",
        "I'm not always vegetarian",
        "I'm not vegan?",
        "What if I'm not vegan",
        "Can I eat meat again?",
        "I would love to eat meat again",
        "I wish I could eat meat again",
        "I never said I'm not vegan",
        "I'm Muslim",
        "We're Jewish",
        "I'm Indian",
        "I don't eat much meat",
        "I don't eat meat on Fridays",
        "I don't drink coffee",
        "I don't drink much",
        "I'm after a vegan cake",
        "The brownies were vegan",
        "I have vegan options at home",
        "I'm not sure it's vegan",
        "I'm thinking of going vegan",
        "¿Son veganos?",
        "Sono vegani?",
    ],
)
def test_no_diet_begins_or_ends_on_a_hint(text):
    read = read_statements(text)
    assert (read.diets, read.diets_ended) == ((), ())


@pytest.mark.parametrize(
    ("text", "wishes", "asked"),
    [
        ("any vegan cakes?", "vegan", ""),
        ("something halal for a colleague", "halal", ""),
        ("Which of your cakes are vegan?", "vegan", ""),
        ("a hamper without alcohol", "no alcohol", ""),
        ("no pork please", "no pork", ""),
        ("is the fudge vegan?", "", "vegan"),
        ("is it suitable for vegetarians?", "", "vegetarian"),
        ("are they halal", "", "halal"),
        ("Can you tell me if the fudge is kosher?", "", "kosher"),
        ("it doesn't need to be vegan", "", ""),
        ("Do you use kosher salt?", "", ""),
        ("¿Tienen algo vegano?", "vegan", ""),
        ("¿La tarta es vegana?", "", "vegan"),
        ("Avez-vous des gâteaux végans ?", "vegan", ""),
        ("Est-ce que c'est halal ?", "", "halal"),
        ("Haben Sie vegane Kuchen?", "vegan", ""),
        ("Ist der Kuchen vegan?", "", "vegan"),
        ("有没有纯素蛋糕？", "vegan", ""),
        ("这个是清真的吗？", "", "halal"),
        ("Vocês têm bolo vegano?", "vegan", ""),
        ("O bolo é vegano?", "", "vegan"),
        ("Avete dolci vegani?", "vegan", ""),
        ("La torta è vegana?", "", "vegan"),
    ],
)
def test_a_wish_or_a_question_is_no_standing_diet(text, wishes, asked):
    read = read_statements(text)
    assert (", ".join(read.diet_wishes), ", ".join(read.diets_asked), read.diets) == (wishes, asked, ())


def test_one_message_may_say_several_things():
    read = read_statements("Hiya! I'm veggie and allergic to sesame, my son doesn't eat pork. Is the fudge halal?")
    assert (listed(read.diets), listed(read.allergies)) == ("vegetarian, son: no pork", "sesame")
    assert read.diets_asked == ("halal",)


@pytest.mark.parametrize(
    ("entry", "allergies", "diets"),
    [
        *((entry, ("gluten",), ()) for entry in ("GF", "g/f", "gluten free", "glutten", "glutenfrei", "sem glúten")),
        *((entry, ("milk",), ()) for entry in ("DF", "diary", "dairy-free")),
        ("NF", NUTS, ()),
        ("GF/DF", ("gluten", "milk"), ()),
        ("choclate", ("chocolate",), ()),
        ("strawbery", ("strawberry",), ()),
        ("bannana, tomatoe", ("banana", "tomato"), ()),
        ("penuts", ("peanuts",), ()),
        ("nuts, severe", NUTS, ()),
        ("kiwi (epipen)", ("kiwi",), ()),
        ("morango e kiwi", ("strawberry", "kiwi"), ()),
        *((food, (food,), ()) for food in ("beet", "pear", "lime", "batter", "currant", "sage", "mould", "chicory")),
        *((entry, (), ("vegan",)) for entry in ("vegan", "Strict vegan", "plant based diet", "vegana", "纯素")),
        *((entry, (), ("vegetarian",)) for entry in ("veggie", "végétarien", "Vegetarisch", "no meat", "素食")),
        *((entry, (), ("no pork",)) for entry in ("no pork", "doesn't eat pork", "senza maiale", "sin cerdo")),
        ("halal only", (), ("halal",)),
        ("vegan, nuts", NUTS, ("vegan",)),
        ("vegan + nut allergy", NUTS, ("vegan",)),
        ("Vegetarian/GF", ("gluten",), ("vegetarian",)),
        ("no nuts or pork", NUTS, ("no pork",)),
        ("no pork or alcohol", (), ("no pork", "no alcohol")),
        ("pork", ("pork",), ()),
        *((entry, (), ()) for entry in ("", "none", "n/a", "No known allergies", "nessuna", "nenhuma", "无", "no")),
    ],
)
def test_a_short_entry_gives_allergies_and_diets(entry, allergies, diets):
    assert read_restrictions(entry) == Restrictions(allergies, diets)


@pytest.mark.parametrize("entry", ["yes", "Severe", "see notes", "carries an EpiPen", "yes, severe", "sí", "ja", "sim"])
def test_an_entry_that_names_nothing_is_vague(entry):
    assert read_restrictions(entry) == Restrictions(is_vague=True)


def test_a_bare_word_that_was_stored_as_a_ban_is_understood():
    assert [bans_for(word) for word in ("gf", "g f", "choclate")] == [("gluten",), ("gluten",), ("chocolate",)]
    assert [is_familiar(ban) for ban in ("gluten", "strawberries", "patchouli")] == [True, True, False]


@pytest.mark.parametrize(
    ("value", "diet"),
    [
        *((diet, diet) for diet in DIETS),
        ("gluten free", "gluten-free"),
        ("GF", "gluten-free"),
        ("plant based", "vegan"),
        ("teetotal", "no alcohol"),
        ("doesn't eat beef", "no beef"),
        ("sans gluten", "gluten-free"),
        *((value, None) for value in ("keto", "nut free", "not vegan", "Muslim", "")),
    ],
)
def test_a_value_names_a_diet_that_code_enforces_or_none(value, diet):
    assert diet_named(value) == diet


@pytest.mark.parametrize(
    ("text", "diets"),
    [
        ("been vegan 6 yrs", "vegan"),
        ("vegetarian since 2019", "vegetarian"),
        ("everything I order has to be halal", "halal"),
        ("nothing from a pig for us please, ever", "no pork"),
        ("3 years sober so no booze in anything I order", "no alcohol"),
        ("Cut out gluten for good last year", "gluten-free"),
        ("gave up dairy ages ago", "dairy-free"),
        ("halal only", "halal"),
        ("strictly kosher", "kosher"),
        ("vegan btw", "vegan"),
        ("on mange que halal", "halal"),
        ("Ich ernähre mich seit Jahren glutenfrei", "gluten-free"),
        ("In famiglia mangiamo solo kasher", "kosher"),
        ("我长期吃素", "vegetarian"),
        ("我们家只吃清真的", "halal"),
        ("I'm not just vegan, I'm also gluten free", "vegan, gluten-free"),
        ("I'm not a vegan who eats honey", ""),
        ("cut out the gluten please", ""),
        ("best vegan cake ever", ""),
    ],
)
def test_a_diet_needs_no_subject_and_may_stand_among_adverbs(text, diets):
    read = read_statements(text)
    assert (listed(read.diets), read.diets_ended, read.allergies) == (diets, (), ())


@pytest.mark.parametrize(
    ("text", "asked"),
    [
        ("Would the Wine gums work for a vegetarian?", "vegetarian"),
        ("Wine gums halal or not", "halal"),
        ("Are the Wine gums ok for Muslims?", "halal"),
        ("Plum jam - vegan?", "vegan"),
        ("vegan?", "vegan"),
        ("halal?", "halal"),
        ("Can you confirm the fudge is vegan?", "vegan"),
        ("What about the fudge, kosher?", "kosher"),
        ("Is this a vegan cake?", "vegan"),
        ("Can I give the fudge to a vegan?", "vegan"),
        ("How much is the vegan cake?", ""),
        ("Can I get something vegan?", ""),
        ("vegan cakes?", ""),
    ],
)
def test_a_question_that_names_a_diet_asks_about_it_unless_it_asks_for_ideas(text, asked):
    read = read_statements(text)
    assert (", ".join(read.diets_asked), read.diets) == (asked, ())


def test_a_bare_free_from_question_is_about_the_allergen():
    assert read_statements("Plum jam - gluten free?").asked == ("gluten",)
