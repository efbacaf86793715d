"""The same assistant written the usual way: five model calls, the whole history, and LangGraph's default durability.

It is given every fair advantage: short prompts, compressed checkpoints, only the best eight products, no inbox or
outbox, and its reply is sent before it extracts memories.
"""

import json
import time
from collections.abc import Sequence
from typing import Any

import httpx
from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_openai import ChatOpenAI
from langgraph.graph import START, MessagesState, StateGraph
from langgraph_checkpoint_aws import DynamoDBSaver
from pydantic import BaseModel, Field

from harness.metered.harness import Harness, Turn
from harness.metered.script import Line
from harness.metered.units import Ledger
from regulars.agent.actions import open_routes
from regulars.agent.context import Setup
from regulars.domain.products import Product
from regulars.ports import MessagePart


class Route(BaseModel):
    route: str = Field(description="The name of the route that fits the last message.")


class Analysis(BaseModel):
    details: list[str] = Field(description="Codes of the topics needed to answer.")
    wants: str = Field(description="Search words for the products wanted, if any.")


class Verdict(BaseModel):
    broken: list[str] = Field(description="Each rule that the reply breaks.")


class Memories(BaseModel):
    remember: list[str] = Field(description="Lasting facts that the customer has newly stated.")


class State(MessagesState):
    channel: str
    address: str
    route: str
    data: list[str]
    broken: list[str]
    memories: list[str]


def search(products: Sequence[Product], wants: str) -> list[Product]:
    words = wants.lower().split()

    def matches(product: Product) -> int:
        text = f"{product.name} {product.category} {product.description}".lower()
        return sum(word in text for word in words)

    return sorted(products, key=matches, reverse=True)[:8] if words else []


class Baseline:
    """It serves the stand's business, on the stand's table of checkpoints, model and platforms."""

    def __init__(self, harness: Harness) -> None:
        self._app, self._outside, self._ledger = harness.app, harness.outside, Ledger()
        settings, shop = harness.app.settings, harness.app.store.shop
        self._business, self._products = shop.business(), shop.catalog().products
        self._model = ChatOpenAI(
            model="loopback",
            base_url=settings.openai_base_url,
            api_key="none",
            http_client=httpx.Client(trust_env=False),
        )
        saver = DynamoDBSaver(settings.regulars_checkpoints, harness.app.session, enable_checkpoint_compression=True)
        self._ledger.watch(saver.client)
        graph = StateGraph(State)
        graph.add_sequence([self.route, self.analyze, self.generate, self.enforce, self.send, self.extract_memory])
        self._graph = graph.add_edge(START, "route").compile(checkpointer=saver)

    def _ask(self, task: str, state: State, form: type[BaseModel] | None = None) -> Any:
        known = "; ".join(state.get("memories", []))
        system = f"You work for {self._business.name}. {self._business.about}\n{task}\nAbout the customer: {known}"
        model = self._model.with_structured_output(form) if form else self._model
        return model.invoke([SystemMessage(system), *state["messages"]])

    def route(self, state: State) -> dict[str, Any]:
        routes = open_routes(Setup(self._business, bool(self._products), bool(self._business.records)))
        listed = "\n".join(f"- {name}: {route.description}" for name, route in routes.items())
        return {"route": self._ask(f"Classify the last message.\n{listed}", state, Route).route}

    def analyze(self, state: State) -> dict[str, Any]:
        details = self._business.details
        topics = "\n".join(f"- {code}: {detail.title}" for code, detail in details.items())
        found = self._ask(f"Say what is needed to answer the last message.\n{topics}", state, Analysis)
        products = [f"{p.name}, {p.price}: {p.description[:110]}" for p in search(self._products, found.wants)]
        return {"data": [*(details[code].text for code in found.details), *products]}

    def generate(self, state: State) -> dict[str, Any]:
        examples = json.dumps([example.model_dump() for example in self._business.examples])
        task = f"Reply in this voice: {self._business.voice}\nExamples: {examples}\nUse only: {state['data']}"
        return {"messages": [AIMessage(self._ask(task, state).content)]}

    def enforce(self, state: State) -> dict[str, Any]:
        task = f"Check our last reply. It may offer nothing unsafe for the customer, and state only: {state['data']}"
        return {"broken": self._ask(task, state, Verdict).broken}

    def send(self, state: State) -> None:
        reply = state["messages"][-1]
        self._app.channels[state["channel"]].send(MessagePart(key=reply.id, to=state["address"], text=reply.content))

    def extract_memory(self, state: State) -> dict[str, Any]:
        found = self._ask("List what is worth remembering from the last message.", state, Memories)
        return {"memories": [*state.get("memories", []), *found.remember]}

    def remember(self, address: str, texts: Sequence[str], memories: Sequence[str]) -> None:
        messages = [(AIMessage if number % 2 else HumanMessage)(text) for number, text in enumerate(texts)]
        self._graph.update_state(_thread(address), {"messages": messages, "memories": memories}, "extract_memory")

    def says(self, channel: str, address: str, line: Line) -> Turn:
        outside = self._outside
        outside.line = line
        outside.inbound.message(channel, address, line.text)  # Opens the platform's window for a reply.
        self._ledger.take()
        calls, started, cpu = len(outside.calls), time.perf_counter(), time.process_time()
        self._graph.invoke({"messages": [line.text], "channel": channel, "address": address}, _thread(address))
        return Turn(
            cpu_seconds=time.process_time() - cpu,
            runner_seconds=time.perf_counter() - started,
            to_send=outside.sent_at[-1] - started,
            calls=outside.calls[calls:],
            units=self._ledger.take(),
        )


def _thread(address: str) -> Any:
    return {"configurable": {"thread_id": address}}
