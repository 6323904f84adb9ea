"""The AgentX section and the Playground of an SGLang page, and components that are not known."""

import json

import pytest

from tests.support.cookbook import SGLANG_PAGE, on, outcome, project, publish, said, submitted

DATA = "docs/src/snippets/agentx/demo.jsx"
MINOR, MISMATCH, HOLD = "warn minor-differences", "fail mismatch", "hold unproven-mismatch"
CELL_FILE = "docs/src/snippets/configs/demo.jsx"
MODEL = ["--model-path", "example/Demo-FP8"]
HICACHE = [["--enable-hierarchical-cache"], ["--hicache-size", "9"]]


def worker(role, *args, **more):
    return {"kind": "worker", "role": role, "args": [["--tp", "8"], *args], **more}


def cell(gpu, routers, *points, **more):
    blocks = {name: {"blocks": each} for name, each in routers.items()}
    own = {"hw": gpu, "ckpt": "example/Demo-FP8", "submitted": next(iter(routers))}
    return own | {"points": list(points) or [{"kv": "none"}], "routers": blocks} | more


CELLS = [
    cell(
        "b200",
        {"sglang": [worker("agg", ["--kv-cache-dtype", "fp8_e4m3"], envRef=0)]},
        {"kv": "none"},
        {"kv": "none", "patch": {"sglang": [{"args": {"--dtype": ["float16"]}}]}},
        {"kv": "none", "patch": {"sglang": [{"args": {"--mamba-ssm-dtype": ["bfloat16"]}}]}},
        {"kv": "none", "patch": {"sglang": {"replace": [worker("agg", ["--pp", "2"])]}}},
        kv={"available": ["none", "hicache"], "hicache": {"args": HICACHE}},
    ),
    cell(
        "b300",
        {
            "dynamo": [
                {"kind": "dynamo-frontend", "args": [["--router-mode", "kv"]]},
                {
                    "ref": [0, "sglang", 0],
                    "role": "prefill",
                    "diff": {"args": {"--kv-cache-dtype": None}, "env": {"SGLANG_FAST": None}},
                },
                worker("decode", ["--moe-a2a-backend", "deepep"]),
            ],
            "sglang": [
                {"from": 1},
                {"from": 2},
                {"kind": "sgl-router", "args": [["--policy", "consistent_hashing"]]},
            ],
        },
    ),
]


def data(cells=CELLS, **more):
    text = json.dumps({"envs": [{"SGLANG_FAST": "1"}], "cells": cells, **more}, indent=1)
    return f"// Generated.\nexport const lanes = {text};\n"


FILES = {
    SGLANG_PAGE: """\
import { Deployment } from "/src/snippets/_deployment.jsx";
import { Playground } from "/src/snippets/_playground.jsx";
import { AgentX } from "/src/snippets/_agentx.jsx";
import { config } from "/src/snippets/configs/demo.jsx";
import { lanes } from "/src/snippets/agentx/demo.jsx";

<Deployment config={config} />
<Playground config={config} />
<AgentX data={[lanes]} />
""",
    "docs/src/snippets/_deployment.jsx": """\
export const Deployment = ({ config }) => {
  const [picked, pick] = useState(config.cells[0]);
  return (
    <div>
      {config.cells.map((cell) => <label onClick={() => pick(cell)} />)}
      <pre>sglang serve --model-path example/Demo-{picked.quant} --tp 8</pre>
    </div>
  );
};
""",
    CELL_FILE: """\
const router = (policy) => `sgl-router --port {{PORT}} --policy ${policy}`;
export const config = {
  cells: [
    { hw: "h200", quant: "FP8" }, { hw: "h200", quant: "INT4" }, { hw: "mi355x", quant: "FP8" },
  ],
  placeholders: { KERNEL: { default: "fa3" } },
  playgroundFeatures: {
    pdDisagg: {
      roleOverrides: [{ when: { hw: ["h200"] }, flags: ["--attention-backend {{KERNEL}}"] }],
      router: { command: router("power_of_two") },
      routerOverrides: [{ when: { hw: ["mi355x"] }, command: router("random") }],
    },
    flagSelects: [
      {
        id: "moe",
        showWhen: (base) => base.hw === "h200",
        stripPrefixes: ["--dcp-size", "--moe-runner-backend marlin"],
        options: [
          { id: "a", label: "--pp 2", flags: () => ["--moe-runner-backend triton"] },
          { id: "b", flags: ["--dtype float16"], hide: { quant: ["FP8"] } },
          { id: "c", flags: ["--dtype float32"],
            disable: [{ when: { hw: ["h200"], quant: ["INT4"] } }] },
        ],
      },
      {
        id: "after",
        showWhen: (base, picks) => picks.moe === "a",
        options: [{ id: "on", flags: ["--moe-a2a-backend deepep"] }],
      },
    ],
  },
};
""",
    DATA: data(),
}


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("agentx"), sglang=FILES)


def lane(**args):
    args = {key.replace("_", "-"): value for key, value in args.items()}
    return project(env={"SGLANG_FAST": "1"}, agg={"kv-cache-dtype": "fp8_e4m3"} | args)


