"""Running one call: what the client is told, and what only the owner is."""

import logging
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

from vaultkit.errors import ConfigError, NotReadyError, RequestError, VaultkitError, did_you_mean
from vaultkit.retrieval.budget import compact
from vaultkit.server import resources
from vaultkit.server.access_log import AccessLog
from vaultkit.server.opening import LateVault
from vaultkit.server.tools import Tool

log = logging.getLogger("vaultkit")

BAD_SETTINGS = "The vault's settings are invalid or missing; ask the owner to run `vaultkit doctor`."
FAILED = "The call failed inside the server; ask the owner to read its log and run `vaultkit doctor`."
UNLOGGED = "The access log cannot be written, so nothing is served; ask the owner to free some disk space."


class Reply(NamedTuple):
    text: str
    answer: Mapping[str, Any] | None = None  # None for a failure
    callers_fault: bool = False


class Calls:
    """The methods block, and any number of threads may be in them."""

    def __init__(self, vault: LateVault, tools: Sequence[Tool], access_log: AccessLog | None) -> None:
        self.vault = vault
        self.tools = {tool.name: tool for tool in tools}
        self._access_log = access_log

    def call_tool(self, name: str, arguments: Mapping[str, Any]) -> Reply:
        def work() -> Reply:
            if name not in self.tools:
                cure = did_you_mean(name, self.tools) or f" The tools are {', '.join(self.tools)}."
                raise RequestError(f'There is no tool "{name[:100]}".{cure}')
            keywords = self.tools[name].keywords(arguments)
            answer = getattr(self.vault.open(), name)(**keywords)
            return Reply(compact(answer), answer)

        return self._run(name, arguments, work)

    def read_resource(self, uri: str) -> Reply:
        def work() -> Reply:
            answer = resources.read_note(self.vault.open(), self.vault.budgets(), uri)
            return Reply(resources.as_text(answer), answer)

        return self._run("resources/read", {"uri": uri}, work)

    def _run(self, name: str, arguments: Mapping[str, Any], work: Callable[[], Reply]) -> Reply:
        try:
            reply = work()
            reply.text.encode()  # text that is not Unicode must fail here: in the transport it ends the server
            self.vault.recheck_prefixes()
        except Exception as error:
            reply = _failure(error)
        if self._access_log:
            try:
                self._access_log.record(name, arguments, reply.answer, reply.text)
            except OSError as error:
                log.error("The access log cannot be written (%s), so the call is refused.", error)
                return Reply(UNLOGGED)
        return reply


def _failure(error: Exception) -> Reply:
    if isinstance(error, RequestError | NotReadyError):
        return Reply(str(error).encode(errors="replace").decode(), None, isinstance(error, RequestError))
    # Any other message may name a protected prefix or a path of this machine.
    log.error("%s", error, exc_info=None if isinstance(error, VaultkitError) else error)
    return Reply(BAD_SETTINGS if isinstance(error, ConfigError) else FAILED)
