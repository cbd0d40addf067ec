"""A server on the Python SDK: stdio, or Streamable HTTP on $PORT when given "http"."""

import os
import sys
from typing import Literal

from mcp.server.fastmcp import FastMCP
from pydantic import BaseModel

server = FastMCP("python-sdk", port=int(os.environ.get("PORT", "0")), log_level="CRITICAL")


class Shelf(BaseModel):
    label: str
    below: list["Shelf"] = []


@server.tool()
def find(shelf: Shelf, size: tuple[int, int], order: Literal["up", "down"] | None) -> list[Shelf]:
    """Find shelves."""
    return [shelf]


@server.resource("shelf://{label}")
def read_shelf(label: str) -> str:
    """One shelf."""
    return label


server.run("streamable-http" if "http" in sys.argv else "stdio")
