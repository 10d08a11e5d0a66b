import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from tests.mcp_client import NEWEST, SERVE, serve_http
from vaultkit import ConfigError
from vaultkit.policy.gate import Gate
from vaultkit.server.http import MAX_REQUEST_BYTES
from vaultkit.server.loopback import Address, listen, loopback_address
from vaultkit.server.token import bearer_token, token_path

LIST_TOOLS = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "tools/list"}).encode()


def request(server, headers, path="/mcp", method="POST", body=LIST_TOOLS):
    connection = HTTPConnection("127.0.0.1", urlsplit(server.url).port, timeout=30)
    usual = {"Content-Type": "application/json", "Accept": "application/json, text/event-stream"}
    try:
        connection.request(method, path, body, usual | headers)
        response = connection.getresponse()
        return response.status, response.read().decode()
    finally:
        connection.close()


def test_twenty_clients_on_both_protocols_each_get_their_own_answers(make_vault, tmp_path):
    vault = make_vault({f"wiki/Note {n}.md": f"# Note {n}\n\nOn topic{chr(97 + n) * 3}." for n in range(20)})
    versions = ["2025-06-18", NEWEST] * 10
    log = tmp_path / "log"
    with serve_http("--vault", vault, "--access-log", log) as server, ExitStack() as stack:
        clients = [stack.enter_context(server.connect(version)) for version in versions]
        assert [each.client.protocol_version for each in clients] == versions

        def work(n):
            for _ in range(3):
                found = clients[n].answer("search_knowledge", query=f"topic{chr(97 + n) * 3}")["results"]
                assert [each["path"] for each in found] == [f"wiki/Note {n}.md"]
                assert clients[n].read(f"vault://note/wiki/Note%20{n}.md").startswith(f"# Note {n}\n")

        with ThreadPoolExecutor(20) as pool:
            list(pool.map(work, range(20)))
        assert server.stderr().count("\n") == 1
    assert len([json.loads(line) for line in log.read_text().splitlines()]) == 120


def test_only_a_local_request_with_the_token_gets_through(vault):
    with serve_http("--vault", vault) as server:
        port = urlsplit(server.url).port
        good = {"Authorization": f"Bearer {server.token}"}
        for headers, status in [
            (good, 200),
            (good | {"Origin": f"http://localhost:{port}", "Host": f"localhost:{port}"}, 200),
            ({}, 401),
            ({"Authorization": "Bearer "}, 401),
            ({"Authorization": "Bearer é"}, 401),
            ({"Authorization": f"Basic {server.token}"}, 401),
            ({"Authorization": f"Bearer {server.token[:-1]}"}, 401),
            (good | {"Origin": "https://foreign.example"}, 403),
            (good | {"Origin": f"http://localhost:{port + 1}"}, 403),
            (good | {"Origin": "null"}, 403),
            (good | {"Host": f"foreign.example:{port}"}, 421),
            (good | {"Host": f"localhost.foreign.example:{port}"}, 421),
        ]:
            code, text = request(server, headers)
            assert (code, "search_knowledge" in text) == (status, status == 200), headers
        assert request(server, good | {"Content-Length": str(MAX_REQUEST_BYTES + 1)})[0] == 413
        assert request(server, good, body=iter([b" " * MAX_REQUEST_BYTES, b" "]))[0] == 413
        assert request(server, good, body=b"{")[0] == 400
        assert request(server, good, "/other")[0] == 404
        assert request(server, {}, "/healthz", "GET", None) == (200, '{"status":"ok"}')
        assert request(server, {"Host": "foreign.example"}, "/healthz", "GET", None)[0] == 421
        assert server.token not in server.stderr()
        server.process.terminate()
        assert server.process.wait(15) == 0


@pytest.mark.parametrize("host", ["0.0.0.0", "::", "", "0", "192.0.2.1", "localhost.example"])
def test_any_other_bind_address_is_refused_before_a_socket_exists(host, monkeypatch):
    monkeypatch.setattr(socket, "socket", lambda *_, **__: pytest.fail("A socket was made."))
    with pytest.raises(ConfigError, match="this machine alone"):
        listen(Address(host, 0))
    assert loopback_address("localhost") == "127.0.0.1"


def test_a_port_in_use_or_without_http_is_one_sentence(vault):
    with listen(Address("127.0.0.1", 0)) as taken:
        command = [*SERVE, "--vault", vault, "--port", str(taken.getsockname()[1])]
        for extra, code, cure in [(["--http"], 1, "choose another with --port"), ([], 2, "add --http")]:
            done = subprocess.run([*command, *extra], capture_output=True, text=True, input="")
            assert (done.returncode, done.stderr.count("\n")) == (code, 1)
            assert cure in done.stderr


def test_the_token_is_made_once_and_replaced_when_others_could_read_it(vault):
    gate = Gate(vault, ())
    tokens = [bearer_token(gate)]
    assert bearer_token(gate) == tokens[0]
    for spoil in (lambda path: path.chmod(0o644), lambda path: path.write_text("")):
        spoil(token_path())
        token = bearer_token(gate)
        assert token not in tokens
        assert len(token) >= 32
        assert token_path().stat().st_mode & 0o777 == 0o600
        tokens.append(token)


def test_the_token_is_never_kept_in_the_vault(home):
    with pytest.raises(ConfigError, match="would lie in the vault"):
        bearer_token(Gate(home, ()))
    assert not token_path().exists()
