"""The daily caps on model spend. Past one, messages go to the owner."""

from decimal import Decimal

from regulars.agent.outages import MODEL
from regulars.app.delivery.outbox import notify_once
from regulars.app.turn.run_context import RunContext
from regulars.domain.errors import CustomerCapReached, Refused


def cap_reached(run: RunContext, spent_by_all: Decimal) -> Refused | None:
    app, today = run.app, run.today
    settings = app.settings
    if settings.uses_stand_in:
        return None
    if run.conversation.spent_on(today) >= settings.daily_spend_cap_per_customer:
        return CustomerCapReached(MODEL, "this customer's daily cap on model spend is reached")
    if spent_by_all + Decimal(run.counts.get("spend", 0)) < settings.daily_spend_cap:
        return None
    detail = "Until midnight, messages wait for you in the console. DAILY_SPEND_CAP sets the cap."
    notify_once(app, f"cap {today}", "Regulars: today's cap on model spend is reached", detail)
    return Refused(MODEL, "the daily cap on model spend is reached")
