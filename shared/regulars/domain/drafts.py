"""One turn's work on a person's records: saving, drafting, finding, listing and totalling."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from datetime import datetime
from functools import reduce
from zoneinfo import ZoneInfo

from regulars.domain import dates, records
from regulars.domain.base import digest
from regulars.domain.business import Business, RecordKind
from regulars.domain.field_values import read_value
from regulars.domain.learning import is_supported
from regulars.domain.messages import Message
from regulars.domain.money import printed
from regulars.domain.records import MAX_RECORDS, Fields, Record, RecordDraft, is_closed, one_line, shown, spoken
from regulars.domain.short_term import Question
from regulars.domain.words import terms

MOST_LISTED = 100
_MOST_QUEUED = 10
_VAGUE = set(terms("task item entry record one thing earlier before last previous todo yesterday today"))


class Refusal(Exception):
    """Why a change was not made, in words for the person who asked."""


def _terms_in(fields: Fields) -> set[str]:
    return set(terms(" ".join(map(shown, fields.values()))))


@dataclass
class RecordEditor:
    business: Business
    kinds: Mapping[str, RecordKind]
    """Those that this person may use."""
    load: Callable[[], list[Record]]
    message: Message
    said: str
    zone: ZoneInfo
    now: datetime
    draft: RecordDraft | None
    last_record: str
    queued: list[RecordDraft]
    """New records that wait for the open draft to be saved or dropped."""
    cancel_word: str = "cancel"
    question: Question | None = None
    lines: list[str] = field(default_factory=list)
    saved: list[Record] = field(default_factory=list)
    deleted: list[Record] = field(default_factory=list)
    refined: bool = False
    """They have not just seen the draft as it now stands, so it must be shown before it is saved."""
    _added: int = 0

    def add(self, kind_name: str, said: Mapping[str, str]) -> None:
        kind = self.kinds[kind_name]
        defaults = {name: field.default for name, field in kind.fields.items() if field.default}
        if currency := kind.field_of_type("currency"):
            defaults.setdefault(currency, self.business.currency)
        self._added += 1
        record_id = digest(self.message.id, str(self._added))[:12]
        base = self._read(kind, defaults, lenient=True, may_ask=False)
        self._settle(RecordDraft(record_id=record_id, kind=kind_name, base=base, touched_at=self.now), said)

    def change(self, target: str, said: Mapping[str, str]) -> None:
        """Refine the open draft, or find the record and change it. With nothing to change, open it as the draft."""
        draft, wanted = self.draft, self._telling(target)
        if draft and 2 * len(wanted & _terms_in(draft.fields)) >= len(wanted):
            self._settle(draft, said)
        elif record := self._one_of(target, Question(kind="which", fields=dict(said))):
            # A change that nothing in the message points to is shown first, even where the kind is saved at once.
            evidence = set(terms(" ".join([record.title, *said, *said.values()]))) & set(terms(self.message.text))
            self.change_record(record, said, confirm=not evidence)

    def change_record(self, record: Record, said: Mapping[str, str], *, confirm: bool = False) -> None:
        opened = RecordDraft(
            record_id=record.id, kind=record.kind, base=record.fields, base_version=record.version, touched_at=self.now
        )
        self._settle(opened, said, confirm=confirm)

    def find_to_delete(self, target: str) -> None:
        if record := self._one_of(target, Question(kind="which", then="delete")):
            self.ask_to_delete(record)

    def ask_to_delete(self, record: Record) -> None:
        self.question = Question(kind="delete", ids=(record.id,))
        self._say(self.business.texts.confirm_delete, record.kind, title=f'"{record.title}"')

    def delete(self, record: Record) -> None:
        self.draft = None if self.draft and self.draft.record_id == record.id else self.draft
        self.deleted.append(record)
        self._say(self.business.texts.record_deleted, record.kind, title=record.title)

    def save(self) -> None:
        if (draft := self.draft) is None or self.refined or records.missing(self.kinds[draft.kind], draft.fields):
            return
        current = self.by_id(draft.record_id)
        if (current.version if current else 0) != draft.base_version:
            base, version = (current.fields, current.version) if current else (draft.base, 0)
            self.draft = draft.replace(base=base, base_version=version, touched_at=self.now)
            self.lines.append(self.business.say(self.business.texts.draft_stale))
            return
        self.draft = None
        self._commit(draft)

    def discard(self) -> None:
        texts = self.business.texts
        self.lines.append(self.business.say(texts.draft_discarded if self.draft else texts.no_draft))
        self.draft = None

    def show_list(self, kind_name: str, filters: Mapping[str, str], period: str) -> None:
        kind, texts = self.kinds[kind_name], self.business.texts
        found, _ = self._matching(kind_name, filters, period)
        if not any(kind.fields[name].closed for name in filters if name in kind.fields):
            found = [record for record in found if not is_closed(kind, record.fields)]
        self._say(texts.record_list if found else texts.record_none, kind_name, count=len(found))
        lines = [f"• {one_line(kind, record.fields)}" for record in found[-MOST_LISTED:]]
        if found:
            self.lines[-1] = "\n".join([self.lines[-1], *(["…"] if len(found) > MOST_LISTED else []), *lines])

    def show_total(self, kind_name: str, filters: Mapping[str, str], period: str) -> None:
        found, span = self._matching(kind_name, filters, period)
        sums = records.totals(self.kinds[kind_name], found, self.business.currency)
        if not sums:
            self.show_list(kind_name, filters, period)
            return
        total = " + ".join(printed(n, unit, self.business.locale) if unit else f"{n:f}" for unit, n in sums.items())
        about = ", ".join([*filters.values(), span])
        self._say(self.business.texts.record_total, kind_name, period=about, total=total, count=len(found))

    def show_draft(self, reply_id: str) -> None:
        if (draft := self.draft or (self.queued.pop(0) if self.queued else None)) is None:
            return
        self.draft = draft.replace(shown_in=reply_id)
        kind, texts, say = self.kinds[draft.kind], self.business.texts, self.business.say
        if lacking := records.missing(kind, draft.fields):
            ask = say(texts.draft_missing, fields=reduce(self._and_the, map(spoken, lacking)))
        else:
            ask = say(texts.draft_confirm, cancel=self.cancel_word)
        before = draft.base if draft.base_version else draft.shown_before
        card = records.card(kind, draft.fields, self.business.language, before=before)
        more = [say(texts.draft_queued, count=len(self.queued))] if self.queued else []
        self.lines.append("\n".join([say(texts.draft, kind=kind.label), *card, *more, ask]))

    def _and_the(self, first: str, second: str) -> str:
        return self.business.phrase("and_the", first=first, second=second)

    def by_id(self, record_id: str) -> Record | None:
        return next((record for record in self._records() if record.id == record_id), None)

    def find(self, target: str, among: list[Record] | None = None) -> list[Record]:
        """The records that fit the words best: all of them, where several fit equally."""
        if not (wanted := self._telling(target)):
            return self._last()
        scored = []
        for record in self._records() if among is None else among:
            share = len(wanted & _terms_in(record.fields)) / len(wanted)
            is_exact = self._telling(record.title) == wanted
            if share >= 0.5:
                scored.append(((share, not is_closed(self.kinds[record.kind], record.fields), is_exact), record))
        best = max((score for score, _ in scored), default=None)
        return [record for score, record in scored if score == best]

    def _records(self) -> list[Record]:
        latest = {record.id: record for record in (*self.load(), *self.saved) if record.kind in self.kinds}
        return list(latest.values())

    def _last(self) -> list[Record]:
        return [record] if (record := self.by_id(self.last_record)) else []

    def _telling(self, phrase: str) -> set[str]:
        """The words that could tell one record from another."""
        return set(terms(phrase)) - _VAGUE - {term for kind in self.kinds.values() for term in terms(kind.label)}

    def _one_of(self, target: str, question: Question) -> Record | None:
        """Asks unless exactly one record has every word: "call dentist" is not "call mum"."""
        found = self.find(target)
        if len(found) == 1 and self._telling(target) <= _terms_in(found[0].fields):
            return found[0]
        if not found:
            self.lines.append(self.business.say(self.business.texts.record_not_found))
            return None
        found = found[-9:]
        self.question = question.replace(ids=tuple(record.id for record in found))
        lines = [f"{n}. {one_line(self.kinds[record.kind], record.fields)}" for n, record in enumerate(found, 1)]
        self.lines.append("\n".join([self.business.say(self.business.texts.record_which), *lines]))
        return None

    def _settle(self, draft: RecordDraft, said: Mapping[str, str], *, confirm: bool = False) -> None:
        """Apply the changes, then save at once where the kind allows it, or else keep the draft open."""
        kind = self.kinds[draft.kind]
        is_open = self.draft is not None and self.draft.record_id == draft.record_id
        title = said.get(kind.title_field, "")
        is_new_title = title.strip() and title != draft.fields.get(kind.title_field)
        if is_new_title and kind.fields[kind.title_field].type == "text" and not is_supported(title, self.said):
            raise Refusal(self.business.phrase("nothing_to_write"))
        # An overdue deadline that is only repeated is kept as it is, though a new one could not be in the past.
        deadline = kind.field_of_type("deadline")
        repeated = draft.fields.get(deadline, "")
        if len(said) > 1 and said.get(deadline) in (repeated, shown(repeated)):
            said = {name: value for name, value in said.items() if name != deadline}
        changes = draft.changes | self._read(kind, said, lenient=not (is_open or draft.base_version))
        before = draft.fields if is_open else None
        draft = draft.replace(changes=changes, shown_before=before, touched_at=self.now)
        was_opened_to_edit = is_open and draft.base_version
        if not (confirm or kind.confirm or was_opened_to_edit or records.missing(kind, draft.fields)) and changes:
            self.draft = None if is_open else self.draft
            self._commit(draft)
        elif self.draft and not is_open:
            if draft.base_version or len(self.queued) >= _MOST_QUEUED:
                raise Refusal(self.business.say(self.business.texts.draft_first))
            self.queued.append(draft)
        else:
            self.draft, self.refined = draft, True

    def _read(
        self, kind: RecordKind, said: Mapping[str, str], *, lenient: bool = False, may_ask: bool = True
    ) -> Fields:
        """An empty value changes nothing, so no patch can wipe a field. `lenient` reports a bad one, and goes on."""
        fields: Fields = {}
        now = self.now.astimezone(self.zone)
        currency, sign = kind.field_of_type("currency"), re.search("[€£₹]", said.get(kind.field_of_type("money"), ""))
        for name, value in ({currency: sign[0], **said} if currency and sign else said).items():
            if not value.strip():
                continue
            try:
                if name not in kind.fields:
                    raise ValueError(
                        self.business.phrase("only_these_fields", fields=", ".join(map(spoken, kind.fields)))
                    )
                fields[name] = read_value(kind.fields[name], value, self.business, now, may_ask=may_ask)
            except ValueError as error:
                label = spoken(name) if name in kind.fields else self.business.phrase("extra_field")
                if not lenient:
                    raise Refusal(self.business.phrase("for_the_field", field=label, why=error)) from None
                self.lines.append(self.business.say(self.business.texts.field_left_out, field=label, why=error))
        return {name: value for name, value in fields.items() if value}

    def _commit(self, draft: RecordDraft) -> None:
        kind, texts, message = self.kinds[draft.kind], self.business.texts, self.message
        old = self.by_id(draft.record_id) if draft.base_version else None
        if old is None and len(self._records()) >= MAX_RECORDS:
            raise Refusal(self.business.phrase("too_many_records", most=MAX_RECORDS))
        record = Record(
            id=draft.record_id,
            kind=draft.kind,
            fields=draft.fields,
            version=draft.base_version + 1,
            created_at=old.created_at if old else self.now,
            updated_at=self.now,
            remind_at=records.reminder_time(kind, draft.fields, self.zone, self.now),
            title=shown(draft.fields.get(kind.title_field, "")),
            channel=message.channel,
            address=message.address,
            thread=message.thread,
            timezone=self.zone.key,
        )
        self.saved.append(record)
        self.last_record = record.id
        self._say(texts.record_updated if old else texts.record_saved, draft.kind)
        self.lines[-1] = "\n".join(
            [
                self.lines[-1],
                *records.card(kind, record.fields, self.business.language, before=old.fields if old else None),
            ]
        )

    def _matching(self, kind_name: str, filters: Mapping[str, str], period: str) -> tuple[list[Record], str]:
        kind = self.kinds[kind_name]
        found = [record for record in self._records() if record.kind == kind_name]
        for name, value in filters.items():
            # A category that the model guessed at may well be in the note.
            is_choice = name in kind.fields and kind.fields[name].type == "choice"
            found = [
                record
                for record in found
                if (is_choice and terms(value) == terms(shown(record.fields.get(name, ""))))
                or (not is_choice and set(terms(value)) <= _terms_in(record.fields))
            ]
        if not period.strip() or period.lower() in ("all", "all time", "ever"):
            return found, self.business.phrase("all_time")
        try:
            first, last = dates.period(period, self.now.astimezone(self.zone).date())
        except (ValueError, OverflowError):
            raise Refusal(self.business.phrase("unreadable_period")) from None

        def day(record: Record) -> str:
            if dated := kind.field_of_type("date", "deadline"):
                return str(record.fields.get(dated, ""))[:10]
            return record.created_at.astimezone(self.zone).date().isoformat()

        span = str(first) if first == last else self.business.phrase("from_to", first=first, last=last)
        return [record for record in found if str(first) <= day(record) <= str(last)], span

    def _say(self, text: str, kind: str, **blanks: object) -> None:
        self.lines.append(self.business.say(text, kind=self.kinds[kind].label, **blanks))
