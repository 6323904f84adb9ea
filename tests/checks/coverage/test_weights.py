"""Results are published under the entry's model and runner, so anything else there is held."""

import pytest

from tests.support.november import (
    CONFIG,
    MASTER,
    RECIPE,
    RUNNERS,
    SPLIT,
    SPLIT_RECIPE,
    VIDEO,
    VIDEO_RECIPE,
    WORLD,
    codes,
    holds,
    verdict,
    with_script,
)
from tests.support.repo import edited

BASE = edited(WORLD, RUNNERS, "weights: {", "hf-hub-cache: {path: /data/hub}\n        weights: {")
FRACTION, LAST = "mem-fraction-static: 0.85", "dynamo:"
SNAPSHOT = "/hf_hub_cache/hub/models--example--Demo-FP8/snapshots/" + "c" * 40


def is_held(head, config):
    found = verdict(BASE, head, config, ["coverage"])
    assert codes(found) == ["coverage/unlisted"] * len(holds(found))
    return len(holds(found)) == 1


@pytest.mark.parametrize(
    ("config", "path", "old", "new"),
    [
        (SPLIT, SPLIT_RECIPE, LAST, f"extra_mount: ['/data/x:/model/']\n{LAST}"),
        (SPLIT, SPLIT_RECIPE, LAST, f"container_mounts: {{/x: /hf_hub_cache/hub}}\n{LAST}"),
        (SPLIT, SPLIT_RECIPE, "cpu-bind: none", "container-mounts: '/x:/model/1.safetensors'"),
        (SPLIT, SPLIT_RECIPE, "{SHARED: '1'}", "{HF_HOME: /a/b}\nextra_mount: ['/x:/a']"),
        (CONFIG, RUNNERS, "/data/cache: /cache", "/data/cache: /hf_hub_cache"),
        (CONFIG, RECIPE, FRACTION, "model-path: someone/Demo-FP8"),
        (CONFIG, RECIPE, FRACTION, "model: /data/smaller"),
        (CONFIG, RECIPE, FRACTION, "revision: refs/pr/3"),
        (CONFIG, RECIPE, FRACTION, "download-dir: /hf_hub_cache/mine"),
        (SPLIT, SPLIT_RECIPE, "{OWN: '1'}", "{HF_HUB_CACHE: /hf_hub_cache/mine}"),
        (SPLIT, SPLIT_RECIPE, "env: {OWN: '1'}", "extra_args: [--model=example/Small]"),
        (VIDEO, VIDEO_RECIPE, "'{model_path}'", "example/Film-Turbo"),
        (CONFIG, MASTER, "runner: cluster:b200-lab", "runner: cluster:b200-new"),
        (VIDEO, MASTER, "runner: b200\n", "runner: b2000\n"),
    ],
)
def test_what_may_be_something_else_is_held(config, path, old, new):
    assert is_held(edited(BASE, path, old, new), config)


@pytest.mark.parametrize(
    ("config", "path", "old", "new"),
    [
        (SPLIT, SPLIT_RECIPE, LAST, f"extra_mount: ['/data/hub:/hf_hub_cache']\n{LAST}"),
        (SPLIT, SPLIT_RECIPE, LAST, f"extra_mount: ['/data/x:/models']\n{LAST}"),
        (CONFIG, RECIPE, FRACTION, "model-path: example/Demo-FP8"),
        (CONFIG, RECIPE, FRACTION, "model-path: /model/"),
        (CONFIG, RECIPE, FRACTION, "download-dir: /tmp/weights"),
        (SPLIT, SPLIT_RECIPE, "{OWN: '1'}", "{HF_HUB_CACHE: /hf_hub_cache/hub/}"),
        (SPLIT, SPLIT_RECIPE, "{OWN: '1'}", "{HF_HOME: /logs/hf}"),
        (CONFIG, RECIPE, FRACTION, f"model-path: {SNAPSHOT}"),
        (CONFIG, MASTER, "runner: cluster:b200-lab", "runner: b200"),
    ],
)
def test_the_entrys_own_is_not(config, path, old, new):
    assert codes(verdict(BASE, edited(BASE, path, old, new), config, ["coverage"])) == []


@pytest.mark.parametrize(
    ("script", "expected"),
    [
        ("hf download example/Small --local-dir /model", True),
        ("cp /data/1.safetensors /model/1.safetensors", True),
        ("hf download example/Draft --local-dir /tmp/draft", False),
    ],
)
def test_a_setup_script(script, expected):
    assert is_held(with_script(script + "\n", BASE), CONFIG) == expected


@pytest.mark.parametrize(
    "folder",
    [
        "/data/Demo-FP8",
        "/data/models--example--Demo-FP8",
        "/hf_hub_cache/mine/models--example--Demo-FP8",
        "/hf_hub_cache/../x/models--example--Demo-FP8",
    ],
)
def test_a_folder_that_is_merely_named_after_the_model_is_held(folder):
    assert is_held(edited(BASE, RECIPE, FRACTION, f"model-path: {folder}"), CONFIG)


@pytest.mark.parametrize(("source", "expected"), [("example", False), ("someone", True)])
def test_a_folder_is_what_was_downloaded_to_it(source, expected):
    head = with_script(f"hf download {source}/Demo-FP8 --local-dir /tmp/Demo-FP8\n", BASE)
    assert is_held(edited(head, RECIPE, FRACTION, "model-path: /tmp/Demo-FP8"), CONFIG) == expected


@pytest.mark.parametrize("config", [SPLIT, None])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("/data/hub", "/data/mine"),
        ("hf-hub-cache:", "my-hub-cache: {path: /data/mine}\n        hf-hub-cache:"),
        ("/data/weights", "/data/mine"),
        ("dir: Split-FP8", "dir: mine/Split-FP8"),
        ("root: weights", "root: hf-hub-cache"),
    ],
)
def test_moving_a_clusters_weights_is_held(old, new, config):
    assert is_held(edited(BASE, RUNNERS, old, new), config)


@pytest.mark.parametrize(("folder", "held"), [("Next-FP8", False), ("mine/Next-FP8", True)])
def test_a_new_model_may_be_staged_in_a_known_volume(folder, held):
    entry = f"entries:\n        Next-FP8: {{root: weights, dir: {folder}}}"
    head = edited(edited(BASE, RUNNERS, "entries:", entry), MASTER, "/Split-FP8", "/Next-FP8")
    assert is_held(head, SPLIT) == held
