"""A dashboard on loopback, with the routes and the rows of InferenceX-app's public API."""

import gzip
import json
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

RUNS = "https://github.com/example/bench/actions/runs"


class Dashboard(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.reset()

    def reset(self):
        # The model prefixes behind each display name.
        self.names = {"Demo": ["demo"]}
        self.benchmarks = [
            published_point(conc, framework=engine)
            for engine in ("sglang", "vllm")
            for conc in (1, 2, 4, 8, 16)
        ]
        self.evaluations = [published_score()]
        # Each (status, body, headers) answers one request in place of the route.
        self.faults, self.requests = [], []

    def answer(self, path, query):
        if path == "/api/v1/evaluations":
            return 200, self.evaluations
        if path != "/api/v1/benchmarks":
            return 404, {"error": "Not found"}
        if query.get("model") not in self.names:
            return 400, {"error": "Unknown model"}
        models, day = self.names[query["model"]], query.get("date", "9999")
        rows = [row for row in self.benchmarks if row["model"] in models and row["date"] <= day]
        newest = {_curve(row): row["date"] for row in sorted(rows, key=lambda row: row["date"])}
        return 200, [row for row in rows if row["date"] == newest[_curve(row)]]


def _curve(row):
    method = row["isl"] and row["spec_method"]
    return method, *map(row.get, ("model", "hardware", "framework", "precision", "isl", "osl"))


def _row(conc, tp=8):
    shape = {"tp": tp, "ep": 1, "dp_attention": False, "num_workers": 0}
    return {
        "model": "demo",
        "hardware": "b200",
        "framework": "sglang",
        "precision": "fp8",
        "spec_method": "none",
        "disagg": False,
        "is_multinode": False,
        **{f"{role}_{key}": n for role in ("prefill", "decode") for key, n in shape.items()},
        "num_prefill_gpu": tp,
        "num_decode_gpu": tp,
        "conc": conc,
        "date": "2026-10-20",
    }


def published_point(conc, tp=8, metrics=None, **changes):
    """An agentic row, with the latency and the throughput that `benchmark_row` gives."""
    usual = {
        "tput_per_gpu": 900.0 * conc / (conc + 16),
        "p90_e2el": 4 + conc / 2,
        "p90_ttft": 0.5,
        "p90_intvty": 800 / (8 + conc),
        "mean_intvty": 1000 / (8 + conc),
    }
    return _row(conc, tp) | {
        "benchmark_type": "agentic_traces",
        "isl": None,
        "osl": None,
        "offload_mode": "off",
        "image": "lmsysorg/sglang:v1.0.0",
        "recipe_fingerprint": None,
        "metrics": usual | (metrics or {}),
        "run_url": f"{RUNS}/50/attempts/1",
        **changes,
    }


def published_score(score=0.96, error=0.005, samples=1319, **changes):
    metrics = {"em_strict": score, "em_strict_se": error, "n_eff": samples}
    stated = {name: value for name, value in metrics.items() if value is not None}
    return _row(16) | {"task": "gsm8k", "metrics": stated, "run_url": f"{RUNS}/50"} | changes


class _Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        """Tests read standard error."""

    def do_GET(self):
        address, server = urlsplit(self.path), self.server
        query = dict(parse_qsl(address.query))
        server.requests.append((address.path, query, dict(self.headers)))
        if server.faults:
            status, body, headers = server.faults.pop(0)
        else:
            status, data = server.answer(address.path, query)
            body, headers = gzip.compress(json.dumps(data).encode()), {"Content-Encoding": "gzip"}
        self.send_response(status)
        for name, value in {"Content-Length": len(body), **headers}.items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body)
