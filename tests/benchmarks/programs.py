"""Running and timing programs, and talking to MCP servers with no client library in the measurement."""

import json
import subprocess
import tempfile
import time
from contextlib import suppress

import psutil

MB = 2**20


def seconds(command, env):
    start = time.perf_counter()
    subprocess.run(command, env=env, check=True, capture_output=True)
    return time.perf_counter() - start


def resident_mb(pid):
    """Of a process and all its children together."""
    total = 0
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        for each in (process, *process.children(recursive=True)):
            with suppress(psutil.Error):
                total += each.memory_info().rss
    return total / MB


def seconds_and_peak_mb(command, env):
    start, peak = time.perf_counter(), 0
    with subprocess.Popen(command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, resident_mb(process.pid))
            with suppress(subprocess.TimeoutExpired):
                process.wait(0.1)
    assert process.returncode == 0, command
    return time.perf_counter() - start, peak


class Server:
    """An MCP server over stdio. `start_seconds` runs from the launch to the answer to tools/list."""

    def __init__(self, command, env):
        start = time.perf_counter()
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = subprocess.Popen(
            command, env=env, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=self._errors
        )
        self._id = 0
        client = {"name": "benchmark", "version": "1"}
        self.request(
            "initialize", {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": client}
        )
        self._send({"method": "notifications/initialized"})
        self.tools = self.request("tools/list", {})["tools"]
        self.start_seconds = time.perf_counter() - start

    def __enter__(self):
        return self

    def __exit__(self, *_):
        with suppress(subprocess.TimeoutExpired):
            self.process.communicate(timeout=3)
        self.process.kill()
        self._errors.close()

    def _send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        self.process.stdin.flush()

    def request(self, method, params):
        self._id += 1
        self._send({"id": self._id, "method": method, "params": params})
        while (message := json.loads(self.process.stdout.readline())).get("id") != self._id:
            pass
        return message["result"]

    def call(self, tool, arguments):
        result = self.request("tools/call", {"name": tool, "arguments": arguments})
        assert not result.get("isError"), result
        return result

    def milliseconds(self, tool, arguments):
        start = time.perf_counter()
        self.call(tool, arguments)
        return 1000 * (time.perf_counter() - start)
