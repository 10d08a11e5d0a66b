import inspect
import random

import pytest

from vaultkit.cli import direct
from vaultkit.cli.app import COMMANDS, DIRECT
from vaultkit.cli.loading import command_of, flattened, function_at

VALUES = [
    "a b",
    "7",
    "07",
    "",
    "-x",
    "--",
    "tier2",
    "keyword",
    "é",
    " 1",
    "1.5",
    "--json",
    "--limit=2",
    "--help",
]


@pytest.mark.parametrize("name", DIRECT)
def test_agrees_with_typer(name):
    function = function_at(COMMANDS[name].target)
    seen = []

    def record(**given):
        seen.append(given)

    record.__signature__ = inspect.signature(function)
    ours, typers = flattened(record), command_of(name, record)
    flags = [flag for parameter in typers.params for flag in parameter.opts if flag.startswith("-")]
    chance = random.Random(0)
    for _ in range(1_500):
        args = [chance.choice(chance.choice([flags, VALUES])) for _ in range(chance.randrange(6))]
        if (given := direct.parse(ours, args)) is not None:
            ours(**given)
            typers.main(args, standalone_mode=False)
            assert seen[-1] == seen[-2], args
    assert len(seen) > 200


@pytest.mark.parametrize("name", DIRECT)
def test_flags_need_no_check_but_their_type(name):
    for parameter in command_of(name, function_at(COMMANDS[name].target)).params:
        info = parameter.type_descriptor.parameter_info
        assert (info.min, info.max, info.callback, info.envvar) == (None, None, None, None)
