"""A seeded morning in which wakes come doubled, late, out of order or never, and any call may go wrong."""

import random

from harness.crash import promises
from harness.crash.rig import FAIL_BEFORE, FAULTS, TWIN, Rig
from harness.crash.witness import tag, witness

USERS = ("instagram:3001", "messenger:2001", "whatsapp:US.4001", "u1")
_STEPS = 60
_SPOILT = 0.04


class Simulation:
    def __init__(self, clock):
        self.rig = Rig(clock, "auto-shop", batch_seconds=5)
        self.rig.world.configure(rules={"max_length": 4000})

    def run(self, seed):
        """Gives how many messages were sent, and how many of them were left to the owner."""
        rig, self._dice = self.rig, random.Random(seed)
        rig.start(witness(sentences=self._dice.choice((0, 80))))
        self._said, self._requests, self._wakes, self._throttled = {}, [], [], 0
        self.faults = 0
        steps = {self._write: 4, self._redeliver: 1, self._wake: 8, self._pass_time: 3, self._echo: 2, rig.sweep: 0.5}
        with rig.spoiling(self._spoil):
            for step in self._dice.choices(list(steps), list(steps.values()), k=_STEPS):
                step()
        self._echo()
        rig.settle()
        promises.nothing_came_twice(rig)
        promises.nothing_is_stuck(rig)
        shown = sum(promises.answered(rig, user, tags) for user, tags in self._said.items())
        return len(self._requests), shown

    def _spoil(self, _, call):
        if self._throttled and call.name.startswith("dynamodb"):
            self._throttled -= 1
            return FAIL_BEFORE
        if self._dice.random() > _SPOILT:
            return None
        self.faults += 1
        fault = self._dice.choice([fault for fault in (*FAULTS, TWIN) if call.can(fault)])
        self._throttled = self._dice.randrange(4) if fault == FAIL_BEFORE else 0
        return fault

    def _write(self):
        user, text = self._dice.choice(USERS), tag(len(self._requests))
        channel, _, address = user.partition(":")
        self.rig.world.clock.shift(1)  # WhatsApp gives whole seconds.
        if address:
            webhook = self.rig.platforms.inbound.message(channel, address, text)
            self._requests.append((webhook.path, webhook.body, webhook.headers))
        else:
            self._requests.append(("/webhook/message?wait=0", {"user_id": user, "text": text, "message_id": text}))
        self._said.setdefault(user, []).append(text)
        self.rig.request("POST", *self._requests[-1])

    def _redeliver(self):
        if self._requests:
            self.rig.request("POST", *self._dice.choice(self._requests))

    def _wake(self):
        aws = self.rig.world.local.aws
        while event := aws.receive():
            self._wakes += [event] * self._dice.choice((0, 1, 1, 1, 2))
            aws.settle(event, None)
        if self._wakes:
            event = self._wakes.pop(self._dice.randrange(len(self._wakes)))
            if self.rig.run_wake(event) != {"batchItemFailures": []}:
                self._wakes.append(event)

    def _pass_time(self):
        self.rig.world.clock.shift(self._dice.choice((3, 6, 20, 260)))

    def _echo(self):
        self.rig.echoes = True
        self.rig.echo()
        self.rig.echoes = False
