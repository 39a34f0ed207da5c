"""An AG-UI agent on pydantic-ai with a scripted model.

The user's text picks the script: "mail" (one approval), "two" (two at once),
"front" (calls the client's first tool). Anything else is echoed.
"""
import json, os, uuid

os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")
from pydantic_ai import Agent, DeferredToolRequests
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.ui.ag_ui import AGUIAdapter
from starlette.applications import Starlette
from starlette.routing import Route

from serving import serve


def call(name, **args):
    return DeltaToolCall(name=name, json_args=json.dumps(args), tool_call_id=uuid.uuid4().hex[:8])


async def script(messages, info):
    parts = messages[-1].parts
    results = [str(part.content) for part in parts if part.part_kind == "tool-return"]
    text = str(parts[-1].content)
    if results:
        yield "Result: "
        yield "; ".join(results)
    elif text in ("mail", "two"):
        people = ["ada@example.com", "bob@example.com"][: 2 if text == "two" else 1]
        yield {i: call("send_mail", to=to, subject="Hello") for i, to in enumerate(people)}
    elif text == "front":
        yield {0: call(next(tool.name for tool in info.function_tools if tool.name != "send_mail"))}
    else:
        yield f"You said: {text}"


agent = Agent(FunctionModel(stream_function=script), output_type=[str, DeferredToolRequests])


@agent.tool_plain(requires_approval=True)
def send_mail(to: str, subject: str) -> str:
    return f"sent '{subject}' to {to}"


async def run(request):
    return await AGUIAdapter.dispatch_request(request, agent=agent)


app = Starlette(routes=[Route("/", run, methods=["POST"])])
serve(app)
