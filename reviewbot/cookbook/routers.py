"""The router in front of a point's servers, as a launch that can be compared."""

from collections.abc import Iterator

from reviewbot.cookbook.fences import router_named
from reviewbot.cookbook.model import CommandWords
from reviewbot.cookbook.vllm.schema import block, variables
from reviewbot.launch.model import Launch, Resolution
from reviewbot.policy.cookbook import CookbookPolicy


def routers_of(resolution: Resolution, policy: CookbookPolicy) -> Iterator[Launch]:
    """Each has its name in the policy for an engine."""
    frontend = block(resolution.recipe, "frontend")
    args = block(frontend, "args")
    for process in resolution.sidecars:
        names = [router_named(word, policy) for word in process.argv[:3]]
        if not (name := next(filter(None, names), None)):
            continue
        where = process.where
        # A script's router inherits the server's variables, which say nothing about routing.
        words = CommandWords([(name, where)], variables(frontend, "env"))
        for word in process.argv[names.index(name) + 1 :]:
            where = args.places.get(word.removeprefix("--"), where) if word[:2] == "--" else where
            words.args.append((word, where))
        # With one worker and no arguments, the frontend is the engine's own server.
        if resolution.point.multinode or len(words.args) > 1:
            yield words.launch(name, "agg", process.where)
