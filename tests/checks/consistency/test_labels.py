"""A row's offload, host memory and GPUs, beside what its servers take."""

import json

import pytest

from tests.support.projects import aggregated, disaggregated, multi_node, project, submitted
from tests.support.repo import told

HICACHE = {"enable-hierarchical-cache": True}
NIXL = {"kv_connector": "NixlConnector"}


def check(engine, args=None, backend=None, row=None, **recipe):
    offload = {"kv-offloading": "dram", "kv-offload-backend": {"name": backend}} if backend else {}
    files = project(
        aggregated(args, engine=engine, **recipe),
        row=offload | (row or {}),
        framework={"trtllm": "trt"}.get(engine, engine),
    )
    return told(submitted("consistency", files))


def transfer(name, **extra):
    config = {"kv_connector": name, "kv_connector_extra_config": extra}
    return {"kv-transfer-config": json.dumps(config)}


def simple(**sizes):
    inner = {"kv_connector": "SimpleCPUOffloadConnector", "kv_connector_extra_config": sizes}
    return transfer("MultiConnector", connectors=[NIXL, inner])


@pytest.mark.parametrize(
    ("engine", "args", "backend"),
    [
        ("sglang", HICACHE, "hicache"),
        ("sglang", {"enable-lmcache": True}, "lmcache"),
        ("vllm", simple(), "vllm-simple"),
        ("vllm", transfer("MooncakeStoreConnector"), "mooncake"),
        ("vllm", {"connector": "lmcache-mp"}, "lmcache"),
        ("vllm", {"connector": json.dumps({"kv_connector": "DynamoConnector"})}, "kvbm"),
        ("vllm", {"connector": "mooncake-store"}, "mooncake"),
        ("vllm", {"kv-offloading-size": 100}, "native"),
        ("trtllm", {"kv_cache_config": {"host_cache_size": 10**9}}, "native"),
        ("atom", {"extra-kv-connectors": {"kv_connector": "lmcache_offload"}}, "lmcache"),
        (
            "atom",
            {"extra-kv-connectors": [NIXL, {"kv_connector": "mooncake_store"}]},
            "mooncake",
        ),
        (
            "vllm",
            transfer("MultiConnector", connectors=[json.loads(simple()["kv-transfer-config"])]),
            "native",
        ),
        ("tokenspeed", {"kvstore-ratio": 4}, "kvstore"),
    ],
)
def test_a_host_cache_is_published_under_its_own_name(engine, args, backend):
    assert check(engine, args, backend) == "pass: "
    assert check(engine, args) == "fail: unpublished-offload"
    assert check(engine, args, "flexkv") == "warn: other-offload"


@pytest.mark.parametrize(
    ("engine", "args"),
    [
        ("sglang", {"hicache-size": 900, "disaggregation-transfer-backend": "mooncake"}),
        ("vllm", transfer("MooncakeConnector") | {"cpu-offload-gb": 20}),
        ("trtllm", {"kv_cache_config": {"host_cache_size": 0}}),
        ("tokenspeed", {"disable-kvstore": True, "kvstore-ratio": 2}),
    ],
)
def test_transfer_and_idle_sizes_are_no_offload(engine, args):
    assert check(engine, args) == "pass: "
    assert check(engine, args, "mooncake") == "warn: absent-offload"


def test_a_cache_that_is_on_by_default():
    assert check("tokenspeed") == "warn: unpublished-offload"
    assert check("tokenspeed", backend="kvstore") == "pass: "


@pytest.mark.parametrize("backend", [None, "lmcache"])
def test_an_unknown_connector_passes_under_no_label(backend):
    result = check("vllm", {"kv-transfer-config": "@fabric.connector"}, backend)
    assert result == "unverified: unknown-words"


