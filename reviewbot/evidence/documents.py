"""Parsed YAML, kept for later runs. The master configs are large, and seldom all change."""

import hashlib
from contextlib import suppress

from reviewbot.evidence.cache import computed, keep_computed, read_cached
from reviewbot.evidence.packing import Damaged, fingerprint, packed, unpacked
from reviewbot.yamlfile import Document, RepeatedKey, parse_yaml

# Parsing a shorter file takes no longer than fetching it from the cache.
_WORTH_KEEPING = 2_000


def cached_yaml(text: str, path: str) -> Document:
    """As `parse_yaml`."""
    # A copy of NaN does not equal the original, so its entry would seem to have changed.
    if len(text) < _WORTH_KEEPING or ".nan" in text.lower():
        return parse_yaml(text, path)
    key = fingerprint(path, hashlib.sha256(text.encode()).digest())
    for file in computed(key):
        with suppress(Damaged):
            kept: Document = unpacked(read_cached(file) or b"", (Document, RepeatedKey), {})
            return kept
    document = parse_yaml(text, path)
    keep_computed(key, "parsed", packed(document, {}))
    return document