def routed(gpu, kind, **args):
    frontend = {"type": kind, "args": {k.replace("_", "-"): v for k, v in args.items()}}
    decode = {"moe-a2a-backend": "deepep"} if gpu == "b300" else {}
    return project(gpu=gpu, frontend=frontend, prefill={}, decode=decode)


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (lane(), "pass"),
        (lane(dtype="float16"), "pass"),
        (lane(dtype="float16", mamba_ssm_dtype="bfloat16"), MISMATCH),
        (lane(enable_hierarchical_cache=True, hicache_size=9), "pass"),
        (on("sglang", "h200", kv_cache_dtype="fp8_e4m3"), MISMATCH),
        (routed("b300", "dynamo", router_mode="kv"), "pass"),
        (routed("b300", "dynamo"), MINOR),
        (routed("b300", "dynamo", router_mode="round-robin"), MISMATCH),
        (routed("b300", "sglang", policy="cache_aware"), "pass"),
        (routed("b300", "sglang", policy="consistent_hashing"), "pass"),
        (routed("b300", "sglang", policy="cache_aware", decode_policy="cache_aware"), "pass"),
        (routed("b300", "sglang", policy="cache_aware", decode_policy="random"), MISMATCH),
        (routed("b300", "smg", policy="random"), "pass"),
    ],
)
def test_agentx(page, files, expected):
    assert outcome(submitted(files, page)) == expected


def test_a_routing_policy_may_be_set_by_a_variable_and_is_found_on_its_line(page):
    frontend = {"env": {"DYN_ROUTER_MODE": "random"}}
    files = project(gpu="b300", frontend=frontend, prefill={}, decode={})
    for each in (files, routed("b300", "dynamo", a_weight=1, router_mode="random")):
        finding = submitted(each, page).findings[0]
        assert finding.subject.endswith("router-mode=random router-mode=kv")
        assert "random" in each[finding.where.path].split("\n")[finding.where.line - 1]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (on("sglang", "h200", moe_runner_backend="triton"), MINOR),
        (on("sglang", "mi355x", moe_runner_backend="triton"), MISMATCH),
        (on("sglang", "h200", moe_runner_backend="marlin"), MISMATCH),
        (on("sglang", "h200", decode_context_parallel_size=8), MISMATCH),
        (on("sglang", "h200", dtype="float16"), MISMATCH),
        (project(gpu="h200", model="example/Demo-INT4", agg={"dtype": "float16"}), MINOR),
        (on("sglang", "h200", dtype="float32"), MINOR),
        (on("sglang", "h200", attention_backend="fa3"), MINOR),
        (on("sglang", "h200", attention_backend="triton"), MISMATCH),
        (on("sglang", "mi355x", attention_backend="fa3"), MISMATCH),
        (on("sglang", "h200", moe_a2a_backend="deepep"), MINOR),
        (routed("h200", "sglang", policy="power_of_two"), MINOR),
        (routed("h200", "sglang", policy="random"), MISMATCH),
        (routed("mi355x", "sglang", policy="random"), MINOR),
        (routed("mi355x", "sglang", policy="power_of_two"), MISMATCH),
    ],
)
def test_the_playground_offers_only_what_it_shows(page, files, expected):
    assert outcome(submitted(files, page)) == expected


def page_with(text):
    return {SGLANG_PAGE: FILES[SGLANG_PAGE] + text}


@pytest.mark.parametrize(
    ("edits", "name"),
    [
        ({DATA: data().replace('"cells"', "...more, cells")}, "lanes"),
        ({DATA: data([CELLS[0] | {"profiles": [["--dtype", "float32"]]}])}, "profiles"),
        ({DATA: data([cell("b200", {"sglang": [{"like": 0}]})])}, "cells[0]"),
        ({DATA: data([cell("b200", {"sglang": [worker("agg", inherits=1)]})])}, "`inherits`"),
        ({DATA: data([CELLS[0] | {"points": [{"patch": {"sglang": [{"undo": 1}]}}]}])}, "`undo`"),
        ({DATA: data([cell("b200", {"x": [worker("agg", MODEL, kind="pod")]})])}, "cells[0]"),
        ({CELL_FILE: FILES[CELL_FILE].replace("  cells", '  more: ["--pp 2"], cells')}, "`more`"),
        ({CELL_FILE: FILES[CELL_FILE].replace("  cells", '  tag: "new", cells')}, ""),
        (page_with("<AgentX data={merge(lanes)} />"), "<AgentX>"),
        (page_with('import Table from "/src/snippets/table.jsx";\n\n<Table />'), "<Table>"),
        (
            page_with('import { Lanes } from "/src/snippets/lanes.jsx";\n\n<Lanes of={lanes} />')
            | {"docs/src/snippets/lanes.jsx": "export const Lanes = ({ of }) => of.sglang;"},
            "<Lanes>",
        ),
        ({DATA: data([CELLS[0], CELLS[1] | {"profiles": [["--dtype", "float32"]]}])}, ""),
        ({DATA: data(credits={"run": 12})}, ""),
        (page_with("<Note>A tip.</Note>\n{/* <AgentX data={old} /> */}"), ""),
    ],
)
def test_what_is_not_understood_cannot_prove_a_mismatch(tmp_path, edits, name):
    result = submitted(lane(dtype="float32"), publish(tmp_path, sglang=FILES | edits))
    assert outcome(result) == (HOLD if name else MISMATCH)
    assert name in said(result, "warn")
