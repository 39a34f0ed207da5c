"""An AG-UI agent on Microsoft Agent Framework with a scripted model.

Any text leads to one tool approval.
"""
import os, uuid

os.environ["AGENT_FRAMEWORK_USER_AGENT_DISABLED"] = "true"
os.environ["ENABLE_INSTRUMENTATION"] = "false"
from agent_framework import Agent, BaseChatClient, ChatResponse, ChatResponseUpdate, Content
from agent_framework import FunctionInvocationLayer, ResponseStream, tool
from agent_framework_ag_ui import add_agent_framework_fastapi_endpoint
from fastapi import FastAPI

from serving import serve


@tool(approval_mode="always_require")
def send_mail(to: str, subject: str) -> str:
    """Sends a mail."""
    return f"sent '{subject}' to {to}"


class Scripted(FunctionInvocationLayer, BaseChatClient):
    def _inner_get_response(self, *, messages, **_):
        results = [str(c.result) for m in messages for c in m.contents if c.type == "function_result"]
        arguments = '{"to": "ada@example.com", "subject": "Hello"}'
        call = Content.from_function_call(call_id=uuid.uuid4().hex[:8], name="send_mail", arguments=arguments)

        async def updates():
            content = Content.from_text(f"Result: {results[-1]}") if results else call
            yield ChatResponseUpdate(role="assistant", contents=[content])

        return ResponseStream(updates(), finalizer=ChatResponse.from_updates)


app = FastAPI()
agent = Agent(client=Scripted(), name="mailer", tools=[send_mail])
add_agent_framework_fastapi_endpoint(app, agent, "/", single_user=True)
serve(app)
