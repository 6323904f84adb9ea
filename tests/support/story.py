"""A pull request whose commits, merges and sweeps a test adds one by one."""

from reviewbot.engine.run import run_checks
from reviewbot.errors import InputError
from reviewbot.evidence.outside import Outside
from reviewbot.facts.core import Facts, SignoffText
from reviewbot.policy.load import shipped_policy
from tests.support.forms import policy_with
from tests.support.github.memory import WRITE, MemoryPullRequest, pull_of
from tests.support.repo import MASTER, PROJECT, TODAY, edited, submitting, tree_of
from tests.support.runs import THRESHOLDS, artifacts_of, job_names

BARS = "utils/evals/thresholds.yaml"
MAIN = {**edited(PROJECT, MASTER, "[4, 8]", "[1, 2, 4, 8, 16]"), BARS: THRESHOLDS}


def bumped(files):
    return submitting(edited(files, MASTER, "v1.0.0", "v1.1.0"))


def replacing(path, old, new):
    return lambda files: edited(files, path, old, new)


def writing(path, text):
    return lambda files: {**files, path: text}


class Story:
    """A change is a function from files to files. The first commit is an image bump by default."""

    def __init__(self, change=bumped, main=MAIN, **pull):
        self.github = MemoryPullRequest(pull_of(**pull), permissions={"writer": WRITE})
        self.policy = shipped_policy()
        self.main = self.files = main
        self.trees, self.bases = {}, {}
        self.push(change)

    def push(self, change, commit=None):
        self.files = change(self.files)
        self.head, base = tree_of(self.files, commit), tree_of(self.main)
        self.trees |= {self.head.commit: self.head, base.commit: base}
        self.bases[self.head.commit] = base.commit
        self.github.history += (self.head.commit,)
        return self

    def force_push(self, change, commit=None):
        self.github.history = ()
        return self.push(change, commit)

    def merge_main(self, change):
        self.main = change(self.main)
        return self.push(change)

    def sweep(self, jobs=None, artifacts=None, rows=None, scores=None, head=None, **fields):
        """Run on the head. By default every job passes, with good results."""
        jobs = job_names(self.points) if jobs is None else jobs
        if artifacts is None:
            artifacts = artifacts_of(self.points, rows, scores)
        return self.github.add_run(head or self.head.commit, jobs, artifacts, **fields)

    def use(self, run_id):
        self.github.add_comment("writer", f"/use {run_id}")

    def configure(self, **settings):
        self.policy = policy_with("runs", **settings)

    @property
    def points(self):
        return self.facts().head.points

    def facts(self, signoff=None):
        main = tree_of(self.main)
        return Facts(
            self.policy,
            TODAY,
            repository=self,
            target_tree=main,
            base_tree=main,
            head_tree=self.head,
            outside=Outside(offline=True),
            signoff=signoff and SignoffText(signoff, "nvidia-owner"),
            github=self.github,
        )

    def judge(self, check, signoff=None):
        return run_checks(self.facts(signoff), [check]).results[0]

    def tree(self, commit):
        if commit not in self.trees:
            raise InputError(f"`{commit}` is not a commit")
        return self.trees[commit]

    def merge_base(self, _target, commit):
        return self.bases[commit]


def swept(*args, **options):
    story = Story(*args, **options)
    story.sweep()
    return story
