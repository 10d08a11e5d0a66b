"""Page schemas: a JSON Schema for a note's properties, with the headings that it needs in `requiredSections`."""

import json
from typing import Any, NamedTuple

from jsonschema import Draft202012Validator, FormatChecker
from jsonschema.exceptions import SchemaError
from jsonschema.validators import validator_for
from referencing import Registry
from referencing.exceptions import Unresolvable

from vaultkit.config.files import MAX_FILE_BYTES
from vaultkit.config.packaged import packaged
from vaultkit.errors import ConfigError
from vaultkit.policy.gate import Gate


class PageSchema(NamedTuple):
    name: str  # for messages
    validator: Any
    sections: list[str]

    def faults(self, properties: dict[str, Any]) -> list[tuple[str | None, str]]:
        """The top-level property, where there is one, and what is wrong."""
        try:
            errors = list(self.validator.iter_errors(properties))
        except Unresolvable as error:
            raise ConfigError(
                f'{self.name} refers to "{error.ref}", which is not in that file; vaultkit fetches nothing, '
                'so copy the definition into "$defs".'
            ) from None
        except RecursionError:
            raise ConfigError(f'{self.name} refers to itself without end; correct its "$ref".') from None
        found = [(str(error.path[0]) if error.path else None, _message(error)) for error in errors]
        return sorted(found, key=lambda fault: (fault[0] or "", fault[1]))


def _message(error: Any) -> str:
    """A regular expression tells an owner little, so its description stands in for it."""
    if error.validator == "pattern" and (description := error.schema.get("description")):
        return f"{error.instance!r} is not {description}"
    return str(error.message)


def load_page_schema(gate: Gate, kind: str, where: str) -> PageSchema:
    name = f'audit.page_schemas.{kind}: "{where}"'
    data = (
        packaged("schemas", f"pages/{kind}.schema.json").read_bytes()
        if where == "builtin"
        else _read(gate, where, name)
    )
    try:
        schema = json.loads(data)
        if not isinstance(schema, dict) or not isinstance(schema.get("$schema", ""), str):
            raise ConfigError(
                f'{name} is not a JSON Schema; write an object such as {{"required": ["status"]}}.'
            )
        dialect = validator_for(schema, default=Draft202012Validator)
        dialect.check_schema(schema)
    except SchemaError as error:
        raise ConfigError(
            f"{name} is not a valid JSON Schema (at {error.json_path}: {error.message[:200]}); correct it."
        ) from None
    except (ValueError, RecursionError) as error:
        raise ConfigError(f"{name} is not valid JSON ({error}); correct it.") from None
    sections = schema.get("requiredSections", [])
    if not isinstance(sections, list) or not all(isinstance(section, str) for section in sections):
        raise ConfigError(f'{name}: "requiredSections" must be a list of headings, such as ["Context"].')
    # Without a registry of its own, the validator would download whatever a `$ref` names.
    validator = dialect(schema, registry=Registry(), format_checker=FormatChecker())
    return PageSchema(name, validator, sections)


def _read(gate: Gate, where: str, name: str) -> bytes:
    file = gate.find(where)
    # A note may be protected by its property, so none is opened here.
    if file is None or not where.lower().endswith(".json"):
        raise ConfigError(f"{name} is not a .json file in the vault; give its path from the vault's root.")
    if file.size > MAX_FILE_BYTES:
        raise ConfigError(f"{name} is over {MAX_FILE_BYTES >> 20} MB; make it smaller.")
    try:
        return gate.read(file, MAX_FILE_BYTES)[0]
    except OSError as error:
        raise ConfigError(f"{name} cannot be read ({error.strerror}); make it readable.") from None
