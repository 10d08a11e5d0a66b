"""MCP's methods, on the SDK's low-level server."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any

from mcp import MCPError, types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from vaultkit import __version__
from vaultkit.errors import RequestError
from vaultkit.server import prompts, resources
from vaultkit.server.calls import Calls
from vaultkit.server.pipes import standard_streams

_MOST_CALLS = 64
# The vault opens soon after the tools are listed, or after a while for a client that never asks.
_AFTER_LISTING_SECONDS = 0.02
_AFTER_START_SECONDS = 1.0
_READ_ONLY = types.ToolAnnotations(
    read_only_hint=True, destructive_hint=False, idempotent_hint=True, open_world_hint=False
)
_MARKDOWN = "text/markdown"


class Handlers:
    def __init__(self, calls: Calls, one_client: bool) -> None:
        self._one_client = one_client
        self._calls = calls
        # Not the transport's pool: calls that wait for the index must not hold up its reads and writes.
        self._pool = ThreadPoolExecutor(_MOST_CALLS, "vaultkit-call")

    def warm_after(self, seconds: float) -> None:
        asyncio.get_running_loop().call_later(seconds, self._pool.submit, self._calls.vault.warm)

    async def list_tools(self, _context: object, _params: object) -> types.ListToolsResult:
        self.warm_after(_AFTER_LISTING_SECONDS)
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.input_schema(),
                annotations=_READ_ONLY,
            )
            for tool in self._calls.tools.values()
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(self, _context: object, params: types.CallToolRequestParams) -> Any:
        call = partial(self._calls.call_tool, params.name, params.arguments or {})
        # Crossing to a thread and back is a tenth of a search, and there is no other client to hold up.
        if self._one_client and params.name == "search_knowledge" and self._calls.vault.searches_at_once():
            reply = call()
        else:
            reply = await asyncio.wrap_future(self._pool.submit(call))
        # In wire form: the SDK validates it anyway, and a model would be copied twice more.
        result = {
            "resultType": "complete",
            "content": [{"type": "text", "text": reply.text}],
            "isError": reply.answer is None,
        }
        return result if reply.answer is None else {**result, "structuredContent": reply.answer}

    async def list_resources(self, _context: object, _params: object) -> types.ListResourcesResult:
        # Clients fetch this list whole, and a vault has thousands of notes.
        return types.ListResourcesResult(resources=[])

    async def list_templates(self, _context: object, _params: object) -> types.ListResourceTemplatesResult:
        note = types.ResourceTemplate(
            name="note",
            uri_template=resources.TEMPLATE,
            description="A note's text, or one section of it, within the vault's budgets.",
            mime_type=_MARKDOWN,
        )
        return types.ListResourceTemplatesResult(resource_templates=[note])

    async def read_resource(
        self, _context: object, params: types.ReadResourceRequestParams
    ) -> types.ReadResourceResult:
        reply = await asyncio.wrap_future(self._pool.submit(self._calls.read_resource, params.uri))
        if reply.answer is None:
            raise MCPError(types.INVALID_PARAMS if reply.callers_fault else types.INTERNAL_ERROR, reply.text)
        text = types.TextResourceContents(uri=params.uri, mime_type=_MARKDOWN, text=reply.text)
        return types.ReadResourceResult(contents=[text])

    async def list_prompts(self, _context: object, _params: object) -> types.ListPromptsResult:
        listed = [
            types.Prompt(
                name=each.name,
                description=each.description,
                arguments=[types.PromptArgument(name=each.argument, description=each.meaning, required=True)],
            )
            for each in prompts.PROMPTS
        ]
        return types.ListPromptsResult(prompts=listed)

    async def get_prompt(
        self, _context: object, params: types.GetPromptRequestParams
    ) -> types.GetPromptResult:
        try:
            prompt = prompts.find_prompt(params.name)
            content = types.TextContent(text=prompt.text(params.arguments or {}))
        except RequestError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from error
        return types.GetPromptResult(
            description=prompt.description, messages=[types.PromptMessage(role="user", content=content)]
        )


def make_server(handlers: Handlers, core: bool) -> Server[Any]:
    """With `core`, the server of `knowledge-vault-mcp`, which has tools alone."""
    server: Server[Any] = Server(
        "knowledge-vault-mcp" if core else "vaultkit",
        version=__version__,
        instructions=prompts.CORE_INSTRUCTIONS if core else prompts.INSTRUCTIONS,
        get_tool_input_schema=lambda _: None,  # no argument travels in an HTTP header
        on_list_tools=handlers.list_tools,
        on_call_tool=handlers.call_tool,
        on_list_resources=None if core else handlers.list_resources,
        on_list_resource_templates=None if core else handlers.list_templates,
        on_read_resource=None if core else handlers.read_resource,
        on_list_prompts=None if core else handlers.list_prompts,
        on_get_prompt=None if core else handlers.get_prompt,
    )
    server.middleware.clear()  # tracing
    return server


async def serve_stdio(handlers: Handlers, server: Server[Any]) -> None:
    """Returns when the client closes stdin."""
    handlers.warm_after(_AFTER_START_SECONDS)
    async with stdio_server(*await standard_streams()) as (incoming, outgoing):
        await server.run(incoming, outgoing, server.create_initialization_options())
