"""Code narrows the catalog to what may be offered, and to what fits."""

import re
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from statistics import median

from langgraph.runtime import Runtime

from regulars.agent.allergen_answers import say_what_they_contain, why_left_out
from regulars.agent.context import USER_API, Context
from regulars.agent.restrictions import known_facts, safety_of
from regulars.agent.state import Plan, State
from regulars.domain.allergens import Statements, familiar_things, is_regulated, read_statements
from regulars.domain.answers import has_doubt
from regulars.domain.candidates import Budget, Exclusion, Safety, Wish, choose, read_budget
from regulars.domain.diets import DIETS
from regulars.domain.facts import UNNAMED, Fact, active
from regulars.domain.learning import is_supported
from regulars.domain.messages import LeftOut, Recommendation
from regulars.domain.on_file import restrictions_in
from regulars.domain.products import Product
from regulars.domain.short_term import Question
from regulars.domain.words import words

_REFERS_BACK = re.compile(r"\b(it|they|them|these|those|that|this|one|both|either)\b", re.IGNORECASE)
_OTHERS = re.compile(r"\b(else|other|another|different|more|instead)\b", re.IGNORECASE)
_ORDINALS = {"first": 0, "1st": 0, "second": 1, "2nd": 1, "third": 2, "3rd": 2, "last": -1}


def fetch_candidates(state: State, runtime: Runtime[Context]) -> State:
    context, plan = runtime.context, state["plan"]
    if USER_API in context.down:  # Their allergies may be in it, so nothing is offered.
        return {} if plan.task == "birthday" else {"plan": plan.apologising(context.business)}
    if plan.task == "birthday":
        earlier = context.store.people.greetings(context.tenure.key)
        offered = [item.id for greeting in earlier for item in greeting.recommendations]
        return {"plan": _choose(plan, state, context, Wish(already_offered=tuple(offered)), avoid=())[0]}
    statements, asked_about = state["reading"].statements, _asked_about(state, context)
    if plan.proposal.short_term.question == Question(kind="allergy"):
        return {}
    if (plan.by_code or statements.asks_allergens) and asked_about:
        return {"plan": _answer_about(plan, state, context, asked_about[:3])}
    return {"plan": _recommend(plan, state, context, asked_about)}


def _answer_about(plan: Plan, state: State, context: Context, products: Sequence[Product]) -> Plan:
    """What they ask about; where they only ask "can I have it?", every allergy and diet that we know of."""
    statements = state["reading"].statements
    bans, diets = statements.asked, tuple(diet for diet in DIETS if diet in statements.diets_asked)
    if not (bans or diets or statements.asks_allergens):
        everyone = safety_of(state, context, own_only=False)
        bans, diets = everyone.all_bans, everyone.diets
    return say_what_they_contain(plan, products, bans, diets, context.business)


def _recommend(plan: Plan, state: State, context: Context, named: Sequence[Product]) -> Plan:
    business, model, history = context.business, state["reading"].model, state["memories"].history
    texts, say = business.texts, business.say
    avoid, budget = _avoid(state, context), _budget(context.said, model.max_price)
    wants_others = not model.wants or _OTHERS.search(context.said)
    offered = {item.id for message in history for item in message.recommendations if wants_others}
    wish = Wish(
        request=" ".join([*(product.name for product in named[:3]), model.wants or _but_dislikes(state, context)]),
        budget=budget,
        already_offered=tuple(sorted(offered - {product.id for product in named})),
        must_match=model.specific and bool(model.wants),
    )
    plan, some_unknown = _choose(plan.remembering(avoid=avoid), state, context, wish, avoid=avoid)
    if business.route(plan.proposal.route).action != "recommend":
        plan = plan.proposing(route="recommend")
    some_text = say(texts.some_unknown if plan.safety.bans or plan.safety.avoid else texts.some_ingredients_unknown)
    left_out = _left_out(plan, state, context, named)
    if left_out:
        plan = _say_why(plan, state, context, left_out)
        some_unknown = any(exclusion.code == "unknown_allergens" for _, exclusion in left_out)
    elif len(plan.candidates) >= 3 and any(some_text in message.text for message in history):
        some_unknown = False  # They have been told, and there is plenty else to offer.

    if plan.candidates:
        plan = plan.but(task="reply", plain=say(texts.suggestions))
        if len(named) == 1 and named[0] in plan.candidates:
            others = [product for product in plan.candidates if product != named[0]]
            plan = plan.but(asked_about=named[0].id, candidates=(named[0], *others[:3]))
        if any(map(is_regulated, plan.safety.all_bans)):
            plan = plan.adding(business.allergens.cross_contact_note)
    elif not plan.says_why_not:
        plan = plan.adding(say(texts.nothing_fits))
    return plan.but(lacks_answer=True).adding(some_text) if some_unknown else plan


def _left_out(plan: Plan, state: State, context: Context, named: Sequence[Product]) -> list[tuple[Product, Exclusion]]:
    """What they asked for and may not be offered: by its name, or loosely, where nothing of that name is left."""
    if named:
        found = [(product, exclusion) for product in named if (exclusion := plan.safety.why_not(product))]
        unsafe = [(product, exclusion) for product, exclusion in found if exclusion.finding]
        return (unsafe or (found if len(found) == len(named) else []))[:3]
    model = state["reading"].model
    wanted = model.wants or context.said
    if _names_a_restriction(read_statements(wanted)):  # To name peanuts so is not to ask for them.
        return []
    meant = [product for product in context.catalog.best_match(wanted) if not Safety().why_not(product)]
    if not meant and model.specific and not plan.candidates:
        excluded = (context.catalog.get(item.id) for item in plan.proposal.receipt.excluded)
        meant = [product for product in excluded if product and not Safety().why_not(product)]
    found = [(product, exclusion) for product in meant if (exclusion := plan.safety.why_unsafe(product))]
    return found[:2] if len(found) == len(meant) else []


