"""One full verdict of the gate, against the tests' stand-ins for GitHub and the dashboard."""

import json
from pathlib import Path

import click

from bench.timing import Cost, measured
from reviewbot.evidence.git import GitRepository
from reviewbot.evidence.tree import Tree
from reviewbot.facts.scope import submitted_points
from reviewbot.signoff.template import template_of
from tests.support.github.server import TOKEN, StandIn
from tests.support.github.world import REPOSITORY, SWEEP, World
from tests.support.repo import facts_of
from tests.support.runs import artifacts_of, job_names


def gate_cost(clone: Path, folder: Path, repeats: int) -> Cost:
    repository = GitRepository(clone)
    main, head = (_texts(repository.tree(repository.resolve(ref))) for ref in ("main", "pr"))
    world = World(folder / "origin.git")
    github = StandIn(world)
    try:
        _open_swept_and_signed(world, github, main, head)
        (folder / "event.json").write_text(json.dumps({"inputs": {"pr-number": "7"}}))
        env = {
            "GITHUB_SERVER_URL": github.url,
            "GITHUB_API_URL": f"{github.url}/api/v3",
            "GITHUB_GRAPHQL_URL": f"{github.url}/api/graphql",
            "GITHUB_TOKEN": TOKEN,
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": "workflow_dispatch",
            "GITHUB_EVENT_PATH": str(folder / "event.json"),
            "HF_ENDPOINT": github.storage,
            "no_proxy": "127.0.0.1",
        }
        cost = measured("gate", "--bundles", folder / "bundles", repeats=repeats, env=env)
    finally:
        github.close()
    if "Assessed commit" not in world.verdicts()[0].body or not github.asked("storage"):
        raise click.ClickException(f"the gate gave no full verdict: {world.status()}")
    return cost


def _texts(tree: Tree) -> dict[str, str]:
    return {path: tree.text(path) or "" for path in tree.entries}


def _open_swept_and_signed(
    world: World, github: StandIn, main: dict[str, str], head: dict[str, str]
) -> None:
    # The second host has every image, and answers 404 for the hub and the dashboard.
    policy = {
        "checks": {"recipe-match": {"enabled": False}},
        "consistency": {"registries": {"docker.io": {"url": github.storage}}},
        "published": {"url": github.storage},
    }
    rules = {".github/reviewbot.yaml": json.dumps(policy), ".github/CODEOWNERS": "* @owner\n"}
    world.roles["owner"] = "write"
    world.commit("main", main | rules)
    world.open({path: text for path, text in head.items() if text != main.get(path)})
    facts = facts_of(main, head)
    points = submitted_points(facts)
    run = world.run(path=SWEEP, jobs=job_names(points), artifacts=artifacts_of(points))
    world.comment("owner", f"/use {run.id}")
    world.comment("owner", template_of(facts.target).text.replace("[ ]", "[x]"))
