"""The dialogue in a Claude Code or Codex log.

Both formats change without notice, so only what is known to be dialogue is kept.
"""

import re
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any

from vaultkit.sources.document import Document, Unfit
from vaultkit.sources.markdown import contained
from vaultkit.sources.masking import masked

_CODEX_RECORDS = ("session_meta", "response_item", "event_msg", "turn_context")
_NOT_SAID = ("isMeta", "isSidechain", "isCompactSummary", "isApiErrorMessage")
_TEXT_PARTS = ("text", "input_text", "output_text")
_NOT_THE_USERS = ("<user_instructions>", "<environment_context>", "# AGENTS.md instructions for ")
# What the clients put into a message: reminders, the output of commands, the state of the editor.
_INSERTED = re.compile(
    r"<(system-reminder|local-command-\w+|bash-std(?:out|err)|task-notification|command-message|ide_\w+"
    r"|user-prompt-submit-hook|user_shell_command|turn_aborted|subagent_notification|skill)>.*?(?:</\1>|\Z)",
    re.S,
)
_WRAPPER = re.compile(r"</?(?:command-name|command-args|bash-input)>")
_REASONING = re.compile(r"\A\s*<(think(?:ing)?)>.*?(?:</\1>|\Z)", re.S)


def is_chat(records: list[Any]) -> bool:
    return any(
        _message(record) or ("payload" in record and record.get("type") in _CODEX_RECORDS)
        for record in records
        if isinstance(record, dict)
    )


def dialogue(records: list[Any]) -> Document:
    """Each turn has a numbered heading, so that a note can link to it."""
    sections, secrets = [], 0
    for number, (role, said) in enumerate(groupby(_turns(records), key=itemgetter(0)), 1):
        text, count = masked("\n\n".join(text for _, text in said))
        sections.append(f"## {number} {role.capitalize()}\n\n{contained(text)}")
        secrets += count
    if not sections:
        raise Unfit("The chat log holds no dialogue; name the log of a conversation.")
    remark = f"Keys or tokens masked: {secrets}. Read the note for any that were not recognised."
    return Document("\n\n".join(sections), remark if secrets else None)


def _message(record: dict[str, Any]) -> dict[str, Any] | None:
    kind = record.get("type")
    if kind in ("user", "assistant") and isinstance(message := record.get("message"), dict):
        return {"role": kind, **message}
    payload = (
        record.get("payload") if kind == "response_item" else record
    )  # early Codex logs have no envelope
    if isinstance(payload, dict) and payload.get("type") == "message" and "role" in payload:
        return payload
    return None


def _turns(records: list[Any]) -> Iterator[tuple[str, str]]:
    for record in records:
        message = _message(record) if isinstance(record, dict) else None
        if not message or any(map(record.get, _NOT_SAID)) or message.get("channel") == "analysis":
            continue
        if (role := message["role"]) in ("user", "assistant"):
            for text in _texts(message.get("content")):
                if role == "assistant":
                    text = _REASONING.sub("", text)
                elif text.lstrip().startswith(_NOT_THE_USERS):
                    continue
                else:
                    text = _WRAPPER.sub("", _INSERTED.sub("", text))
                if text.strip():
                    yield role, text.strip()


def _texts(content: Any) -> Iterator[str]:
    for part in content if isinstance(content, list) else [content]:
        if isinstance(part, dict) and part.get("type", "text") in _TEXT_PARTS:
            part = part.get("text")
        if isinstance(part, str):
            yield part
