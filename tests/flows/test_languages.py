import pytest

from regulars.domain.allergens import regulated
from regulars.domain.diets import DIETS
from regulars.domain.facts import UNNAMED
from regulars.domain.languages import by_language
from regulars.domain.texts import Texts, blanks
from regulars.domain.translations import LANGUAGES, translated

UNANSWERED = {"unanswered": True}


def test_codes_own_lines_follow_the_customers_language_also_on_a_turn_with_no_model(world):
    shop = world(scripted=True)

    noted = shop.says(
        "u1", "Je suis allergique aux œufs", understood={"route": "chat", "language": "fr"}, written="Merci."
    )
    shop.says("u1", "Je ne suis plus allergique aux œufs", understood={"route": "chat", "language": "fr"})
    lifted = shop.says("u1", "oui")

    assert noted["reply"].startswith("J'ai noté l'allergie (œufs)")
    assert lifted["reply"] == "J'ai retiré œufs des allergies notées."
    assert "passed this on" in shop.says("u2", "human please", understood={"route": "chat", "language": "xx"})["reply"]


def test_the_businesss_locale_sets_the_language_and_its_own_texts_stand(world):
    shop = world()
    shop.configure(locale="de_DE", texts={"nothing_fits": "Hamwa nich."})

    assert shop.says("u1", "human please")["reply"].startswith("Ich habe das an unser Team weitergegeben")
    assert shop.says("u2", "a gift under $1")["reply"] == "Hamwa nich."


@pytest.mark.parametrize("language", LANGUAGES)
def test_a_translation_uses_only_the_blanks_of_its_text(language):
    for field in Texts.model_fields.values():
        assert blanks(translated(field.default, language)) <= blanks(field.default)


@pytest.mark.parametrize("language", sorted(set(LANGUAGES) - {"en"}))
def test_a_language_has_every_line_phrase_and_word(language):
    english, own = by_language("texts")["en"], by_language("texts")[language]

    assert own["texts"].keys() == english["texts"].keys() == Texts.model_fields.keys()
    assert {name: blanks(text) for name, text in own["phrases"].items()} == {
        name: blanks(text) for name, text in english["phrases"].items()
    }
    assert {*regulated(), *DIETS, UNNAMED} <= own["words"].keys()


@pytest.mark.parametrize(
    ("language", "asked"), [("pt-BR", "Perguntei à nossa equipe"), ("it", "L'ho chiesto al nostro team")]
)
def test_a_reply_in_portuguese_or_italian_stays_in_it(world, language, asked):
    shop = world(scripted=True)
    shop.says(
        "u1", "?", understood={"route": "operations", "language": language}, written=UNANSWERED | {"message": "Hm."}
    )

    assert shop.says("u1", "ok")["reply"].startswith(asked)


def test_what_is_known_and_why_a_record_was_refused_are_said_in_their_language(world):
    shop = world("assistant", scripted=True, owner_ids="u1")
    shop.says("u1", "Mi hijo es alérgico al huevo", understood={"route": "chat", "language": "es"})
    record = {"action": "add", "kind": "todo", "fields": [{"name": "task", "value": "something else"}]}

    known = shop.says("u1", "¿qué sabes de mí?", understood={"route": "memory"})
    refused = shop.says("u1", "apunta eso", understood={"route": "records", "records": [record]})

    assert known["reply"] == "Esto es lo que sé de ti:\n• Alergia: huevo (hijo)"
    assert refused["reply"] == "No he podido hacerlo y no he guardado nada: no he sabido por tu mensaje qué escribir."


def test_where_code_has_no_lines_in_their_language_the_whole_reply_is_in_one(world):
    shop, polish = world(scripted=True), {"route": "operations", "language": "pl"}

    offer = shop.says(
        "u1", "czy macie parking?", understood=polish, written=UNANSWERED | {"message": "Nie wiem. Zapytać?"}
    )
    shop.says("u1", "tak", understood=polish | {"answer": "yes"})
    shop.says("u2", "I'm allergic to eggs, czy macie parking?", understood=polish)

    assert offer["reply"] == "Nie wiem. Zapytać?"
    assert shop.needs("u1") == ["question"]
    assert ["Write in English" in prompt for prompt in shop.model.prompts("personalize")] == [False, True]


def test_a_business_can_translate_its_own_lines(world):
    shop, note = world(scripted=True), "Please check the label."
    shop.configure(allergens={"cross_contact_note": note}, translations={"es": {note: "Revisa la etiqueta."}})

    turn = shop.says("u1", "¿El Wildflower honey lleva huevo?", understood={"route": "chat", "language": "es"})

    assert turn["reply"] == "Nuestra información de Wildflower honey no indica huevo. Revisa la etiqueta."
