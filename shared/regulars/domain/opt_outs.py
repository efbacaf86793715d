"""Reads a request to stop writing, or to start again, from the parts that each language's requests.toml lists."""

import re
from functools import cache

from regulars.domain.consent import Change
from regulars.domain.languages import by_language
from regulars.domain.phrase_lists import QUESTION, Tagger, pieces
from regulars.domain.words import words

# The English file says what each part is. Small letters are parts that ask for nothing by themselves.
_LETTERS = {
    "filler": "f",
    "link": "k",
    "polite": "p",
    "please": "e",
    "conjunction": "c",
    "again": "a",
    "how": "h",
    "report": "r",
    "limit": "l",
    "subject": "I",
    "want": "W",
    "not": "N",
    "no": "Z",
    "keyword": "K",
    "stop": "S",
    "cancel": "C",
    "unsubscribe": "U",
    "remove": "R",
    "list": "L",
    "contact": "V",
    "send": "D",
    "receive": "G",
    "messages": "O",
    "offers": "M",
    "promotional": "P",
    "these": "Y",
    "anything": "A",
}
_CLAUSE = re.compile(r"[^;?c]+\??")
_KNOWN_RUN = re.compile(r"[^xrl?]+")
_ADJECTIVE = re.compile(r"(?<=[kY])x(?=[OMP])")
_NEXT_THOUGHT = re.compile("(?<=[OMVUL])I")
_REPORTS = re.compile("[rNl]|[kR]x$")
_PLAYFUL = re.compile("[😂🤣😆😅😍🥰😋🤤😜😉😭]")
_STOP_BY_SMS = {"cancel", "end", "quit", "revoke"}  # Carriers and Twilio treat these as STOP, whatever we do.
_START = {"start", "unstop"}
_LONGEST_WHOLE = 300
_LONGEST_RUN = 40


@cache
def _taggers() -> dict[str, Tagger]:
    """One for each language, which also knows the others' courtesies: "Unsubscribe, gracias"."""
    languages = {code: data.get("opt_out", {}) for code, data in by_language("requests").items()}
    courtesies = [{"polite": parts.get("polite", "")} for parts in languages.values()]
    return {code: Tagger([*courtesies, parts], _LETTERS) for code, parts in languages.items()}


@cache
def _courtesies() -> Tagger:
    return Tagger((data["opt_out"] for data in by_language("requests").values()), {"polite": "p", "please": "p"})


def read_change(text: str, channel: str) -> Change | None:
    """A whole message that opts out or back in. "Can I stop by?" is neither."""
    if len(text) > _LONGEST_WHOLE:
        return None
    keyword = _keyword(words(text))
    if keyword in _START:
        return "start"
    if channel == "sms" and keyword in _STOP_BY_SMS:
        return "stop"
    said = pieces(text)
    changes = {_whole(tagger.tags(said), is_playful=bool(_PLAYFUL.search(text))) for tagger in _taggers().values()}
    return "no_marketing" if "no_marketing" in changes else "stop" if "stop" in changes else None


def asks_to_stop_outreach(text: str) -> bool:
    """Whether any part of a message asks for no more messages or offers."""
    said = pieces(text)
    clauses = (clause for tagger in _taggers().values() for clause in _CLAUSE.findall(tagger.tags(said)))
    return any(map(_holds_request, clauses)) or read_change(text, "") in ("stop", "no_marketing")


def language_of(text: str) -> str:
    """The code of the one language in which a message opts out, or "" if it does so in several or in none."""
    said = pieces(text)
    codes = [code for code, tagger in _taggers().items() if _opts_out(tagger.tags(said))]
    return codes[0] if len(codes) == 1 else ""


def _opts_out(tags: str) -> bool:
    return bool(_whole(tags, is_playful=False)) or any(map(_holds_request, _CLAUSE.findall(tags)))


