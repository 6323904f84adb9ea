"""Evaluating the SGLang cookbook's components."""

import pytest

from reviewbot.cookbook.sglang import components
from tests.support.cookbook import (
    SGLANG_FILES,
    SGLANG_GENERATOR,
    SGLANG_PAGE,
    project,
    publish,
    said,
    submitted,
)
from tests.support.repo import edited

CELLS = {
    SGLANG_PAGE: """\
import { Deployment } from "/src/snippets/_deployment.jsx";
import { config } from "/src/snippets/configs/example/demo.jsx";

import { Playground } from "/src/snippets/_playground.jsx";

<Deployment config={config} />
<Playground config={config} />
""",
    "docs/src/snippets/_deployment.jsx": """\
export const Deployment = ({ config }) => {
  const [picked, pick] = useState({ hw: "h200" });
  const [flags, setFlags] = useState([]);
  useEffect(() => { document.title = "No browser here"; }, []);
  useEffect(() => setFlags(config.cells.find((c) => c.hw === picked.hw).flags()), [picked]);
  return (
    <>
      <select onChange={(event) => pick({ hw: event.target.value })}>
        {config.cells.map((cell) => <option value={cell.hw} disabled={cell.soon} />)}
      </select>
      <Card><pre>sglang serve --model-path {config.model} {flags.join(" ")}</pre></Card>
    </>
  );
};
""",
    "docs/src/snippets/configs/example/demo.jsx": """\
export const config = {
  model: "example/Demo-FP8",
  cells: [
    { hw: "h200", flags: () => ["--tp 8"] },
    { hw: "b200", flags: () => ["--tp 8", "--moe-runner-backend cutlass"] },
    { hw: "b300", flags: () => ["--tp 8"], soon: true },
  ],
  playgroundFeatures: {
    moe: [{ flags: ["--moe-a2a-backend deepep"], disable: { hw: ["h200"] } }],
  },
};
""",
}


@pytest.fixture(scope="module")
def cells(tmp_path_factory):
    return publish(tmp_path_factory.mktemp("cells"), sglang=CELLS)


@pytest.mark.parametrize(
    ("gpu", "args", "status"),
    [
        ("h200", {}, "pass"),
        ("b200", {"moe-runner-backend": "cutlass"}, "pass"),
        ("h200", {"moe-runner-backend": "cutlass"}, "fail"),
        ("b300", {}, "fail"),
        ("b200", {"moe-a2a-backend": "deepep"}, "warn"),
        ("h200", {"moe-a2a-backend": "deepep"}, "fail"),
    ],
)
def test_cells_and_the_playground(cells, gpu, args, status):
    assert submitted(project(gpu=gpu, agg=args), cells).status == status


@pytest.mark.parametrize(
    ("statement", "words"),
    [
        ("while (true) {}", "limit of 1 seconds"),
        ("const all = []; for (;;) all.push(new Array(1e6).fill(0));", "limit of 32 MiB"),
        ("require('fs');", "require is not defined"),
        ("return <pre>Coming soon</pre>;", "showed no command"),
    ],
)
def test_a_generator_that_yields_nothing_is_unverified(tmp_path, monkeypatch, statement, words):
    monkeypatch.setattr(components, "MAX_SECONDS", 1)
    monkeypatch.setattr(components, "MAX_MEMORY_BYTES", 32 << 20)
    files = edited(SGLANG_FILES, SGLANG_GENERATOR, "  const options", f"{statement} const options")
    assert words in said(submitted(project(), publish(tmp_path, sglang=files)), "unverified")


def test_a_missing_import_is_unverified(tmp_path):
    sources = publish(tmp_path, sglang=SGLANG_FILES | {SGLANG_GENERATOR: None})
    assert "does not exist" in said(submitted(project(), sources), "unverified")


def test_the_child_is_given_no_token(tmp_path, monkeypatch):
    sources, run, given = publish(tmp_path), components.subprocess.run, []

    def spy(command, **options):
        given.extend([options["env"]] if "-m" in command else [])
        return run(command, **options)

    monkeypatch.setenv("REVIEWBOT_CACHE", str(tmp_path / "cache"))
    monkeypatch.setenv("GITHUB_TOKEN", "made-up")
    monkeypatch.setattr(components.subprocess, "run", spy)
    for _ in range(2):
        assert submitted(project(), sources).status == "pass"
    # The second verdict comes from the cache.
    (env,) = given
    assert "made-up" not in env.values()
