"""reviewbot's own checklist, ticked, and a project with owners."""

import json

from reviewbot.policy.load import load_policy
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
    written = {name.replace("_", "-"): value for name, value in settings.items()}
    return load_policy(None, lambda _: json.dumps({section: written}).encode())
