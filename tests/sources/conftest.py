from contextlib import closing

import pytest

from vaultkit.sources.converter import Converter
from vaultkit.sources.formats import to_markdown


@pytest.fixture(scope="session")
def convert():
    with closing(Converter(120)) as converter:
        yield lambda name, data: to_markdown(
            name, data.encode() if isinstance(data, str) else data, converter, True
        )
