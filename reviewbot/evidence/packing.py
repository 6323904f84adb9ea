"""Records as bytes, for the cache and for passing between processes.

The format is a compressed pickle that can name only the classes that its reader lists, so reading
one runs no code. It is no stored format: `fingerprint` ties it to the code that wrote it.
"""

import datetime
import hashlib
import io
import os
import pickle
import sys
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import Any

import yaml

from reviewbot.location import Location
from reviewbot.yamlfile import YamlList, YamlMap

_DATES = (datetime.date, datetime.datetime, datetime.timedelta, datetime.timezone)
_PLAIN = (Location, YamlList, YamlMap, str, *_DATES)

Reducer = Callable[[Any], Any]


class Damaged(Exception):
    """The bytes are not what `packed` made."""


def fingerprint(*parts: object) -> str:
    """A name for what this very code makes of `parts`, which must print in full."""
    return hashlib.sha256(_code() + ascii(parts).encode()).hexdigest()[:40]


def packed(value: object, reducers: Mapping[type, Reducer]) -> bytes:
    """`reducers` say how to write the classes that are not written as they are."""

    class Writer(pickle.Pickler):
        def reducer_override(self, each: Any) -> Any:
            if reduce := reducers.get(type(each)):
                return reduce(each)
            # What a subclass adds to a string matters only while it is being worked out.
            return (str, (str(each),)) if isinstance(each, str) else NotImplemented

    stream = io.BytesIO()
    Writer(stream, pickle.HIGHEST_PROTOCOL).dump(value)
    # Besides saving space, this adds the checksum that tells a damaged file.
    return zlib.compress(stream.getbuffer(), 1)


def unpacked(content: bytes, classes: Iterable[type], stand_ins: Mapping[Any, Any]) -> Any:
    """`stand_ins` are called in place of the classes that the reducers named."""
    allowed = {each: each for each in (*_PLAIN, *classes)} | dict(stand_ins)
    by_name = {(key.__module__, key.__qualname__): value for key, value in allowed.items()}

    class Reader(pickle.Unpickler):
        def find_class(self, module: str, name: str) -> Any:
            return by_name[module, name]

    try:
        return Reader(io.BytesIO(zlib.decompress(content))).load()
    except Exception as error:
        raise Damaged from error


@cache
def _code() -> bytes:
    """The version number would not do, since it stays the same from one commit to the next."""
    digest = hashlib.sha256(f"{sys.version} {yaml.__version__}".encode())
    for folder, _, names in sorted(os.walk(Path(__file__).parents[1])):
        for name in sorted(name for name in names if name.endswith(".py")):
            digest.update(Path(folder, name).read_bytes())
    return digest.digest()