def _keyword(said: list[str]) -> str:
    """The one word of a message that is otherwise only polite."""
    for at, word in enumerate(said):
        rest = said[:at] + said[at + 1 :]
        if word in _START | _STOP_BY_SMS and set(_courtesies().tags(rest)) <= {"p"}:
            return word
    return ""


def _whole(tags: str, *, is_playful: bool) -> Change | None:
    """Every clause must be a request or a courtesy. "Stop. No more offers" says what is to stop."""
    if re.search("[xrlh]", tags):
        return None
    clauses = [clause for clause in _CLAUSE.findall(tags) if _parts(clause)]
    spelled_out = [_request(clause) for clause in clauses if not _is_keyword(clause)]
    if not spelled_out:
        return "stop" if clauses and not is_playful else None
    if None in spelled_out:
        return None
    return "stop" if "stop" in spelled_out else "no_marketing"


def _parts(tags: str) -> str:
    return "".join(filter(str.isupper, tags))


def _is_keyword(clause: str) -> bool:
    """ "Stop" and "I want it to stop", but not "the stop"."""
    return bool(re.fullmatch("(?:I?W)?K+", _parts(clause))) and "kK" not in clause


def _holds_request(clause: str) -> bool:
    clause = _ADJECTIVE.sub("", clause)
    for run in _KNOWN_RUN.finditer(clause):
        before, after = clause[max(0, run.start() - 6) : run.start()], clause[run.end() : run.end() + 1]
        tags = run[0] + (QUESTION if after == QUESTION else "")
        if after not in ("", QUESTION) and (next_thought := _NEXT_THOUGHT.search(tags)):
            tags, after = tags[: next_thought.start()], ""
        # "Opt out of the gift wrap" and "don't text me before nine" are about something narrower.
        if after == "l" or (after in ("x", "r") and tags.endswith("k")):
            continue
        is_reported = _REPORTS.search(before) or (before and not re.match("[KSURNIW]", _parts(tags)))
        afresh = re.search("[eh].*", tags)
        if (not is_reported and _request(tags)) or (afresh and _request(afresh[0])):
            return True
    return False


def _request(tags: str) -> Change | None:
    """What a run of known parts asks for. It may be two requests with no comma between them."""
    if len(tags) > _LONGEST_RUN:
        return None
    halves = ((tags[:at], tags[at:]) for at in range(1, len(tags)) if tags[at] in "KSUNIRZ")
    is_pair = any(_asks(first) and (_asks(second) or _is_keyword(second)) for first, second in halves)
    if not (_asks(tags) or is_pair):
        return None
    return "no_marketing" if set(tags) & set("MP") else "stop"


def _asks(tags: str) -> bool:
    has = set(tags)
    is_told = "I" not in has or "W" in has or "h" in has  # "You never text me" and "I stop the texts" only describe.
    if has & set("KSCUR"):
        return not has & set("NZ") and ("U" in has or (is_told and _stops_something(has)))
    if "N" in has:
        return is_told and (QUESTION not in has or "e" in has) and _refuses(tags)
    is_none_wanted = re.search("Z[afkYP]*[OM]", tags) and ("M" in has or has & set("aWDP"))
    return bool(is_none_wanted) and is_told and QUESTION not in has and ("G" not in has or "W" in has)


def _stops_something(has: set[str]) -> bool:
    if has & set("OM") or {"R", "L"} <= has:
        return True
    return bool(has & set("KS")) and ("V" in has or ("D" in has and bool(has & set("YAP"))))


def _refuses(tags: str) -> bool:
    """ "Don't text me", "don't send offers" and "I don't want your texts", but not "I don't get your texts"."""
    has = set(tags)
    if "V" in has or ("W" in has and has & set("OM")):
        return True
    is_about_sending = "D" in has or {"W", "G"} <= has
    if is_about_sending:
        return bool(has & set("OM")) or {"A", "a"} <= has
    return "G" not in has and bool(re.search("Na[fkP]*[OM]", tags))
