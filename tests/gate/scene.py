"""A small benchmark repository on the stand-in, and the commands that are run against it."""

import json

from reviewbot.policy.load import shipped_policy
from reviewbot.signoff.comment import OPENING
from tests.support.cli import run
from tests.support.cookbook import SGLANG_LINK, source_options
from tests.support.github.world import REPOSITORY, SWEEP
from tests.support.repo import CHANGELOG, MASTER, PROJECT, edited, facts_of, submitting
from tests.support.runs import THRESHOLDS, artifacts_of, job_names

POLICY = ".github/reviewbot.yaml"
CODEOWNERS = ".github/CODEOWNERS"
CHECKLIST = "docs/PR_REVIEW_CHECKLIST.md"
AMD_NOTES = "amd/notes.md"

ROLES = {
    "nvidia-owner": "write",
    "amd-owner": "maintain",
    "author": "write",
    "writer": "write",
    "admin": "admin",
}

ITEMS = "- [ ] Read the change.\n- [ ] Seen the sweep pass.\n"
FORM = f"{OPENING}, I have:\n\n{ITEMS}\n### Additional detail section:\n"
SIGNOFF = f"{FORM.replace('[ ]', '[x]')}- Recipe: {SGLANG_LINK}\n"
# It lacks an item of the checklist.
FAULTY_SIGNOFF = SIGNOFF.replace("- [x] Read the change.\n", "")

MAIN = {
    **edited(PROJECT, MASTER, "[4, 8]", "[1, 2, 4, 8, 16]"),
    CODEOWNERS: f"* @SemiAnalysisAI/core\n/{MASTER} @nvidia-owner\n/amd/ @amd-owner\n",
    CHECKLIST: f"## Template\n\n```\n{FORM}```\n",
    "docs/MODELS.md": """\
## Support matrix

| Model | Prefix | Date added | Active scenarios | Deprecated scenarios |
|---|---|---|---|---|
| Demo | `demo` | 2026-06-01 | Agentic coding, Single-turn 8k1k | |
""",
    "utils/evals/thresholds.yaml": THRESHOLDS,
    AMD_NOTES: "".join(f"Note {number}\n" for number in range(1, 10)),
}


def bump(files=MAIN):
    """The changed files of an image bump."""
    changed = submitting(edited(files, MASTER, "v1.0.0", "v1.1.0"))
    return {path: changed[path] for path in (MASTER, CHANGELOG)}


class Scene:
    def __init__(self, stand_in, sources, folder, capsys, monkeypatch):
        self.github, self.world, self.folder = stand_in, stand_in.world, folder
        self.sources = source_options(sources)
        self.url = f"{stand_in.web}/pull/7"
        self.summary, self.bundles = folder / "summary.md", folder / "bundles"
        self._capsys, self._monkeypatch = capsys, monkeypatch
        self.world.roles |= ROLES

    def policy(self, extra=""):
        """A policy that looks for images and published results on the stand-ins."""
        registry = f"{{docker.io: {{url: '{self.github.storage}'}}}}"
        published = f"published: {{url: '{shipped_policy().at('published.url')}'}}"
        return f"version: 1\n{published}\nconsistency:\n  registries: {registry}\n{extra}"

    def start(self, changes=None, main=MAIN, policy="", **pull):
        """Open pull request 7, by default an image bump, and sweep it."""
        self.world.commit("main", {**main, POLICY: self.policy(policy)})
        self.world.open(changes or bump(main), **pull)
        self.sweep()
        return self

    def sweep(self, number=7, is_used=True, **fields):
        merge = self.world.trial_merge(number)
        self.points = facts_of(self.world.files[merge], self.world.files[merge]).head.points
        results = {"jobs": job_names(self.points), "artifacts": artifacts_of(self.points)}
        self.swept = self.world.run(number, **({"path": SWEEP, "merge": merge} | results | fields))
        if is_used:
            self.world.comment("writer", f"/use {self.swept.id}", number=number)
        return self.swept

    def merge_main(self, files=None):
        """As upstream's merge script does. `files` are those that both sides changed."""
        merged = self.world.files[self.world.trial_merge()]
        return self.world.push({**merged, **(files or {})}, merging="main")

    def sign(self, signer="nvidia-owner", body=SIGNOFF, **fields):
        return self.world.comment(signer, body, **fields)

    def replace(self, path, old, new, **options):
        """Push an edit of one file."""
        assert old in self.world.text(path)
        return self.world.push({path: self.world.text(path).replace(old, new)}, **options)

    def run(self, *args):
        return run(self._capsys, *args)

    def verify(self, *args, url=None):
        return self.run("verify", url or self.url, *self.sources, *args)

    def gate(self, name="issue_comment", event=None, *args, requests=1000):
        event = {"issue": {"number": 7, "pull_request": {}}} if event is None else event
        (self.folder / "event.json").write_text(json.dumps(event))
        variables = {
            "GITHUB_REPOSITORY": REPOSITORY,
            "GITHUB_EVENT_NAME": name,
            "GITHUB_EVENT_PATH": self.folder / "event.json",
            "GITHUB_STEP_SUMMARY": self.summary,
        }
        self.world.requests_left = requests
        for variable, value in variables.items():
            self._monkeypatch.setenv(variable, str(value))
        return self.run("gate", "--bundles", self.bundles, *self.sources, *args)

    def gated(self):
        """Run the gate, and return the state of the head's status."""
        ran = self.gate()
        assert ran.code == 0, ran.err
        return self.state

    @property
    def state(self):
        return (self.world.status() or {}).get("state")

    @property
    def description(self):
        return self.world.status()["description"]

    def verdict(self):
        """The text of our one comment."""
        (post,) = self.world.verdicts()
        return post.body

    @property
    def headline(self):
        return self.verdict().splitlines()[1].split(" ", 2)[2]

    def rechecked(self):
        """As `gated`, for a change that the pull request itself does not show."""
        self.world.comment("author", "/reviewbot recheck")
        return self.gated()

    def cost(self, *event):
        """Run the gate, and return the number of its API requests."""
        self.github.requests.clear()
        assert self.gate(*event).code == 0
        return len(self.github.asked())
