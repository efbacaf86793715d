"""What a message says about diets: who keeps one, who has given one up, and what is wished or asked for."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from regulars.domain.allergens import cues
from regulars.domain.allergens.bans import is_separator
from regulars.domain.allergens.clauses import Clause
from regulars.domain.allergens.diet_words import Named, diets_named, diets_of_people, diets_without
from regulars.domain.allergens.lists import person
from regulars.domain.allergens.phrasebook import word_set
from regulars.domain.diets import Diet

_REACH = 160
_VERBS = (
    "am|is|are|be|been|being|was|go|goes|going|gone|went|become|became|turned|keeps?|keeping|kept|eats?|eating"
    "|follows?|following|sticks?|stays?|observes?|isnt|arent|aint"
)
_NOT = "not|isnt|arent|aint|dont|no longer|used to|stopped|quit|gave up|given up|done with|never"
_HEDGES = r"strict(?:ly)?|fully|full|completely|totally|entirely|always|quite|100|exactly|super|very|that|only|just|yet"
_ADVERBS = (
    rf"{_HEDGES}|\w+ly|an?|on|to|now|also|both|all|still|have|has|do|does|must|can|who|whos|in law|too|kinda|pretty"
    r"|much|lifelong|proud|big|new|total|try|trying|coeliac|\w+ free|DIET|[,&/]|and|or|nor|neither"
)
# The words between a person and their diet: "has recently gone", "am no longer a".
_BETWEEN = re.compile(rf"(?:{_NOT}|{_VERBS}|{_ADVERBS})")
_HAS_VERB = re.compile(rf"\b(?:{_VERBS}|whos)\b")
_IS_NEGATED = re.compile(rf"\b(?:{_NOT}|neither)\b")
_IS_HEDGED = re.compile(rf"\b(?:{_HEDGES})\b")
_WITH_VERB = frozenset(["im", "hes", "shes", "theyre", "were"])
_ONESELF = re.compile(r"\b(?:as an?|being(?: an?)?)(?: \w+ly| strict)?$|^(?:am|been|gone|went)(?: an?)?$")
_ENDS_NAME = re.compile(r"$|[,.;:!?()&/]|(?:friendly|certified|diet|and|or)\b")
_SUPPOSED = re.compile(r"\b(?:if|whether|wish|maybe|suppose|thinking|might|said|say|think|sure|true)\b[^,;]*$")
_NOT_WISHED = re.compile(
    r"\b(?:not|non|no|isnt|arent|(?:dont|not|no) (?:have|need|needs|want)(?: it)?(?: to be| for)?|neednt be"
    r"|loved|liked|enjoyed|hated?|ordered|bought)(?: the| your| an?| any| necessarily)?$"
)
_GOES_WITHOUT = re.compile(
    r"\b(?:(?P<never>(?:dont|never|no longer|wont|cant|mustnt|not allowed to|not)(?: \w+ly| ever)?"
    r" (?:eat|eats|eating|drink|drinks|drinking|consume|touch|do))|(?:cant|not allowed to) have"
    r"|cut(?:s|ting)? out|(?:gave|given|giving) up(?: eating| drinking| on)?|(?:quit|stopped)(?: eating| drinking)?"
    r"|avoid(?:s|ing)?|stays? (?:away from|off)|(?:eat|eats|drink|drinks) no|off)\b"
)
_TAKES_AGAIN = re.compile(
    r"\b(?:(?P<plainly>back (?:on|to eating|to drinking)|now (?:eats?|drinks?)|do eat)"
    r"|(?:started |can )?(?:eat|eats|eating|drink|drinks|drinking)|can have)\b"
)
_AGAIN = re.compile(r"(?:again|now|nowadays|these days)\b")
_SOMETIMES = re.compile(r"(?:on|during|often|much|every|before|after|when|while|today|tonight|this|that|and drive)\b")
_AFTER_THING = re.compile(r"in|last|years|ages|\d+|\w+ly|whatsoever|altogether|myself|nowadays")
_TIME = (
    r"(?:for |about |over |nearly )*(?:\d+|a|two|three|four|five|six|ten|many) (?:years?|yrs?|months?)"
    r"|for (?:years|ages|life|good)|since|all my life|my whole life"
)
_HOW_LONG = re.compile(rf"(?:{_TIME})\b")
# With no subject, "vegan btw" and "halal only" are said of oneself, and so is "strictly halal".
_ABOUT_ONESELF = re.compile(rf"(?:here|btw|fyi|by the way|only|{_TIME})\b")
_OPENING = re.compile(r"(?:(?:hi|hello|hey|oh|also|and|btw|fyi|ps|[,:]) ?)*(?P<strictly>strictly|only)?")
_FOR_GOOD = re.compile(
    r"\b(?:ever|always|for good|from now on|(?:anything|everything|whatever) (?:i|we) (?:order|buy|get|eat))\b"
)
_IN_THE_PAST = re.compile(r"\b(?:for good|ago|last (?:year|month|\w+er|spring)|since|years|in \d{4})\b")
_WANTS_IDEAS = re.compile(
    r"\b(?:anything|something|some|any(?! (?:chance|idea)\b)|which|what(?! about| of)|whats|options?|ideas|recommend\w*"
    r"|suggest\w*|got|have you|are there|is there|(?:looking|look) for"
    r"|(?:do|can|could|would|will) (?:you|u)\b(?! (?:please )?(?:tell|confirm|check|know|say|think|call|let))"
    r"|(?:can|could|may) (?:i|we) (?:get|have|order|buy)(?! (?:the|it|this|that|these|those)\b))\b"
)
_YES_OR_NO = re.compile(r"(?:, )?(?:or not?|yes or no|y / n)\b")
_ALSO = re.compile(r"^(?:and )?(?:my|our) \w+ (?:too|also|as well)\b|^(?:and )?(?:me|i) too\b")


class Said(NamedTuple):
    diet: Diet
    subject: str
    sentence: str


@dataclass
class DietReading:
    kept: list[Said] = field(default_factory=list)
    ended: list[Said] = field(default_factory=list)
    wishes: list[Diet] = field(default_factory=list)
    asked: list[Diet] = field(default_factory=list)


def read_diets(message: list[Clause]) -> DietReading:
    reading = DietReading()
    for clause in message:
        names = diets_named(clause.text)
        for at, name in enumerate(names):
            _read_name(reading, clause, name, _lead(clause.text, name, names[max(0, at - 4) : at]))
        if _asks_about_one(clause):
            reading.asked += diets_of_people(clause.text)
        _read_going_without(reading, clause)
        _read_taking_again(reading, clause)
        _read_likewise(reading, clause)
    kept = {(said.diet, said.subject): said for said in reading.kept}
    ended = {(said.diet, said.subject): said for said in reading.ended}
    return DietReading(
        kept=list(kept.values()),
        ended=[said for key, said in ended.items() if key not in kept],
        wishes=[diet for diet in dict.fromkeys(reading.wishes) if (diet, "") not in kept],
        asked=list(dict.fromkeys(reading.asked)),
    )


def _lead(text: str, name: Named, earlier: list[Named]) -> str:
    """The words before a diet's name, where each other diet is the one word DIET."""
    lead = text[: name.start]
    for other in reversed(earlier):
        lead = f"{lead[: other.start]}DIET{lead[other.end :]}" if other.end <= len(lead) else lead
    return lead[-_REACH:].strip()


