"""A pull request on the recipe layout, and the moves that people make on it.

A move is a function of a `Pull`. Wherever one is expected, a list of them will do.
"""

from dataclasses import dataclass, replace

import yaml

from reviewbot.engine.run import run_checks
from reviewbot.evidence.outside import Outside
from reviewbot.facts.core import SignoffText
from reviewbot.policy.load import load_policy
from tests.support.forms import CODEOWNERS, OWNED, with_details
from tests.support.launches import model_list
from tests.support.patches import FOLDER
from tests.support.projects import CURVE, curve, dumped
from tests.support.repo import CHANGELOG, CONFIG, MASTER, RECIPE
from tests.support.runs import eval_row
from tests.support.story import MAIN, Story

NUMBER = 7
SETUP = f"{FOLDER}/prepare.sh"
SPLIT_RECIPE = RECIPE.replace("single_node", "multi_node")
UNKNOWN = "@fabric.unknown"

_CLIENT = """\
benchmark:
  type: custom
  command: bash /infmax-workspace/benchmarks/multi_node/srt_fixed_sequence.sh
"""
_START = {
    **MAIN,
    **model_list(active="Agentic coding, Single-turn 8k1k"),
    CODEOWNERS: OWNED[CODEOWNERS].replace(" @example/green", "").replace("@example/", "@"),
    CURVE: curve(),
    RECIPE: dumped(yaml.safe_load(MAIN[RECIPE])["base"]),
    "configs/srt-recipes/fixed-sequence-single.yaml": _CLIENT,
    "configs/srt-recipes/fixed-sequence-multi.yaml": _CLIENT,
}


@dataclass(frozen=True)
class Case:
    """A faulty change, and how its author follows the fix."""

    # With its check, such as `golden-al/wrong-length`.
    code: str
    fault: object
    # The part of the fix that is followed. With `…` in it, `remedy` is a function that takes what
    # stands there and gives the move.
    words: str
    remedy: object
    # What the target branch has, beyond one config that passes every check.
    given: object = ()
    # Who is asked to follow the fix.
    actor: str = "author"
    # The fix leads to a maintainer's decision, and not to a pass.
    is_held: bool = False


class Pull(Story):
    """Its first commit only names the config in the changelog."""

    def __init__(self, given, fixture):
        super().__init__(lambda files: files, _START, number=NUMBER)
        self.fixture, self.signoff, self.answers, self.sources = fixture, None, {}, {}
        self.is_offline = True
        self.make(given)
        self.main = self.files
        self.github.history = ()
        self.make(entry())

    def make(self, moves):
        for move in moves if isinstance(moves, list | tuple) else [moves]:
            self.make(move) if isinstance(move, list | tuple) else move(self)

    def facts(self, signoff=None):
        return replace(super().facts(signoff), number=NUMBER)

    def verdict(self, checks):
        outside = Outside(self.is_offline, self.sources)
        for question, (fetch, shape) in self.answers.items():
            outside.ledger.answers.update(_answered(question, fetch, shape))
        facts = replace(self.facts(), outside=outside, signoff=self.signoff)
        return run_checks(facts, checks)

    @property
    def recipe(self):
        return SPLIT_RECIPE if self.files.get(SPLIT_RECIPE) else RECIPE


def _answered(question, answer, shape):
    ledger = Outside().ledger
    if isinstance(answer, Exception):
        return {question: {"failure": type(answer).__name__, "reason": answer.reason}}
    ledger.ask(question, lambda: answer, shape)
    return ledger.answers


def write(path, text):
    """None deletes the file."""
    return lambda pull: pull.push(lambda files: files | {path: text and dumped(text)})


def edit(path, old, new):
    def move(pull):
        assert old in pull.files[path]
        pull.make(write(path, pull.files[path].replace(old, new)))

    return move


def restore(path):
    return lambda pull: pull.make(write(path, pull.main.get(path)))


def put(path, keys, value):
    """Set a value in a YAML file, or remove it with None. A key `*` stands for each one."""

    def move(pull):
        data = yaml.safe_load(pull.files[path])
        nodes = [data]
        for key in keys[:-1]:
            nodes = [child for node in nodes for child in _children(node, key)]
        for node in nodes:
            node.pop(keys[-1]) if value is None else node.update({keys[-1]: value})
        pull.make(write(path, data))

    return move


def _children(node, key):
    if key == "*":
        return node if isinstance(node, list) else node.values()
    return [node.setdefault(key, {})]


