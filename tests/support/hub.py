import json
import math
import re
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

_BYTES = {"BF16": 2, "F32": 4}


class Hub(ThreadingHTTPServer):
    """A model hub on loopback, which sends weights through a redirect as the real one does."""

    commit = "c0ffee" + "0" * 34

    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.files, self.requests, self.status, self.ranges = {}, [], None, True

    def add(self, repository, shards, layers=2, revision="main", folder=""):
        """`shards` holds, for each file, the dtype of each tensor, or its dtype and shape."""
        files = {"config.json": json.dumps({"num_hidden_layers": layers}).encode()}
        names = [f"model-{n}.safetensors" for n in range(len(shards))]
        if len(shards) == 1:
            names = ["model.safetensors"]
        else:
            places = {t: name for name, shard in zip(names, shards, strict=True) for t in shard}
            files["model.safetensors.index.json"] = json.dumps({"weight_map": places}).encode()
        files |= dict(zip(names, map(_safetensors, shards), strict=True))
        for name, content in files.items():
            self.put(repository, folder + name, content, revision)

    def put(self, repository, name, content, revision="main"):
        for ref in (revision, self.commit):
            self.files[f"/{repository}/resolve/{ref}/{name}"] = content


def _safetensors(tensors):
    header, offset = {"__metadata__": {"format": "pt"}}, 0
    for name, kind in tensors.items():
        dtype, shape = (kind, [8, 8]) if isinstance(kind, str) else kind
        end = offset + math.prod(shape) * _BYTES.get(dtype, 1)
        header[name] = {"dtype": dtype, "shape": shape, "data_offsets": [offset, end]}
        offset = end
    text = json.dumps(header).encode()
    return len(text).to_bytes(8, "little") + text + bytes(offset)


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, path = self.server, self.path.removeprefix("/storage")
        hub.requests.append((self.path, self.headers.get("Range")))
        content = hub.files.get(path)
        wanted = re.fullmatch(r"bytes=0-(\d+)", self.headers.get("Range", ""))
        if hub.status or content is None:
            self._send(hub.status or 404)
        elif path == self.path and path.endswith(".safetensors"):
            self._send(302, Location=f"/storage{path}")
        elif wanted and hub.ranges:
            self._send(206, content[: int(wanted[1]) + 1])
        else:
            self._send(200, content)

    def _send(self, status, content=b"", **headers):
        self.send_response(status)
        if not self.path.startswith("/storage"):
            headers["X-Repo-Commit"] = self.server.commit
        for name, value in {"Content-Length": len(content), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *_):
        pass