def _split_at_person(lead: str) -> tuple[str, str]:
    """The word that a verb's phrase follows, and that phrase: "son" and "has gone"."""
    words = lead.split()
    at = len(words)
    while at:
        lengths = (length for length in (2, 1) if length <= at)
        length = next((n for n in lengths if _BETWEEN.fullmatch(" ".join(words[at - n : at]))), 0)
        if not length or person(words[at - 1]):
            break
        at -= length
    who = words[at - 1] if at else ""
    is_past_tense = who == "were" and at > 1 and words[at - 2] not in (",", "and", "so", "hi", "as", "since")
    return "it" if is_past_tense else who, " ".join(words[at:])


def _is_someone(who: str, clause: Clause) -> bool:
    if who in ("they", "theyre"):
        return bool(clause.last_other) or any(map(person, clause.text[:_REACH].split()))
    return who in word_set("speaker") or who in ("he", "hes", "she", "shes", "were", "us") or bool(person(who))


def _said(diets: list[Diet], clause: Clause, at: int) -> list[Said]:
    return [Said(diet, subject, clause.sentence) for subject in clause.subjects(at) for diet in diets]


def _is_asked_or_supposed(clause: Clause, start: int) -> bool:
    """Whether the words at `start` state nothing. A question that follows them after a comma does not count."""
    ending = re.search("[,;?]", clause.text[start : start + _REACH])
    opens_as_question = clause.is_question and "?" not in clause.text
    is_supposed = _SUPPOSED.search(clause.text[max(0, start - _REACH) : start])
    return bool(is_supposed or opens_as_question or (ending and ending[0] == "?"))