# A GPU's share of the node is 262 GB.
@pytest.mark.parametrize(
    ("engine", "args", "backend", "expected"),
    [
        ("sglang", HICACHE | {"hicache-size": 262}, "hicache", "pass: "),
        ("sglang", HICACHE | {"hicache-size": 270}, "hicache", "warn: host-memory"),
        ("sglang", HICACHE | {"hicache-size": 400}, "hicache", "fail: host-memory"),
        ("vllm", simple(cpu_bytes_to_use=2 * 10**12), "vllm-simple", "pass: "),
        ("vllm", simple(cpu_bytes_to_use=3 * 10**12), "vllm-simple", "fail: host-memory"),
        ("vllm", simple(cpu_bytes_to_use_per_rank=10**12), "vllm-simple", "fail: host-memory"),
        ("tokenspeed", {"kvstore-size": 300}, "kvstore", "fail: host-memory"),
    ],
)
def test_a_cache_must_fit_its_share_of_the_node(engine, args, backend, expected):
    assert check(engine, args, backend, {"gpus-per-worker": 8}) == expected


@pytest.mark.parametrize(("size", "expected"), [(131, "pass: "), (200, "fail: host-memory")])
def test_dram_utilization_narrows_the_share(size, expected):
    row = {"tp": 8, "conc-list": [4], "srt-recipe": "agentic.yaml", "kv-offloading": "dram"}
    row["kv-offload-backend"] = {"name": "hicache"}
    scenarios = {"agentic-coding": [{"dram-utilization": 0.5, "search-space": [row]}]}
    files = project(aggregated(HICACHE | {"hicache-size": size}), scenarios=scenarios)
    assert told(submitted("consistency", files)) == expected


@pytest.mark.parametrize(("size", "expected"), [("200GB", "pass: "), ("1TB", "fail: host-memory")])
def test_a_store_is_sized_by_its_service(size, expected):
    options = {"store_config": {"global_segment_size": size}}
    services = [{"name": "store", "type": "mooncake-master", "options": options}]
    args = transfer("MooncakeStoreConnector")
    assert check("vllm", args, "mooncake", services=services) == expected


@pytest.mark.parametrize(
    ("engine", "words", "expected"),
    [
        ("vllm", ["-dp", "2"], "fail: row-mismatch"),
        ("vllm", ["--prefill-context-parallel-size=2"], "fail: row-mismatch"),
        ("sglang", ["--dp-size", "2"], "fail: row-mismatch"),
        ("sglang", ["--pp-size", "2"], "fail: row-mismatch"),
        ("trtllm", ["--context_parallel_size", "2"], "fail: row-mismatch"),
        ("atom", ["-dp", "2"], "fail: row-mismatch"),
        ("vllm", ["-dp", "1", "--tensor-parallel-size", "8"], "pass: "),
    ],
)
def test_extra_arguments_count_towards_the_gpus(engine, words, expected):
    assert check(engine, role={"extra_args": words}) == expected


def test_replicas_inside_a_multi_node_worker_count():
    files = multi_node(disaggregated({"data-parallel-size": 2}))
    assert told(submitted("consistency", files)) == "fail: row-mismatch"


@pytest.mark.parametrize(
    ("prefill", "decode", "expected"),
    [
        (1, 2, "pass: "),
        (1, 1, "fail: too-few-nodes"),
        (3, "colocate", "pass: "),
        (2, "colocate", "fail: too-few-nodes"),
    ],
)
def test_the_workers_must_fit_their_nodes(prefill, decode, expected):
    recipe = disaggregated(decode={"nodes": decode})
    recipe["roles"]["prefill"]["nodes"] = prefill
    assert told(submitted("consistency", multi_node(recipe))) == expected


@pytest.mark.parametrize(("nodes", "expected"), [(1, "pass: "), (2, "fail: row-mismatch")])
def test_a_rows_nodes_are_the_recipes(nodes, expected):
    row = {"tp": None, "worker": {"num-worker": 1, "tp": 8}, "num-nodes": nodes}
    assert (
        told(submitted("consistency", project(aggregated(), row=row, multinode=True))) == expected
    )
