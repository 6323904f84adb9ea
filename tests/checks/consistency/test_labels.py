"""A row's offload, host memory and GPUs, beside what its servers take."""

import json

import pytest

from tests.support.projects import aggregated, disaggregated, multi_node, project, submitted
from tests.support.repo import judge, submitting, told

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


def test_the_fix_names_the_recipes_own_label():
    benchmark = {"env": {"KV_OFFLOADING": "none"}}
    (found,) = submitted("consistency", project(aggregated(HICACHE, benchmark=benchmark))).findings
    assert "`KV_OFFLOADING`" in found.fix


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


def test_a_recipe_cannot_give_a_node_more_gpus_than_it_has():
    recipe = disaggregated(decode={"nodes": 1}, resources={"gpus_per_node": 16})
    recipe["roles"]["prefill"]["nodes"] = 1
    assert told(submitted("consistency", multi_node(recipe))) == "fail: too-few-nodes"


def test_atom_replicas_multiply_the_tensor_parallel_size_that_it_is_given():
    for replicas, expected in ((1, "pass: "), (2, "fail: row-mismatch")):
        recipe = aggregated(engine="atom", role={"args": {"data-parallel-size": replicas}})
        assert told(submitted("consistency", project(recipe, framework="atom"))) == expected


@pytest.mark.parametrize("label", [{"framework": "dynamo-vllm"}, {"disagg": False}])
def test_a_multi_node_entry_names_its_engine_and_topology(label):
    files = multi_node(disaggregated(), **label)
    assert told(submitted("consistency", files)) == "fail: row-mismatch"


@pytest.mark.parametrize(
    ("model", "precision", "is_held"),
    [
        ("example/Demo-NVFP4", "fp8", True),
        ("example/Demo-FP8", "bf16", True),
        ("example/Demo-MXFP4-AttnFP8", "fp4", False),
        ("example/Demo-FP8", "fp4", False),
        ("fp4-labs/Demo", "fp8", False),
    ],
)
def test_a_precision_above_the_checkpoints_is_held(model, precision, is_held):
    head = project(aggregated(), model=model, precision=precision)
    result = judge("consistency", project(aggregated()), submitting(head))
    assert result.needs_maintainer == is_held


@pytest.mark.parametrize("fixed", [False, True])
@pytest.mark.parametrize(
    "args",
    [
        transfer("DecodeBenchConnector"),
        transfer("MultiConnector", connectors=[NIXL, {"kv_connector": "DiskConnector"}]),
    ],
)
def test_a_connector_that_is_not_known_is_held(args, fixed):
    base, head = (
        project(aggregated(one, engine="vllm"), fixed=fixed, framework="vllm") for one in ({}, args)
    )
    result = judge("consistency", base, submitting(head))
    assert (told(result), result.needs_maintainer) == ("warn: other-offload", True)


@pytest.mark.parametrize(("size", "expected"), [("1TB", "pass: "), ("2TB", "fail: host-memory")])
def test_the_segments_of_a_standalone_store_add_up(size, expected):
    command = ["mooncake_client", f"--global_segment_size={size}"]
    services = [{"name": name, "type": "generic", "command": command} for name in "ab"]
    args = transfer("MooncakeStoreConnector")
    assert check("vllm", args, "mooncake", services=services) == expected