def _read_name(reading: DietReading, clause: Clause, name: Named, lead: str) -> None:
    rest = clause.text[name.end : name.end + _REACH].strip()
    following = rest.partition(" ")[0]
    stands_alone = bool(_ENDS_NAME.match(rest)) or following in word_set("stops") or bool(_HOW_LONG.match(rest))
    who, between = _split_at_person(lead)
    if _is_said_of_someone(clause, who, between, stands_alone=stands_alone):
        _read_own_diet(reading, clause, name, between, stands_alone=stands_alone)
    elif (_ONESELF.search(lead) and stands_alone) or _is_a_standing_rule(clause, name, lead, rest):
        reading.kept += _said([name.diet], clause, name.start)
    elif person(following) and not name.is_by_absence:
        reading.kept.append(Said(name.diet, person(following), clause.sentence))
        (reading.asked if _asks_about_one(clause) else reading.wishes).append(name.diet)
    elif who == "my" and following == "diet":
        is_dropped = re.search(r"\b(?:remove|delete|forget|drop|stopped|quit|ended)\b", lead)
        is_sure = is_dropped and not cues.DOUBT.search(lead)
        (reading.ended if is_sure else reading.kept).append(Said(name.diet, "", clause.sentence))
    elif name.is_by_absence and name.diet in ("gluten-free", "dairy-free"):
        return  # Such a wish or question is about an allergen, and is read as one.
    elif _is_about_a_product(clause, lead, rest, stands_alone=stands_alone):
        reading.asked.append(name.diet)
    elif not _NOT_WISHED.search(lead):
        reading.wishes.append(name.diet)


def _is_said_of_someone(clause: Clause, who: str, between: str, *, stands_alone: bool) -> bool:
    has_verb = bool(_HAS_VERB.search(between))
    if not who:  # People leave out "I'm" in "no longer vegan", and some languages leave out "she".
        is_over = between.startswith("no longer") or (between == "not" and "anymore" in clause.text)
        is_theirs = bool(clause.last_other) and has_verb and between.startswith(("be", "eat"))
        is_own = stands_alone and bool(re.search(r"\b(?:been|went|gone|became|turned|eat|keep)\b", between))
        return not clause.is_question and ((is_over and stands_alone) or is_theirs or is_own)
    if re.search(r"\bcan (?:\w+ly )?eat$|, (?:is|are|be)\b", between) and clause.is_question:
        return False
    is_contracted = who in _WITH_VERB or (who.endswith("s") and stands_alone and bool(person(who)))
    is_another_thought = "," in between and not stands_alone
    return _is_someone(who, clause) and (has_verb or is_contracted) and not is_another_thought


def _is_a_standing_rule(clause: Clause, name: Named, lead: str, rest: str) -> bool:
    """With nobody named: "vegan since 2019", "halal only" and "no pork, ever"."""
    if _is_asked_or_supposed(clause, name.start):
        return False
    if name.is_by_absence and _FOR_GOOD.search(clause.text):
        return True
    opening = _OPENING.fullmatch(lead)
    return bool(opening and (_ABOUT_ONESELF.match(rest) or (opening["strictly"] and _ENDS_NAME.match(rest))))


def _asks_about_one(clause: Clause) -> bool:
    return clause.is_question and not _WANTS_IDEAS.search(clause.text)


def _is_about_a_product(clause: Clause, lead: str, rest: str, *, stands_alone: bool) -> bool:
    """Any question that names a diet is, unless it asks for ideas or the diet is part of what a product is called."""
    if stands_alone and re.search(r"\b(?:if|whether)\b.* (?:is|are|its|be)\b", lead):
        return not re.search(r"\b(?:any\w*|some\w+|there)\b", lead)
    if _YES_OR_NO.match(rest) or (clause.is_question and re.match(r"(?:eat|have)\b", rest)):
        return True
    is_a_kind_of_product = re.search(r"(?:^|\b(?:the|your))$", lead) or (
        re.search(r"\ban?$", lead) and not cues.IS_IT.search(lead)
    )
    return _asks_about_one(clause) and (stands_alone or not is_a_kind_of_product)


def _read_own_diet(reading: DietReading, clause: Clause, name: Named, between: str, *, stands_alone: bool) -> None:
    # In "I'm not vegan, just vegetarian" the "not" is spent.
    own = re.split(r",|DIET (?=just|only)", between)[-1]
    is_over = _IS_NEGATED.search(own) or (re.search(r"\bwas\b", own) and "before" in clause.text)
    if not is_over:
        is_supposed = re.search(r"\b(?:if|wish|was)\b[^,;]*$", clause.text[max(0, name.start - 30) : name.start])
        if is_supposed:
            reading.wishes.append(name.diet)
        else:
            reading.kept += _said([name.diet], clause, name.start)
        return
    rest = clause.text[name.end : name.end + 30].strip()
    is_hedged = _IS_HEDGED.search(own) or _SOMETIMES.match(rest) or re.match(r"all the|yet|enough|by|for", rest)
    is_twice_negated = re.search(r"\b(?:not|never) (?:\w+ )?(?:stopped|quit|given up|gave up|not)\b", own)
    # "I'm not a vegan who eats honey" and "I'm not a vegan cake fan" deny something else.
    is_narrowed = not stands_alone or re.match(r"(?:who|whos|that|which)\b", rest)
    if not (is_hedged or is_narrowed or is_twice_negated or _is_asked_or_supposed(clause, name.start)):
        reading.ended += _said([name.diet], clause, name.start)


