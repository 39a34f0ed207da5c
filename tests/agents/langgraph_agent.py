"""An AG-UI agent on LangGraph, with no model.

/legacy has the adapter's defaults, and /outcome also sends the 1.0 interrupt outcome.
The user's text picks the question: "form", "expired", "typed", "two", or any other for a bare string.
/approval is a LangChain agent with a scripted model, whose one tool needs an approval.
"""
import json, logging, os, uuid

os.environ["LANGSMITH_TRACING"] = "false"
logging.disable(logging.WARNING)
from ag_ui_langgraph import LangGraphAgent, add_langgraph_fastapi_endpoint
from fastapi import FastAPI
from langchain.agents import create_agent
from langchain.agents.middleware import HumanInTheLoopMiddleware
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.types import interrupt

from serving import serve

CITY = {"type": "string", "oneOf": [{"const": "osaka", "title": "Osaka"}, {"const": "kyoto", "title": "Kyoto"}]}
SCHEMA = {"type": "object", "properties": {"city": CITY}, "required": ["city"]}
FORM = {"reason": "input_required", "message": "Where to?", "responseSchema": SCHEMA}
QUESTIONS = {"form": FORM, "expired": {**FORM, "expiresAt": "2020-01-01T00:00:00Z"}}


def said(answer):
    return {"messages": [AIMessage(f"Got {json.dumps(answer)}")]}


def first(state):
    text = state["messages"][-1].content
    if text == "typed":
        return said(interrupt("Where to?", response_schema=SCHEMA))
    return said(interrupt(QUESTIONS.get(text, "What is your name?")))


def second(state):
    return said(interrupt("And your age?")) if state["messages"][-1].content == "two" else {}


def send_mail(to: str, subject: str) -> str:
    """Sends a mail."""
    return f"sent '{subject}' to {to}"


class Scripted(BaseChatModel):
    @property
    def _llm_type(self):
        return "scripted"

    def bind_tools(self, tools, **_):
        return self

    def _generate(self, messages, *_, **__):
        call = {"id": uuid.uuid4().hex[:8], "name": "send_mail", "args": {"to": "ada@example.com", "subject": "Hello"}}
        last = messages[-1]
        reply = AIMessage(f"Result: {last.content}") if last.type == "tool" else AIMessage("", tool_calls=[call])
        return ChatResult(generations=[ChatGeneration(message=reply)])


graph = StateGraph(MessagesState).add_node(first).add_node(second).add_edge(START, "first").add_edge(START, "second")
app = FastAPI()
for name in ("legacy", "outcome"):
    compiled = graph.compile(checkpointer=InMemorySaver())
    agent = LangGraphAgent(name=name, graph=compiled, emit_interrupt_outcome=name == "outcome")
    add_langgraph_fastapi_endpoint(app, agent, f"/{name}")
approvals = HumanInTheLoopMiddleware(interrupt_on={"send_mail": True})
mailer = create_agent(Scripted(), [send_mail], middleware=[approvals], checkpointer=InMemorySaver())
add_langgraph_fastapi_endpoint(app, LangGraphAgent(name="approval", graph=mailer), "/approval")
serve(app)
