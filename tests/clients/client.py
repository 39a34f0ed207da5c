"""An MCP client on the official Python SDK 2.x, with no elicitation capability.

Run with the Python of the py_mcp2 server: python client.py 2025|2026 COMMAND [ARG...]
It reads and writes the same lines as client.mjs.
"""

import json
import os
import sys

import anyio
from mcp import Client, StdioServerParameters
from mcp.types import Implementation


async def serve(client: Client, request: dict) -> None:
    try:
        if "tool" in request:
            result = await client.call_tool(request["tool"], request.get("arguments", {}))
        else:
            lists = {
                "tools": client.list_tools,
                "prompts": client.list_prompts,
                "resources": client.list_resources,
                "resourceTemplates": client.list_resource_templates,
            }
            result = await lists[request["list"]]()
        reply = {"result": result.model_dump(mode="json", by_alias=True, exclude_none=True)}
    except Exception as error:
        reply = {"error": str(error)}
    print(json.dumps({"id": request["id"], **reply}), flush=True)


async def main() -> None:
    era, command, *args = sys.argv[1:]
    server = StdioServerParameters(command=command, args=args, env={"MIDCALL_HOME": os.environ["MIDCALL_HOME"]})
    identity = Implementation(name=f"Python {era}", version="1.0.0")
    mode = "auto" if era == "2026" else "legacy"
    async with Client(server, mode=mode, client_info=identity) as client, anyio.create_task_group() as calls:
        while line := await anyio.to_thread.run_sync(sys.stdin.readline):
            calls.start_soon(serve, client, json.loads(line))
        calls.cancel_scope.cancel()


anyio.run(main)
