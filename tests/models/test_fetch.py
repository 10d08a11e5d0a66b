"""`pull` runs in its own process, with the real hub client, against a small hub on loopback."""

import hashlib
import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from vaultkit.errors import ModelError
from vaultkit.models.fetch import pull
from vaultkit.models.locate import DEFAULT_MODEL, find_model

pytestmark = pytest.mark.usefixtures("cache_model")

PULL = """
from vaultkit.errors import ModelError
from vaultkit.models.fetch import pull
try:
    print(pull())
except ModelError as error:
    print(error)
"""


def pull_from(port):
    environment = {name: value for name, value in os.environ.items() if not name.startswith("HF_")}
    environment |= {
        "HF_HUB_CACHE": os.environ["HF_HUB_CACHE"],
        "HF_ENDPOINT": f"http://127.0.0.1:{port}",
        "HF_HUB_DISABLE_TELEMETRY": "1",
        "no_proxy": "127.0.0.1",
    }
    return subprocess.check_output(
        [sys.executable, "-c", PULL], env=environment, text=True, timeout=60
    ).strip()


@pytest.fixture
def hub(model_folder):
    state = SimpleNamespace(
        files={f.name: f.read_bytes() for f in model_folder.iterdir()}, sent=[], status=200
    )

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            name = self.path.split("/", 5)[-1]
            data = state.files.get(name, b"")
            self.send_response(state.status if data else 404)
            if not data:
                self.send_header("X-Error-Code", "EntryNotFound")
            self.send_header("X-Repo-Commit", "b" * 40)
            self.send_header("ETag", hashlib.sha256(data).hexdigest())
            self.send_header("Content-Length", str(len(data)))
            self.end_headers()
            if self.command == "GET":
                state.sent.append(name)
                self.wfile.write(data)

        do_GET = do_HEAD

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        state.port = server.server_port
        yield state
        server.shutdown()


@pytest.fixture
def dead_port():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        yield reserved.getsockname()[1]


def test_a_pulled_model_is_found_and_a_damaged_one_repaired(hub, model_folder):
    folder = pull_from(hub.port)
    model, warning = find_model(None)
    assert (str(model.folder), model.name, warning) == (folder, DEFAULT_MODEL, None)
    assert model.fingerprint == find_model(str(model_folder))[0].fingerprint
    weights = model.folder / "model.safetensors"
    weights.write_bytes(b"damaged")
    assert pull_from(hub.port) == folder
    assert weights.read_bytes() == hub.files["model.safetensors"]


def test_the_layout_of_sentence_transformers(hub):
    hub.files = {f"0_StaticEmbedding/{name}": data for name, data in hub.files.items()}
    assert pull_from(hub.port) == str(find_model(None)[0].folder.parent)


def test_a_transformer_is_refused_before_its_weights_are_sent(hub):
    hub.files["config.json"] = json.dumps({"architectures": ["BertModel"], "num_hidden_layers": 6}).encode()
    assert "neither a model2vec model nor" in pull_from(hub.port)
    assert "model.safetensors" not in hub.sent


def test_a_refusal_names_the_cause_and_the_cure(hub):
    hub.status = 403
    message = pull_from(hub.port)
    assert "403" in message and "`vaultkit model distill`" in message


def test_offline_names_the_cure(dead_port):
    message = pull_from(dead_port)
    assert message.startswith("Cannot download") and "`vaultkit model distill`" in message


def test_offline_a_cached_copy_will_do(dead_port, cache_model, model_folder):
    folder = cache_model(DEFAULT_MODEL, model_folder)
    assert pull_from(dead_port) == str(folder)


@pytest.mark.parametrize("name", ["", "/some/folder", "a/b/c", "../x", "two words"])
def test_only_a_hub_name_is_pulled(name):
    with pytest.raises(ModelError, match="not a hub name"):
        pull(name)
