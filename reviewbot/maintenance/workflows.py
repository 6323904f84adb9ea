"""The gate's workflows: as this release writes them, and what is amiss with a repository's."""

import json
import re
from collections.abc import Iterator
from importlib import resources

from reviewbot.engine.finding import Finding, Status, warn
from reviewbot.errors import BrokenFile
from reviewbot.facts.core import Facts
from reviewbot.location import Location
from reviewbot.policy.load import Reader
from reviewbot.policy.runs import RunsPolicy
from reviewbot.text import decode_saved
from reviewbot.yamlfile import parse_yaml

# No repository has such a commit, so a workflow that still holds this runs nobody's code.
PLACEHOLDER = "OWNER/reviewbot@" + "0" * 40
FOLDER = ".github/workflows"
NAMES = ("reviewbot.yml", "reviewbot-relay.yml", "reviewbot-nightly.yml")

# A copy of reviewbot can have any name, so it is known by its step's.
_OUR_ACTION = re.compile(
    r"(?m)^.*name: (?:Verify the sign-off|Audit every config|Examine reviewbot itself)\s*\n"
    r"(?:(?!\s*- ).*\n)*?\s*uses:\s*[\"']?(?P<action>[^\s\"']+)"
)
_PINNED = re.compile(r".*@[0-9a-f]{40}")
# A repository may choose these for itself.
_OWN_CHOICES = ("uses", "cron", "branches", "runs-on", "timeout-minutes", "name", "arguments")
_UPDATE = "Run `reviewbot init --action OWNER/reviewbot@COMMIT`, with a full commit id."


def template(name: str) -> str:
    return (resources.files("reviewbot") / "templates" / name).read_text(encoding="utf-8")


def workflows(read: Reader, runs: RunsPolicy, action: str, branch: str = "main") -> dict[str, str]:
    """By path. `workflow_run` goes by name, so those of the sweeps are read from their files."""
    fillings = {PLACEHOLDER: action, '["main"]': json.dumps([branch], ensure_ascii=False)}
    for usual, workflow in (("Run Sweep", runs.sweep), ("End-to-End Tests", runs.fork_sweep)):
        if (content := read(workflow.path)) is not None:
            data = parse_yaml(decode_saved(content), workflow.path).data
            name = data.get("name") if isinstance(data, dict) else None
            fillings[json.dumps(usual)] = json.dumps(str(name or workflow.path), ensure_ascii=False)
    blanks = re.compile("|".join(map(re.escape, fillings)))
    return {
        f"{FOLDER}/{name}": blanks.sub(lambda blank: fillings[blank[0]], template(name))
        for name in NAMES
    }


def actions_in(text: str) -> dict[str, int]:
    """Each copy of reviewbot that a workflow runs, with a line that names it."""
    found = _OUR_ACTION.finditer(text)
    return {each["action"]: text.count("\n", 0, each.end()) + 1 for each in found}


def is_pinned(action: str) -> bool:
    return bool(_PINNED.fullmatch(action)) and not action.endswith("0" * 40)


def workflow_faults(facts: Facts) -> Iterator[Finding]:
    tree = facts.target_tree
    wanted = workflows(tree.read, facts.policy.runs, PLACEHOLDER)
    if not any(map(tree.is_file, wanted)):
        yield Finding(Status.NA, "The gate is not installed. `reviewbot init` does that")
        return
    for path, current in wanted.items():
        if (content := tree.read(path)) is None:
            if "nightly" not in path:
                yield warn("missing-workflow", path, f"`{path}` is missing", _UPDATE)
            continue
        text = decode_saved(content)
        for action, line in actions_in(text).items():
            if not is_pinned(action):
                fault = "is a placeholder" if action.endswith("0" * 40) else "can move"
                message = f"`{action}` {fault}: the Action must be pinned to a commit"
                yield warn("unpinned", action, message, _UPDATE, Location(path, line))
        if not _is_current(text, current, path):
            message = f"`{path}` lacks something that this release of reviewbot writes"
            yield warn("outdated-workflow", path, message, _UPDATE, Location(path))


def _is_current(text: str, current: str, path: str) -> bool:
    try:
        return _holds(parse_yaml(text, path).data, parse_yaml(current, path).data)
    except BrokenFile:
        return False


def _holds(actual: object, wanted: object) -> bool:
    """What a repository adds, such as an App's token, is its own business."""
    if isinstance(wanted, dict) and isinstance(actual, dict):
        keys = (key for key in wanted if key not in _OWN_CHOICES)
        return all(key in actual and _holds(actual[key], wanted[key]) for key in keys)
    if isinstance(wanted, list) and isinstance(actual, list):
        return all(any(_holds(each, item) for each in actual) for item in wanted)
    return actual == wanted
