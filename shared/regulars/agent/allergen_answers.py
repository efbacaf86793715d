"""Code says what a product lists, from the catalog. The model never gets to call anything safe."""

from collections.abc import Sequence

from regulars.agent.plan import Plan
from regulars.domain.allergens import check, regulated
from regulars.domain.business import Business
from regulars.domain.candidates import Exclusion, Safety
from regulars.domain.diets import Diet
from regulars.domain.diets.products import check_diet, is_labelled
from regulars.domain.facts import RESTRICTIONS, UNNAMED, Fact, active
from regulars.domain.products import Product

_MOST_INGREDIENTS = 300  # Characters.
_GOES_WITHOUT = {
    "no pork": "pork",
    "no beef": "beef",
    "no alcohol": "alcohol",
    "gluten-free": "gluten",
    "dairy-free": "milk",
}


def say_what_they_contain(
    plan: Plan, products: Sequence[Product], bans: Sequence[str], diets: Sequence[Diet], business: Business
) -> Plan:
    """With nothing asked about in particular, every regulated allergen is."""
    is_about_allergens = bool(bans) or not diets
    lines: list[str] = []
    for product in products:
        lines += _allergens_in(product, bans, business) if is_about_allergens else ()
        lines += (_fit(product, diet, business) for diet in diets)
    if any(_is_unknown(product, bans, diets) for product in products):
        plan = plan.replace(lacks_answer=True)
    note = business.translated(business.allergens.cross_contact_note) if is_about_allergens else ""
    return plan.proposing(route="allergens").adding(" ".join([*dict.fromkeys(lines), note]).strip())


def why_left_out(product: Product, exclusion: Exclusion, safety: Safety, business: Business) -> str:
    """Of a product that they asked for, and may not be offered."""
    texts, finding, rule = business.texts, exclusion.finding, business.listing([exclusion.rule])
    if finding is None:
        return business.say(texts.asked_for_gone)
    if exclusion.code == "diet":
        return business.say(texts.asked_for_off_diet, name=product.name, ingredient=finding.word, diet=rule)
    if exclusion.rule in (UNNAMED, *safety.diets):
        return business.say(texts.asked_for_unknown, name=product.name)
    is_reworded = texts.asked_for_unsafe != type(texts)().asked_for_unsafe
    text = texts.asked_for_contains if finding.verdict == "contains" and not is_reworded else texts.asked_for_unsafe
    return business.say(text, name=product.name, allergens=rule)


def warnings_for(product: Product, facts: Sequence[Fact], business: Business) -> tuple[str, ...]:
    """One for each person close to them who may not have it."""
    theirs, lines = [fact for fact in active(facts, *RESTRICTIONS) if fact.subject], []
    for who in dict.fromkeys(fact.subject for fact in theirs):
        safety = Safety.of([fact for fact in theirs if fact.subject == who], business.allergens.no_concern)
        if exclusion := safety.why_unsafe(product):
            why = _because(product, exclusion, safety, business)
            lines.append(business.say(business.texts.take_care, who=who, why=why))
    return tuple(lines)


def _is_unknown(product: Product, bans: Sequence[str], diets: Sequence[Diet]) -> bool:
    verdicts = {check(product, ban).verdict for ban in bans or ([] if diets else regulated())}
    is_answered = bool(bans) and not verdicts.isdisjoint(("contains", "may_contain"))
    has_unknown_diet = any(check_diet(product, diet).verdict == "unknown" for diet in diets)
    return has_unknown_diet or ("unknown" in verdicts and not is_answered)


def _because(product: Product, exclusion: Exclusion, safety: Safety, business: Business) -> str:
    if diet := next((diet for diet in safety.diets if diet == exclusion.rule), None):
        return _fit(product, diet, business)
    return " ".join(_allergens_in(product, safety.all_bans, business))


def _allergens_in(product: Product, asked: Sequence[str], business: Business) -> list[str]:
    texts, lines = business.texts, []
    verdicts = {ban: check(product, ban).verdict for ban in asked or regulated()}
    for verdict, text in (("contains", texts.contains), ("may_contain", texts.may_contain)):
        if these := [ban for ban in verdicts if verdicts[ban] == verdict]:
            lines.append(business.say(text, name=product.name, allergens=business.listing(these)))
    if "unknown" in verdicts.values() and not (lines and asked):
        return [*lines, business.say(texts.allergens_unknown, name=product.name)]
    allergens = business.listing(asked or ["any of the common allergens"], "or")
    return lines or [business.say(texts.not_listed, name=product.name, allergens=allergens)]


def _fit(product: Product, diet: Diet, business: Business) -> str:
    """It is called vegan, halal or kosher only where the business calls it so."""
    texts, finding, name, called = business.texts, check_diet(product, diet), product.name, business.listing([diet])
    if finding.verdict in ("contains", "may_contain"):
        text = texts.off_diet if finding.verdict == "contains" else texts.maybe_off_diet
        return business.say(text, name=name, ingredient=finding.word, diet=called)
    if finding.verdict == "unknown":
        return business.say(texts.ingredients_unknown, name=name)
    if diet in _GOES_WITHOUT:
        return business.say(texts.not_listed, name=name, allergens=business.listing([_GOES_WITHOUT[diet]]))
    if is_labelled(product, diet):
        return business.say(texts.labelled, name=name, diet=called)
    listed = " ".join(product.ingredients.split()).rstrip(".")
    listed = listed if len(listed) <= _MOST_INGREDIENTS else f"{listed[:_MOST_INGREDIENTS]}…"
    return business.say(texts.not_labelled, name=name, diet=called, ingredients=listed)
