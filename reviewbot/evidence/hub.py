"""How a checkpoint stores its tensors, from the safetensors headers on the model hub.

A safetensors file starts with the length of its JSON header, so two small range requests tell
every tensor's dtype and size without any weights being fetched.
"""

import json
import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import closing
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar
from urllib.parse import quote

from reviewbot.errors import ServiceError, Skipped, Unreadable
from reviewbot.evidence.outside import Outside
from reviewbot.evidence.retry import Transient, retried
from reviewbot.evidence.shapes import Shape, WrongShape, parsed
from reviewbot.patterns import fits
from reviewbot.policy.drafts import Tensors

T = TypeVar("T")

DEFAULT_ENDPOINT = "https://huggingface.co"
TIMEOUT_SECONDS = 15
PAUSE_SECONDS = 0.2
MAX_SECONDS = 60
MAX_JSON_BYTES = 64 * 2**20
MAX_SHARDS = 64
MAX_MODULES = 200

_COMMIT = re.compile(r"[0-9a-f]{40}")
_EXPERT_NUMBER = re.compile(r"(?<=experts\.)\d+")


@dataclass(frozen=True)
class Weights:
    """A draft on the hub: a whole repository, or the layers that a target's checkpoint embeds."""

    repository: str
    revision: str = "main"
    embedded: bool = False
    # Where a target keeps a draft that is not among its own tensors.
    folder: str = ""


@dataclass(frozen=True)
class Stored:
    # The commit that was read, or the revision if the hub does not say.
    commit: str
    # By safetensors dtype, largest first.
    sizes: tuple[tuple[str, int], ...]
    # The names of the weight matrices, with one expert standing for all.
    modules: tuple[str, ...]


class _Tensor(Shape):
    dtype: str
    shape: tuple[int, ...]
    data_offsets: tuple[int, int]


class _Index(Shape):
    weight_map: dict[str, str]


class _Config(Shape):
    num_hidden_layers: int | None = None
    text_config: "_Config | None" = None


def stored_tensors(weights: Weights, names: Tensors, outside: Outside) -> Stored:
    """Raises `Skipped` offline, and `Unreadable` when the hub does not show the tensors."""

    def fetch() -> Stored:
        if outside.offline:
            raise Skipped("the hub was not asked, because this run is offline")
        with closing(_Checkpoint(weights)) as checkpoint:
            tensors = _draft_tensors(checkpoint, weights, names)
            return _summary(checkpoint.revision, tensors, names)

    part = f" embedded {weights.folder}".rstrip() if weights.embedded else ""
    return outside.ledger.ask(f"hub {weights.repository}@{weights.revision}{part}", fetch, Stored)


class _Checkpoint:
    """The files of one repository. The first reply pins a branch to its commit."""

    def __init__(self, weights: Weights) -> None:
        import requests

        self.repository, self.revision = weights.repository, weights.revision
        self._deadline = monotonic() + MAX_SECONDS
        self._session = requests.Session()
        # requests drops this header when the hub redirects to a storage host.
        if token := os.environ.get("HF_TOKEN"):
            self._session.headers["Authorization"] = f"Bearer {token}"

    def close(self) -> None:
        self._session.close()

    def json(self, path: str, shape: type[T]) -> T | None:
        content = self._read(path, MAX_JSON_BYTES + 1, ranged=False)
        if content is not None and len(content) > MAX_JSON_BYTES:
            raise Unreadable(f"`{path}` is larger than the limit of {MAX_JSON_BYTES:,} bytes")
        return None if content is None else _decoded(content, shape, path)

    def header(self, path: str) -> dict[str, _Tensor] | None:
        if (start := self._read(path, 8)) is None:
            return None
        length = int.from_bytes(start, "little")
        if length > MAX_JSON_BYTES:
            raise Unreadable(f"the header of `{path}` passes the limit of {MAX_JSON_BYTES:,} bytes")
        entries = _decoded((self._read(path, 8 + length) or b"")[8:], dict[str, Any], path)
        entries.pop("__metadata__", None)
        return _decoded(json.dumps(entries), dict[str, _Tensor], path)

    def _read(self, path: str, count: int, ranged: bool = True) -> bytes | None:
        """The first `count` bytes, also from a server that ignores ranges. None if absent."""
        return retried(lambda: self._request(path, count, ranged), PAUSE_SECONDS)

    def _request(self, path: str, count: int, ranged: bool) -> bytes | None:
        import requests

        parts = [*self.repository.split("/"), "resolve", self.revision, *path.split("/")]
        if {"", ".", ".."} & set(parts):
            raise Unreadable(f"`{path}` at `{self.revision}` is not a path on the hub")
        endpoint = (os.environ.get("HF_ENDPOINT") or DEFAULT_ENDPOINT).rstrip("/")
        url = "/".join([endpoint, *(quote(part, safe="") for part in parts)])
        headers = {"Range": f"bytes=0-{count - 1}", "Accept-Encoding": "identity"} if ranged else {}
        try:
            with self._session.get(
                url, headers=headers, stream=True, timeout=TIMEOUT_SECONDS
            ) as reply:
                if reply.status_code == 404:
                    return None
                _require_success(reply.status_code)
                for hop in (*reply.history, reply):
                    if _COMMIT.fullmatch(commit := hop.headers.get("X-Repo-Commit", "")):
                        self.revision = commit
                return self._first_bytes(reply.iter_content(2**16), count)
        except requests.RequestException as error:
            raise Transient(f"the hub could not be reached ({type(error).__name__})") from None

    def _first_bytes(self, chunks: Iterable[bytes], count: int) -> bytes:
        content = bytearray()
        for chunk in chunks:
            if monotonic() > self._deadline:
                raise ServiceError(f"the hub took longer than the limit of {MAX_SECONDS} seconds")
            content += chunk
            if len(content) >= count:
                break
        return bytes(content[:count])