def _ends_thing(word: str) -> bool:
    return word in word_set("stops") or bool(_AFTER_THING.fullmatch(word))


def _listed(text: str) -> tuple[list[Diet], str]:
    """The diets that leave out the things listed at the start of a text, and the words after the list."""
    words = text[:_REACH].split()
    diets: list[Diet] = []
    at = 0
    while at < len(words):
        while at < len(words) and (words[at] in word_set("fillers") or (at and is_separator(words[at]))):
            at += 1
        length = next((n for n in (5, 4, 3, 2, 1) if diets_without(" ".join(words[at : at + n]))), 0)
        following = words[at + max(length, 1) : at + max(length, 1) + 1]
        is_listed_on = bool(following) and is_separator(following[0])
        if length and (is_listed_on or not following or _ends_thing(following[0])):
            diets += diets_without(" ".join(words[at : at + length]))
        elif not is_listed_on or words[at] in word_set("stops"):
            break
        at += max(length, 1)
        if not is_listed_on:
            break
    return diets, " ".join(words[at:])


def _things_taken(clause: Clause, cue: re.Match[str]) -> tuple[list[Diet], str]:
    """With nothing after it, "drink" means alcohol."""
    after = clause.text[cue.end() : cue.end() + _REACH].strip()
    is_bare = re.match(r"$|[,.;!)]|(?:so|anymore|at all|again|now|and|or smoke|myself|either|though)\b", after)
    if is_bare and re.search(r"drink(?:s|ing)?$", cue[0]):
        return ["no alcohol"], after
    return ([], after) if re.match(r"much|many|most|a lot|lots|some", after) else _listed(after)


def _is_told_of_oneself(clause: Clause, cue: re.Match[str]) -> bool:
    """People drop the "I" of "gave up dairy". "Cut out the gluten" is an order, unless a time goes with it."""
    is_past = cue[0].startswith(("gave", "given", "quit", "stopped")) or _IN_THE_PAST.search(clause.text)
    return bool(is_past) and not clause.is_question


def _read_going_without(reading: DietReading, clause: Clause) -> None:
    for cue in _GOES_WITHOUT.finditer(clause.text):
        who, between = _split_at_person(clause.text[max(0, cue.start() - _REACH) : cue.start()])
        is_someones = _is_someone(who, clause) or (cue["never"] and not cue[0].startswith("not "))
        is_someones = is_someones or (not who and _is_told_of_oneself(clause, cue))
        if not is_someones or _IS_NEGATED.search(between.rpartition(",")[2]):
            continue
        diets, rest = _things_taken(clause, cue)
        if cues.CANNOT_HAVE.search(clause.text, max(0, cue.start() - 10), cue.end()):
            diets = [diet for diet in diets if diet not in ("gluten-free", "dairy-free")]  # These are allergies.
        if _SOMETIMES.match(rest):
            continue
        reading.kept += _said(diets, clause, cue.start())


def _read_taking_again(reading: DietReading, clause: Clause) -> None:
    for cue in _TAKES_AGAIN.finditer(clause.text):
        who, between = _split_at_person(clause.text[max(0, cue.start() - _REACH) : cue.start()])
        diets, rest = _things_taken(clause, cue)
        is_sure = _is_someone(who, clause) and not _IS_NEGATED.search(between) and "to" not in between.split()
        if is_sure and (cue["plainly"] or _AGAIN.match(rest)) and not _is_asked_or_supposed(clause, cue.start()):
            with_meat: list[Diet] = ["vegan"] if "vegetarian" in diets else []
            reading.ended += _said(diets + with_meat, clause, cue.start())


def _read_likewise(reading: DietReading, clause: Clause) -> None:
    """ "…but my sister is" and "…and so is he" give them the diet just spoken of."""
    cue = cues.SO_IS.search(clause.text) or _ALSO.search(clause.text)
    if cue and "?" not in clause.text:
        here = [said for said in (*reading.ended[-4:], *reading.kept[-4:]) if said.sentence == clause.sentence]
        is_contrast = not re.search(r"^(?:so|is|are|does|do|am|has)\b|\b(?:too|also|as well)\b", clause.text)
        spoken_of = [said.diet for said in here if is_contrast or said in reading.kept]
        reading.kept += _said(spoken_of, clause, cue.end() + 20)
