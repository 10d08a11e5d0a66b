import pytest

from tests.sources.documents import claude, codex, log
from vaultkit.notes.parse import parse_note
from vaultkit.sources.document import Unfit
from vaultkit.sources.masking import masked

DIALOGUE = "## 1 User\n\nWhy retry?\n\n## 2 Assistant\n\nLet me look.\n\nBanks time out."
RANDOM = "a1B2c3D4" * 5  # keys are put together here, so that no scanner takes them for real


@pytest.mark.parametrize("name", ["a.jsonl", "a.json", "a.txt"])
def test_a_claude_code_log_gives_the_dialogue_alone(convert, name):
    data = log(
        {"type": "summary", "summary": "HIDDEN"},
        claude("user", "HIDDEN", isMeta=True),
        claude("user", "<system-reminder>HIDDEN</system-reminder>Why retry?"),
        claude(
            "assistant",
            [{"type": "thinking", "thinking": "HIDDEN"}, {"type": "text", "text": "Let me look."}],
        ),
        claude("assistant", [{"type": "tool_use", "input": {"text": "HIDDEN"}}]),
        claude("user", [{"type": "tool_result", "content": [{"type": "text", "text": "HIDDEN"}]}]),
        claude("user", "<bash-stdout>HIDDEN</bash-stdout><local-command-stdout>HIDDEN"),
        claude("assistant", "HIDDEN", isSidechain=True),
        claude("system", "HIDDEN"),
        claude("user", None),
        [1],
        claude("assistant", "Banks time out."),
    )
    assert convert(name, data + b'{"type": "us') == (DIALOGUE, None)


def test_a_codex_log_gives_the_dialogue_alone(convert):
    data = log(
        {"type": "session_meta", "payload": {"id": "1", "cwd": "HIDDEN"}},
        codex("developer", "HIDDEN"),
        codex("user", "<user_instructions>HIDDEN"),
        codex("user", "<environment_context>HIDDEN"),
        codex("user", "Why retry?"),
        {"type": "event_msg", "payload": {"type": "user_message", "message": "Why retry?"}},
        {"type": "response_item", "payload": {"type": "reasoning", "content": [{"text": "HIDDEN"}]}},
        codex("assistant", "Let me look."),
        {"type": "response_item", "payload": {"type": "function_call_output", "output": "HIDDEN"}},
        codex("assistant", "Banks time out."),
    )
    assert convert("rollout.jsonl", data).markdown == DIALOGUE


def test_a_log_without_dialogue_is_not_imported_raw(convert):
    with pytest.raises(Unfit, match="no dialogue"):
        convert("a.jsonl", log(claude("user", [{"type": "tool_result", "content": "output"}])))


def test_a_turn_cannot_swallow_the_next(convert):
    turns = [claude("user", "```\nopen"), claude("assistant", "<!-- \ud800"), claude("user", f"sk-{RANDOM}")]
    markdown, remark = convert("a.jsonl", log(*turns))
    assert [each.text for each in parse_note(markdown.encode()).headings] == [
        "1 User",
        "2 Assistant",
        "3 User",
    ]
    assert markdown.endswith("(masked)")
    assert "masked: 1" in remark


@pytest.mark.parametrize(
    ("text", "secret"),
    [
        *(
            ("Use {} now", prefix + RANDOM)
            for prefix in ("sk-ant-api03-", "ghp_", "xoxb-", "AIza", "hf_", "sk_live_")
        ),
        ("密钥是{}。", "sk-proj-" + RANDOM),
        ("id {}.", "AKIA" + "A1" * 8),
        ("jwt {} ok", f"eyJ{RANDOM}.{RANDOM}.{RANDOM}"),
        ("a\n{}\nb", f"-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\nab==\n-----END RSA PRIVATE KEY-----"),
        ("{}\n\nIt was cut", f"-----BEGIN PRIVATE KEY-----\n{RANDOM}\n{RANDOM}"),
        ("postgres://app:{}@db/shop", "p@ss"),
        ("-H 'Authorization: Bearer {}'", RANDOM),
        ("AWS_SECRET_ACCESS_KEY={}\n", f"{RANDOM}/+x"),
        ("DB_PASSWORD={} run", "swordfish"),
        ('"apiKey": "{}",', "correct horse"),
        ("my password is {}, ok", "hunter22"),
    ],
)
def test_secrets_are_masked(text, secret):
    assert masked(text.format(secret)) == (text.format("(masked)"), 1)


@pytest.mark.parametrize(
    "text",
    [
        "the task-scheduler-configuration-file and commit 3f9a1c2b7d4e3f9a1c2b7d4e3f9a1c2b7d4e3f9a",
        "token = sha256_of(user); max_tokens=100000; TOKEN=$GITHUB_TOKEN",
        "The token is expired. Bearer authentication is at https://example.com:8080/a@b",
    ],
)
def test_ordinary_text_is_not_masked(text):
    assert masked(text) == (text, 0)
