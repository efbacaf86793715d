"""The owner has an effect that was given up tried again."""

from regulars.adapters.store.conversations import Change
from regulars.app.turn.run_context import Finish, RunContext
from regulars.domain.jobs import RetryEffectJob


def put_back(run: RunContext, jobs: list[RetryEffectJob]) -> Finish:
    effect = jobs[0].effect

    def finish(change: Change) -> None:
        change.conversation.consume(jobs)
        if not change.conversation.effect(effect.id):
            change.conversation.add_effect(effect.replace(due=change.now), change.now)

    return finish
