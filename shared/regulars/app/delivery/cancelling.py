"""Cancels the appointments in time that the owner has closed by message, and reports back."""

from regulars.adapters.store.conversations import Change
from regulars.agent.visit_lines import visit_lines
from regulars.app.delivery.outbox import outgoing, queue
from regulars.app.delivery.performer import Performer
from regulars.app.diary.by_owner import cancel_shown
from regulars.app.turn.run_context import Finish, RunContext
from regulars.domain.base import digest
from regulars.domain.diary.closing import CancelShown


class Canceller(Performer[CancelShown]):
    def perform(self, run: RunContext, effect: CancelShown) -> Finish:
        """The report is read from what is stored, so a second try gives the same one."""
        app = run.app
        business = app.store.shop.business().in_language(effect.language)
        cancelled = cancel_shown(app, effect.versions)
        groups = {
            "owner_told": cancelled.told,
            "owner_not_told": cancelled.not_told,
            "owner_still_booked": app.store.diary.visits_under(effect.blocks, app.now()),
        }
        text = "\n\n".join(
            f"{business.phrase(heading)}\n{visit_lines(visits, app.settings.timezone, business)}"
            for heading, visits in groups.items()
            if visits
        )
        text = text or (business.phrase("owner_none_left") if effect.versions else "")

        def finish(change: Change) -> None:
            if text and change.conversation.effect(effect.id):
                to = {"channel": effect.reply_channel, "address": effect.reply_address, "thread": effect.thread}
                report = outgoing(change, digest("report", effect.id), trigger="message", text=text, **to)
                queue(change, report)
                change.conversation.show(report)
            change.conversation.remove_effect(effect.id)

        return finish
