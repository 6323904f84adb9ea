"""reviewbot's own checklist, ticked, and a project with owners."""

import msgspec

from reviewbot.policy.load import shipped_policy
from reviewbot.signoff.template import own_checklist_page, parse_template
from tests.support.repo import PROJECT

TEMPLATE = parse_template(own_checklist_page(), None)
CLEAN = TEMPLATE.text.replace("[ ]", "[x]").replace("FILL_IN_GITHUB_USERNAME", "nvidia-owner")
PLACEHOLDER = "insert any additional info here"

CODEOWNERS = ".github/CODEOWNERS"
OWNED = {
    **PROJECT,
    CODEOWNERS: """\
* @example/core
configs/amd-master.yaml @amd-owner
configs/nvidia-master.yaml @NVIDIA-Owner @example/green
""",
}


def with_details(text):
    return CLEAN.replace(PLACEHOLDER, text)


def line_with(words, text=CLEAN):
    return next(line for line in text.splitlines(keepends=True) if words in line)


def policy_with(section, **settings):
    policy = shipped_policy()
    changed = msgspec.structs.replace(getattr(policy, section), **settings)
    return msgspec.structs.replace(policy, **{section: changed})