def _say_why(plan: Plan, state: State, context: Context, left_out: Sequence[tuple[Product, Exclusion]]) -> Plan:
    """Where it is unsafe the model gets no words, since it might say that we do not sell it."""
    business = context.business
    lines = dict.fromkeys(why_left_out(product, exclusion, plan.safety, business) for product, exclusion in left_out)
    is_unsafe = any(exclusion.finding for _, exclusion in left_out)
    plan = plan.but(before=(*plan.before, *lines), by_code=plan.by_code or is_unsafe, says_why_not=is_unsafe)
    own = safety_of(state, context, plan.proposal.short_term.avoid, own_only=True)
    theirs_to_have = tuple(product.id for product, _ in left_out if not own.why_not(product))
    if theirs_to_have and not plan.ask and not _names_a_restriction(state["reading"].statements):
        question = Question(kind="for_whom", ids=theirs_to_have)
        return plan.but(ask=business.say(business.texts.is_it_for_you)).remembering(question=question)
    return plan


def _names_a_restriction(statements: Statements) -> bool:
    return any((statements.allergies, statements.denials, statements.avoid, statements.asked, statements.diets))


def _but_dislikes(state: State, context: Context) -> str:
    """What they said, less each new dislike of theirs: to name it so is not to ask for it."""
    said = context.said
    for fact in active(told_now(state, context), "dislike"):
        if not fact.subject:
            said = re.sub(rf"\b{re.escape(fact.value)}\b", " ", said, count=1, flags=re.IGNORECASE)
    return said


def told_now(state: State, context: Context) -> list[Fact]:
    """What the messages being answered have taught us, whether in this try at them or an earlier one."""
    answered = {message.id for message in context.messages}
    return [fact for fact in known_facts(state) if fact.source in answered]


def _choose(plan: Plan, state: State, context: Context, wish: Wish, *, avoid: Sequence[str]) -> tuple[Plan, bool]:
    customer, facts = state["person"].customer, known_facts(state)
    bought = [item for order in customer.orders for item in order.items]
    products = (context.catalog.get(item.product_id) for item in bought if not item.category)
    prices = [item.price for item in bought if item.price]
    wish = replace(
        wish,
        likes=(*customer.preferences, *(f.value for f in active(facts, "like", "interest") if not f.subject)),
        dislikes=tuple(fact.value for fact in active(facts, "dislike") if not fact.subject),
        categories_bought=(*(i.category for i in bought if i.category), *(p.category for p in products if p)),
        usual_price=median(prices) if prices else None,
    )
    safety = safety_of(state, context, avoid)
    choice = choose(context.catalog, wish, safety)
    everyone = safety_of(state, context, own_only=False)
    plan = plan.but(candidates=choice.candidates, safety=safety).proposing(avoids=(*everyone.bans, *everyone.diets))
    plan = plan.noting(
        avoided=(*safety.all_bans, *safety.diets),
        candidates=tuple(map(recommendation, choice.candidates)),
        excluded=tuple(LeftOut(id=item.id, name=item.name, why=item.reason) for item in choice.excluded),
    )
    return plan, choice.unknown_allergens


def recommendation(product: Product) -> Recommendation:
    return Recommendation(id=product.id, name=product.name, price=product.price or Decimal(0))


def _avoid(state: State, context: Context) -> tuple[str, ...]:
    """What to leave out this time. An earlier wish still holds, unless they now ask for that very thing."""
    reading, said = state["reading"], context.said
    statements = reading.statements
    proposed = [ban for thing in reading.model.avoid[:8] for _, ban in restrictions_in(thing[:60]) if ban != UNNAMED]
    wished_for = re.findall(r"\b(?:with|containing|likes?|loves?|wants?) (\w+(?: \w+)?)", " ".join(words(said)))
    brought_up = set() if has_doubt(said) else {ban for things in wished_for for ban in familiar_things(things)}
    earlier = [ban for ban in state["memories"].short_term.avoid if ban not in brought_up]
    wished = (*statements.avoid, *statements.asked, *statements.diet_wishes, *statements.diets_asked)
    return tuple(dict.fromkeys((*wished, *proposed, *earlier)))


def _budget(said: str, proposed: str) -> Budget:
    budget = read_budget(said)
    if budget.high is None and re.fullmatch(r"[1-9]\d{0,8}(\.\d\d?)?", proposed):
        return Budget(low=budget.low, high=Decimal(proposed))
    return budget


def _asked_about(state: State, context: Context) -> list[Product]:
    reading, said, catalog = state["reading"], context.said, context.catalog
    question = state["memories"].short_term.question
    if question and question.kind == "for_whom" and reading.for_self and not catalog.named_in(said):
        return [product for product in map(catalog.get, question.ids) if product and product.listed]
    # The model may mend the spelling of a name, but not put another product in its place.
    meant = reading.model.product if is_supported(reading.model.product, said) else ""
    found = catalog.named_in(said) or (catalog.best_match(meant) if meant else [])
    statements = reading.statements
    is_question = statements.asked or statements.diets_asked or statements.asks_allergens or statements.asks_if_suitable
    if not found and (is_question or reading.model.product) and _REFERS_BACK.search(said):
        last = next((m.recommendations for m in reversed(state["memories"].history) if m.recommendations), ())
        places = [_ORDINALS[word] for word in words(said) if _ORDINALS.get(word, 9) < len(last)]
        found = [product for item in [last[place] for place in places] or last if (product := catalog.get(item.id))]
    return [product for product in found if product.listed]
