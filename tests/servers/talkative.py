"""Stdio server on FastMCP 4.x that logs, in both eras. Its tool `fail` raises, which prints a traceback."""
import asyncio
import os
import sys

os.environ["FASTMCP_CHECK_FOR_UPDATES"] = "off"
os.environ["FASTMCP_TELEMETRY_MODE"] = "off"

from fastmcp import Context, FastMCP

mcp = FastMCP("talkative")


@mcp.tool
async def fail(ctx: Context, password: str) -> str:
    await ctx.debug(f"signing in with {password}", logger_name="door")
    await ctx.warning("two\n  lines")
    print(f"printed {password}", file=sys.stderr, flush=True)
    return {}["missing"]


@mcp.tool
async def fail_at_length(password: str) -> str:
    await asyncio.sleep(0.3)
    raise RuntimeError("cannot reach https://db.example/" + "x" * 40 + password)


mcp.run(show_banner=False)
