"""Wrote `1/busy` and `1/init`. It runs against commit 6ad6b01 only, and is kept to show what those folders hold.

In a checkout of that commit, with `frozen.py` and this folder copied into its `tests/formats`:
`PYTHONPATH=shared python -m tests.formats.released.write_busy_shop`
"""

import json
import shutil
from contextlib import suppress
from datetime import timedelta
from tempfile import TemporaryDirectory

import time_machine
from regulars.app.attending import answer_question, pause_everything
from regulars.app.birthdays import scan
from regulars.app.dead_letters import set_aside
from regulars.app.restoring import MAY_BE_DONE
from tests.platforms.world import TIMEOUT_AFTER, Error
from tests.world import World

from regulars.adapters.business_folder import EXAMPLES, example_folder
from regulars.app import backup, flagging, identity, importing, takeover
from regulars.cli.init import init
from regulars.domain.conversation import Job
from regulars.domain.customers import PastMessage
from tests.conftest import NOW
from tests.formats.frozen import BUSY, DASHBOARD, FROZEN, SETTINGS

BUSINESS = """name = "Corner Tea"
country = "US"
reply_to = "jo@shop.example"
postal_address = "1 High Street, Portland"
birthday = { whatsapp_template = "birthday", whatsapp_language = "en_US" }
skills = { customers = ["todo", "finance"] }
conversations = { hand_back_hours = 100 }
review = { seconds = 120, routes = { pricing = "approve", orders = "countdown" } }
details.hours = { title = "Opening hours", text = "Monday to Friday, 9am to 6pm." }
"""
CATALOG = "id,name,price,ingredients\np1,Green tea,9.00,green tea\np2,Peanut bar,4.00,peanuts\np3,Mint tea,7.00,mint\n"
CUSTOMERS = "id,name,email,phone,birthday,marketing_consent,sms_consent,timezone,allergies\n"
HELD, COUNTDOWN = {"route": "pricing"}, {"route": "orders"}
GREETING = {"message": "Happy birthday!", "product_ids": ["p1"]}
LATER = Error(429, retry_after=200)


class Killed(BaseException):
    """The runner's process ends."""


def stored(shop, user):
    return shop.app.store.conversations.get(user)


def change(shop, user, edit):
    shop.app.store.conversations.change(stored(shop, user), edit)


def write(shop, channel, address, text, *, drain=True, **more):
    shop.post(shop.platforms.inbound.message(channel, address, text, **more), drain=drain)
    return shop.platforms.inbound.last_id


def last_sent(shop, channel):
    return [sent for sent in shop.platforms.delivered if sent.channel == channel][-1]


def memories(shop):
    """Facts, a flag, history, an alias, a kept answer, an open question and a record's draft."""
    shop.import_customers(CUSTOMERS + "sam,Sam,sam@example.com,+12025550101,,yes,yes,,\n")
    past = PastMessage(id="h1", user_id="sam", direction="in", text="My bicycle is green", speaker="Sam", at=NOW)
    importing.import_history(shop.app, [past.but(at=NOW - timedelta(days=9))])
    shop.call("PATCH", "/catalog/p1", {"price": "8.00"})
    likes = [{"kind": "like", "value": "green tea", "quote": "I like green tea"}]
    likes.append({"kind": "like", "value": "coffee", "quote": "never said"})
    picks = {"message": "Try this one.", "product_ids": ["p1"]}
    understood = {"route": "recommend", "facts": likes, "details": ["hours"]}
    shop.says("sam", "I like green tea. I'm allergic to peanuts", understood=understood, written=picks)
    reply = shop.app.store.people.latest(stored(shop, "sam").key, 1)[0]
    flagging.flag_reply(shop.app, stored(shop, "sam"), reply.id, asked="Tea?", better="Try the green.", note="Shorter")
    shop.says("sam", "More tea?", understood={"route": "recommend"}, written=picks, message_id="m2", thread_id="web")
    fields = [{"name": "amount", "value": "42.50"}, {"name": "category", "value": "tea"}]
    adding = {"route": "records", "records": [{"action": "add", "kind": "finance", "fields": fields}]}
    shop.says("drafting", "Spent 42.50 on tea", understood=adding)
    task = [{"name": "task", "value": "call the bank"}, {"name": "deadline", "value": "2027-03-19"}]
    adding = {"route": "records", "records": [{"action": "add", "kind": "todo", "fields": task}]}
    shop.says("reminded", "Remind me to call the bank on 2027-03-19", understood=adding)
    for user in ("asking", "question", "answered"):
        shop.says(user, "Is there parking?", written={"message": "I'm not sure.", "unanswered": True})
    for user in ("question", "answered"):
        shop.says(user, "yes")
    need = shop.conversation("answered").needs[0]
    answer_question(shop.app, stored(shop, "answered"), need, "Behind the shop.", keep_as="Parking")