def recipe(dotted, value):
    return lambda pull: pull.make(put(pull.recipe, dotted.split("."), value))


def arg(name, value):
    return recipe(f"roles.*.args.{name}", value)


def env(name, value):
    return recipe(f"roles.*.env.{name}", value)


def config(key, value):
    return put(MASTER, [CONFIG, key], value)


def row(key, value):
    return put(MASTER, [CONFIG, "scenarios", "*", "*", "search-space", "*", key], value)


def copy_config(name, **changes):
    def move(pull):
        original = yaml.safe_load(pull.files[MASTER])[CONFIG]
        pull.make(put(MASTER, [name], original | _dashed(changes)))

    return move


def script(text):
    """The recipe's setup script. None takes it out."""
    return [write(SETUP, text), recipe("setup_script", text and "prepare.sh")]


def entry(*others, **fields):
    """The pull request's changelog entry, in place of the one that it had, and further ones."""
    plain = {"config-keys": [CONFIG], "description": ["Refresh"], "pr-link": "XXX"}
    entries = [
        {key: value for key, value in (plain | _dashed(each)).items() if value is not None}
        for each in (fields, *others)
    ]
    return lambda pull: pull.make(write(CHANGELOG, f"{pull.main[CHANGELOG]}\n{dumped(entries)}"))


def _dashed(fields):
    return {key.replace("_", "-"): value for key, value in fields.items()}


def on_target(moves):
    """Another pull request makes these changes, and this one merges them."""

    def move(pull):
        other = Pull((), pull.fixture)
        other.files = pull.main
        other.make(moves)
        changed = {path: text for path, text in other.files.items() if text != pull.main.get(path)}
        pull.main = pull.main | changed
        pull.make(moves)

    return move


def sweep(*scores, **options):
    """Each score is a number, or the fields of its row. Options are those of `Story.sweep`."""

    def move(pull):
        fields = (one if isinstance(one, dict) else {"score": one} for one in scores)
        rows = [eval_row(pull.points[-1], **each) for each in fields]
        pull.sweep(**{"scores": rows or None, **options})

    return move


def comment(text):
    return lambda pull: pull.github.add_comment("writer", text)


def sign(details="None.", by="nvidia-owner", form=None):
    body = (form or with_details(details)).replace("nvidia-owner", by)
    return lambda pull: setattr(pull, "signoff", SignoffText(body, by))


def policy(text):
    return lambda pull: setattr(pull, "policy", load_policy(None, lambda _: text.encode()))


def answer(question, value, shape):
    """What a service says to a question of the ledger's. `value` may be its failure."""
    return lambda pull: pull.answers.update({question: (value, shape)})


def engine(name, framework=None):
    size = "tensor_parallel_size" if name == "trtllm" else "tensor-parallel-size"
    images = {
        "vllm": "vllm/vllm-openai:v1.0.0",
        "trtllm": "nvcr.io/nvidia/tensorrt-llm/release:1.0",
    }
    return [
        config("framework", framework or name),
        config("image", images.get(name, "lmsysorg/sglang:v1.0.0")),
        recipe("engine", name),
        recipe("roles.*.args", {size: 8}),
    ]


def retired_layout(files):
    """For the few codes that only the bash layout can have."""
    return lambda pull: pull.push(lambda _: files)


def multi_node(pull):
    roles = {
        role: {"nodes": 1, "workers": 1, "gpus": 8, "args": {"tensor-parallel-size": 8}}
        for role in ("prefill", "decode")
    }
    written = {"schema": 2, "engine": "sglang", "frontend": {"type": "dynamo"}, "roles": roles}
    pull.make([write(RECIPE, None), write(SPLIT_RECIPE, written), row("tp", None)])
    pull.make([row(role, {"num-worker": 1, "tp": 8}) for role in roles])
    pull.make([config("multinode", True), config("disagg", True)])


def fixed_length(pull):
    (block,) = yaml.safe_load(pull.files[MASTER])[CONFIG]["scenarios"]["agentic-coding"]
    pull.make(config("scenarios", {"fixed-seq-len": [{"isl": 8192, "osl": 1024, **block}]}))
    pull.make(row("kv-offloading", None))


drafting = [
    arg("speculative-algorithm", "EAGLE"),
    arg("speculative-num-steps", 3),
    row("spec-decoding", "mtp"),
]
strict = policy("extends: strict")
