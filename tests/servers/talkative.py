"""Stdio server on FastMCP 4.x that logs, in both eras. Its tool `fail` raises, which prints a traceback."""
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


mcp.run(show_banner=False)