def reasons(shop):
    """A turn with each reason, and with them most kinds of need and every kind of pause."""
    shop.says("ignored", "Dinner tonight?", understood={"route": "personal"})
    shop.says("ignored", "Buy followers", understood={"route": "unrelated"})
    shop.says("call", "Call me", understood={"route": "call"})
    shop.says("hand_off", "I want a refund", understood={"route": "hand_off"})
    shop.says("hand_off", "Hello?")
    for text in ("STOP", "STOP", "Hello?"):
        shop.says("stopped", text)
    shop.says("no_offers", "Stop offers")
    shop.says("reviewed", "One?", understood=HELD)
    shop.review(shop.says("reviewed", "Two?", understood=HELD)["turn_id"], "cancel")
    redone = shop.says("reviewed", "Three?", understood=HELD)["turn_id"]
    shop.script(HELD, "It is $999.")  # The guardrail stops this one.
    shop.review(redone, "redo", text="Shorter")
    shop.review(redone, "send", version=2)
    shop.review(shop.says("reviewed", "Four?", understood=HELD)["turn_id"], "hand_off")
    shop.says("switched_off", "How much?", understood=HELD)
    shop.call("POST", "/users/switched_off/pause")
    inbound = shop.platforms.inbound
    shop.platforms.last_heard["messenger", "2001"] = shop.app.now()
    like = {"type": "image", "payload": {"sticker_id": 369239263222822}}
    sound = {"type": "audio", "payload": {"url": "https://platforms.example/media/messenger/1"}}
    for number, attachment in enumerate((like, sound, sound)):
        shop.post(inbound.item("messenger", "2001", {"message": {"mid": f"m{number}", "attachments": [attachment]}}))
    pause_everything(shop.app, paused=True)
    shop.says("unanswered", "Anyone there?")
    pause_everything(shop.app, paused=False)
    shop.configure(conversations={"only_senders": ["sam"]})
    shop.says("not_in_trial", "Hello")
    shop.configure(conversations={"returning": "owner", "returning_after_hours": 1e-9})
    shop.says("no_offers", "I'm back")
    shop.configure(conversations={"hand_back_hours": 100})
    shop.send("parked", "Hello", drain=False)
    change(shop, "parked", lambda c: c.conversation.update(c.conversation.inbox, attempts=4))
    shop.wait()
    shop.send("restored", "Hello", drain=False)
    change(shop, "restored", lambda c: set_aside(c, c.conversation.inbox, MAY_BE_DONE))

    def unsubscribes(_):
        shop.app.store.consents.record(["email:gone@example.com"], "no_marketing", shop.app.now())
        return GREETING

    shop.import_customers(CUSTOMERS + "gone,Gus,gone@example.com,,--03-15,yes,,,\n")
    shop.model.will("personalize", unsubscribes)
    scan(shop.app)
    shop.wait()


def troubles(shop):
    """Sends that failed or stayed in doubt."""
    inbound = shop.platforms.inbound
    write(shop, "whatsapp", "US.4001", "Is this you?", photo=True, ad="Spring tea", name="Wen", phone="+12025550102")
    shop.post(inbound.status(last_sent(shop, "whatsapp"), "read"))
    write(shop, "whatsapp", "US.4001", "And this?", phone="+12025550102")
    shop.post(inbound.status(last_sent(shop, "whatsapp"), "failed", 131026))
    shop.platforms.fail("instagram", TIMEOUT_AFTER)
    write(shop, "instagram", "3001", "Hello")
    shop.wait(121)
    write(shop, "instagram", "3002", "Hello")
    shop.post(inbound.owner_reply("instagram", "3002", "Jo here."))
    shop.app.store.consents.record(["email:dead@example.com"], "bounced", shop.app.now())


