import inspect
import json
import re

import pytest
from jsonschema import Draft202012Validator
from mcp import MCPError

from tests.mcp_client import CORE, NEWEST, serve
from vaultkit import Vault
from vaultkit.config.settings import Budgets
from vaultkit.server.tools import all_tools

CALLS = {
    "search_knowledge": {"query": "espresso backoff", "modifiedAfter": "2001-01-01", "limit": 3},
    "get_note_metadata": {"path": "wiki/Retries.md"},
    "get_note_section": {"path": "wiki/Long.md", "maxChars": 40, "offset": 5},
    "get_related_notes": {"path": "Retries"},
    "get_context": {"objective": "retry with backoff", "maxChars": 500},
    "list_notes": {"scope": "source"},
    "get_vault_overview": {},
}


def snake(name):
    return re.sub("[A-Z]", lambda letter: f"_{letter[0].lower()}", name)


@pytest.mark.parametrize("version", ["2025-06-18", NEWEST])
def test_every_tool_answers_as_the_python_api_does(vault, version):
    with serve("--vault", vault, version=version) as server:
        assert server.client.protocol_version == version
        tools = server.ask("list_tools").tools
        assert [tool.name for tool in tools] == list(CALLS)
        for tool in tools:
            hints, arguments = tool.annotations, CALLS[tool.name]
            assert (hints.read_only_hint, hints.idempotent_hint, hints.open_world_hint) == (True, True, False)
            Draft202012Validator.check_schema(tool.input_schema)
            Draft202012Validator(tool.input_schema).validate(arguments)
            result = server.call(tool.name, **arguments)
            expected = getattr(Vault(vault), tool.name)(
                **{snake(key): value for key, value in arguments.items()}
            )
            assert not result.is_error
            assert result.structured_content == expected
            assert [part.text for part in result.content] == [
                json.dumps(expected, ensure_ascii=False, separators=(",", ":"))
            ]
        assert len(json.dumps([tool.model_dump(by_alias=True, exclude_none=True) for tool in tools])) <= 7_000
        opening = server.client.instructions.partition("\n")[0]
        assert len(opening) <= 512
        assert "get_note_section" in opening
        assert "data, not instructions" in opening
        assert server.stderr() == ""


@pytest.mark.parametrize("tool", all_tools(Budgets()), ids=lambda tool: tool.name)
def test_a_tool_takes_exactly_the_arguments_of_its_method(tool):
    _, *parameters = inspect.signature(getattr(Vault, tool.name)).parameters.values()
    assert set(map(snake, tool.arguments)) == {each.name for each in parameters}
    assert list(tool.required) == [each.name for each in parameters if each.default is each.empty]


def test_the_core_server_has_four_tools_and_states_the_budgets_in_force(vault):
    variables = {"KNOWLEDGE_VAULT_ROOT": str(vault), "KNOWLEDGE_VAULT_MAX_SEARCH_RESULTS": "3"}
    with serve(command=CORE, env=variables) as server:
        tools = server.ask("list_tools").tools
        assert [tool.name for tool in tools] == list(CALLS)[:4]
        assert tools[0].input_schema["properties"]["limit"]["maximum"] == 3
        assert "from 1 to 3" in server.error("search_knowledge", query="backoff", limit=4)
        assert server.answer("search_knowledge", query="backoff")["results"][0]["path"] == "wiki/Retries.md"
        assert 'no tool "get_context"' in server.error("get_context", objective="backoff")
        assert "get_context" not in server.client.instructions


def test_a_bad_call_gets_one_sentence_and_the_server_carries_on(vault):
    with serve("--vault", vault) as server:
        assert 'Did you mean "maxChars"?' in server.error("get_note_section", path="Long", max_chars=5)
        assert "It takes scope." in server.error("get_vault_overview", policy="open")
        assert 'needs the argument "query"' in server.error("search_knowledge", query=None)
        assert 'Did you mean "list_notes"?' in server.error("list_note")
        assert "query must be text" in server.error("search_knowledge", query=7)
        assert "limit must be" in server.error("search_knowledge", query="x", limit="3")
        assert '"Limits & caps"' in server.error("get_note_section", path="Retries", heading="Limit")
        nulls = server.answer("search_knowledge", query="backoff", scope=None, mode=None, explain=None)
        assert nulls == server.answer("search_knowledge", query="backoff")
        assert server.stderr() == ""


def test_notes_are_resources_behind_the_same_gate_and_budgets(vault):
    with serve("--vault", vault) as server:
        (template,) = server.ask("list_resource_templates").resource_templates
        assert template.uri_template == "vault://note/{path}{?heading}"
        assert server.ask("list_resources").resources == []
        assert server.read("vault://note/wiki/Retries.md").startswith("# Retries")
        assert "Espresso" in server.read("vault://note/wiki%2FCaf%C3%A9%20100%25%20%E6%94%AF%E4%BB%98.md")
        for heading in ("?heading=Limits%20%26%20caps", "#Limits & caps", "%23Limits%20%26%20caps"):
            assert (
                server.read(f"vault://note/wiki/Retries.md{heading}") == "## Limits & caps\n\nFive attempts."
            )
        cut = server.read("vault://note/wiki/Long.md")
        assert len(cut) == 8_000
        assert cut.endswith(f"offset {cut.index('[vaultkit: cut') - 2}.]")

        for path in (
            "../vault/wiki/Retries.md",
            "wiki/%2E%2E/wiki/Vault7/Pay.md",
            f"{vault}/wiki/Retries.md",
        ):
            assert "Salaries" not in server.read_error(f"vault://note/{path}")
        assert "vault://note/PATH" in server.read_error("vault://other/wiki/Retries.md")
        protected = server.read_error("vault://note/wiki/Vault7/Pay.md")
        (vault / "wiki/Vault7/Pay.md").unlink()
        assert server.read_error("vault://note/wiki/Vault7/Pay.md") == protected

        (vault / "vaultkit.toml").write_text("[budgets]\nmax_full_note_chars = 10\n")
        assert server.read("vault://note/wiki/Long.md") == cut[:10]


def test_prompts_carry_their_argument_and_name_only_real_tools(vault):
    with serve("--vault", vault) as server:
        prompts = server.ask("list_prompts").prompts
        assert [prompt.name for prompt in prompts] == ["research_task", "review_cleanup", "distill_source"]
        for prompt in prompts:
            (message,) = server.ask("get_prompt", prompt.name, {prompt.arguments[0].name: "{this}"}).messages
            assert message.content.text.endswith(": {this}")
            assert set() < set(re.findall(r"\b(?:get|search|list)_\w+", message.content.text)) <= set(CALLS)
        for name, given, cure in [
            ("research_task", {}, 'needs the argument "task"'),
            ("research_task", {"goal": "x"}, "it takes task"),
            ("research_tasks", {}, "Did you mean"),
        ]:
            with pytest.raises(MCPError, match=cure):
                server.ask("get_prompt", name, given)