def _require_success(status: int) -> None:
    if status in (401, 403):
        raise Unreadable("the repository is private, gated or absent (`HF_TOKEN` may open it)")
    if status not in (200, 206):
        raise (Transient if status >= 500 else ServiceError)(
            f"the hub answered with status {status}"
        )


def _decoded(content: str | bytes, shape: type[T], path: str) -> T:
    try:
        return parsed(content, shape)
    except WrongShape:
        raise Unreadable(f"`{path}` is malformed") from None


def _draft_tensors(checkpoint: _Checkpoint, weights: Weights, names: Tensors) -> dict[str, _Tensor]:
    if not weights.embedded:
        found = _tensors(checkpoint, "", ("*",))
    else:
        config = checkpoint.json("config.json", _Config) or _Config()
        layers = (config.text_config or config).num_hidden_layers or config.num_hidden_layers
        # A draft's layers are numbered on from the target's last.
        patterns = tuple(pattern.replace("{layers}", str(layers)) for pattern in names.embedded)
        found = _tensors(checkpoint, "", patterns)
        if not found and weights.folder:
            found = _tensors(checkpoint, f"{weights.folder}/", ("*",))
    if not found:
        raise Unreadable(f"no safetensors of the draft were found at `{weights.revision}`")
    return found


def _tensors(checkpoint: _Checkpoint, folder: str, patterns: Iterable[str]) -> dict[str, _Tensor]:
    shards = ["model.safetensors"]
    if index := checkpoint.json(f"{folder}model.safetensors.index.json", _Index):
        shards = sorted({file for name, file in index.weight_map.items() if fits(name, patterns)})
    if len(shards) > MAX_SHARDS:
        raise Unreadable(f"the draft is spread over more than the limit of {MAX_SHARDS} files")
    found: dict[str, _Tensor] = {}
    for shard in shards:
        header = checkpoint.header(folder + shard)
        if header is None and index:
            raise Unreadable(f"`{shard}` is in the index, but not on the hub")
        found |= {name: one for name, one in (header or {}).items() if fits(name, patterns)}
    return found


def _summary(commit: str, tensors: Mapping[str, _Tensor], names: Tensors) -> Stored:
    matrices = {
        name: tensor
        for name, tensor in tensors.items()
        if len(tensor.shape) > 1 and not fits(name, names.ignored)
    }
    if not matrices:
        raise Unreadable("the draft's safetensors hold no weight matrix")
    sizes: Counter[str] = Counter()
    for tensor in matrices.values():
        sizes[tensor.dtype] += max(tensor.data_offsets[1] - tensor.data_offsets[0], 1)
    modules = {_EXPERT_NUMBER.sub("0", name).removesuffix(".weight") for name in matrices}
    largest_first = sorted(sizes.items(), key=lambda item: (-item[1], item[0]))
    return Stored(commit, tuple(largest_first), tuple(sorted(modules)[:MAX_MODULES]))