def drafts_and_sends(shop):
    """Held drafts, and an outbox with entries in the customer's and the owner's lanes."""
    shop.script(HELD, "We can do that.")
    write(shop, "instagram", "3003", "Can you wrap it?")  # With it comes a nudge.
    shop.says("countdown", "Where is my order?", understood=COUNTDOWN, written="Let me look.")
    shop.says("approved", "How much?", understood=HELD, written="It depends.")
    shop.script(HELD)
    edited = write(shop, "messenger", "2002", "How much is one?")
    shop.platforms.fail("instagram", TIMEOUT_AFTER)
    write(shop, "instagram", "3004", "Hello")  # A doubt.
    for person, channel in (
        ("email,Eve,eve@example.com,,--03-15,yes,,Europe/London,peanuts", "resend_email"),
        ("template,Tom,,+12025550103,--03-15,,yes,Europe/London,", "whatsapp"),
    ):
        shop.restart(channel=channel)
        shop.import_customers(f"{CUSTOMERS}{person}\n")
        shop.script(written=GREETING)
        shop.platforms.fail(channel, LATER)
        scan(shop.app)
        shop.wait()
    shop.import_customers(CUSTOMERS + "birthday,Bea,bea@example.com,,--03-15,yes,,America/New_York,\n")
    scan(shop.app)
    shop.platforms.fail("imessage", LATER)
    shop.says("notice", "Please ring me", understood={"route": "call"})
    return edited


def killed_runner(shop):
    """It leaves its lease, and a part that it may have sent."""

    def dies(request):
        if request.method == "POST":
            raise Killed
        return shop.platforms.handle(request)

    shop.hosts["platforms.example"] = dies
    with suppress(Killed):
        write(shop, "instagram", "3005", "Hello")
    del shop.hosts["platforms.example"]


def waiting_work(shop, edited):
    """No runner sees any of this."""
    inbound = shop.platforms.inbound
    shop.post(inbound.edit("messenger", "2002", edited, "How much is one? I'm allergic to milk"), drain=False)
    shop.post(inbound.owner_reply("instagram", "3006", "Jo here, on it."), drain=False)
    shop.review(shop.outgoing("approved")[0]["turn_id"], "edit", text="Ten minutes.", drain=False)
    takeover.reply(shop.app, stored(shop, "call"), "I'll ring at noon.", pauses=False)
    for text in ("Hello", "Are you open?"):
        write(shop, "sms", "+12025550104", text, drain=False)
    change(shop, "sms:+12025550104", lambda c: c.conversation.update(c.conversation.inbox[:1], restarts=1))
    shop.send("stopping", "STOP", drain=False)
    change(shop, "indexed", lambda c: c.conversation.add(Job(id="index", kind="index", at=c.now, due=c.now)))
    identity.link(shop.app, stored(shop, "ignored"), "twin")
    change(shop, "erasing", lambda c: setattr(c.conversation, "erasing", True))


def fill(shop):
    memories(shop)
    reasons(shop)
    dead_letter = queued(shop, shop.app.settings.regulars_dead_letters_url)
    troubles(shop)
    for text in ("My kettle is copper", "It whistles", "I use it daily"):
        shop.says("indexed", text)
    shop.says("twin", "I'm allergic to sesame")
    shop.says("erasing", "Hello")
    edited = drafts_and_sends(shop)
    shop.platforms.fail("sms", Error(401, 20003))
    write(shop, "sms", "+12025550105", "Hello")  # The shop has trouble with SMS.
    killed_runner(shop)
    shop.restart(dashboard_url=DASHBOARD)
    shop.send("waiting", "Hello", drain=False)
    wake = queued(shop, shop.app.settings.regulars_queue_url)
    waiting_work(shop, edited)
    return {"wake": wake, "dead_letter": dead_letter}


def queued(shop, url):
    return shop.app.session.client("sqs").receive_message(QueueUrl=url)["Messages"][0]["Body"]


def save(name, value):
    (BUSY / name).write_text(json.dumps(value, separators=(",", ":")) + "\n")


def main():
    (BUSY / "business").mkdir(parents=True)
    (BUSY / "business/business.toml").write_text(BUSINESS)
    (BUSY / "business/catalog.csv").write_text(CATALOG)
    shutil.copy(example_folder("auto-shop") / "records.toml", BUSY / "business")
    with time_machine.travel(NOW, tick=True) as clock, TemporaryDirectory() as data:
        shop = World(clock, BUSY / "business", data=data, **SETTINGS)
        save("wakes.json", fill(shop))
        people = ("sam", "drafting", "email", "template", "instagram:3003", "instagram:3005", "messenger:2002")
        save("people.json", {user: shop.get(user, "export") for user in people})
        with (BUSY / "export.jsonl").open("wb") as file:
            backup.export(shop.app, file)
        shop.close()
        shutil.copytree(data, BUSY / "local")
    for kind in EXAMPLES:
        place = {"hours": "9am to 6pm", "address": "1 High Street"} if kind != "assistant" else {}
        link = "https://book.example.com/corner" if kind == "auto-shop" else ""
        init(FROZEN / "init" / kind, kind, "Corner", "A small business.", "US", "en", booking_link=link, **place)


if __name__ == "__main__":
    main()
