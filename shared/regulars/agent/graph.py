"""The one graph, for messages and birthdays alike. Each node's signature shows where it can go."""

import secrets
from dataclasses import dataclass
from typing import Any

from langchain_core.runnables import RunnableConfig
from langgraph.graph import START, StateGraph
from langgraph.types import Command

from regulars.adapters.store.checkpoints import NEW, Checkpoints
from regulars.agent.context import Context
from regulars.agent.nodes.greet import plan_greeting
from regulars.agent.nodes.guardrail import guardrail
from regulars.agent.nodes.load import load_memories, load_user
from regulars.agent.nodes.media import read_media
from regulars.agent.nodes.persist import persist_memory
from regulars.agent.nodes.personalize import personalize
from regulars.agent.nodes.plan import plan_reply
from regulars.agent.nodes.review import deliver, review
from regulars.agent.nodes.understand import understand
from regulars.agent.plan import Proposal
from regulars.agent.state import State, stored
from regulars.domain.burst import Burst
from regulars.domain.conversation import Decision


def build_graph() -> StateGraph[State, Context]:
    graph = StateGraph(State, context_schema=Context)
    graph.add_sequence([load_user, load_memories])  # → read_media, or for a birthday → plan_greeting
    # The guardrail goes on to review, or once more to personalize.
    graph.add_sequence([read_media, understand, persist_memory, plan_reply, personalize, guardrail])
    graph.add_node(plan_greeting).add_edge("plan_greeting", "personalize")
    graph.add_node(review)  # → deliver, or for a redo → load_user
    graph.add_node(deliver)
    graph.add_edge(START, "load_user")
    return graph


@dataclass(frozen=True)
class Outcome:
    proposal: Proposal
    is_held: bool
    checkpoint: str
    burst: Burst
    """With what its attachments show."""


class Agent:
    """A customer has one LangGraph thread, so that one delete erases it. Our threads are branches of it."""

    def __init__(self, checkpoints: Checkpoints) -> None:
        self._checkpoints = checkpoints
        self._graph = build_graph().compile(checkpointer=checkpoints)

    def run(self, context: Context, decision: Decision | None = None) -> Outcome:
        """Start from the thread's committed checkpoint: with new input, or with a decision on the draft it holds."""
        config = self._config(context.conversation.checkpoints.get(context.thread, f"{context.lease.key}:{NEW}"))
        start: Any = Command(resume=stored(decision)) if decision else State(proposal=None)
        try:
            state = self._graph.invoke(start, config, context=context, durability="exit")
        finally:
            checkpoint_id = self._checkpoints.written_by(config["configurable"]["run"])
        is_held = "outcome" not in state
        proposal = Proposal.model_validate(state["proposal"]) if is_held else state["outcome"]
        checkpoint = f"{config['configurable']['thread_id']}:{checkpoint_id}"
        return Outcome(proposal, is_held, checkpoint, state.get("burst", context.received))

    def state_at(self, checkpoint: str) -> dict[str, Any]:
        return dict(self._graph.get_state(self._config(checkpoint)).values)

    def _config(self, checkpoint: str) -> RunnableConfig:
        thread_id, checkpoint_id = checkpoint.split(":")
        return {"configurable": {"thread_id": thread_id, "checkpoint_id": checkpoint_id, "run": secrets.token_hex(6)}}
