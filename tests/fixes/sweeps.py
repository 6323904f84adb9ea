"""Faults in a sweep and its evals."""

from reviewbot.errors import ServiceError
from tests.fixes.pull import (
    Case,
    arg,
    comment,
    config,
    edit,
    entry,
    on_target,
    restore,
    sign,
    sweep,
    write,
)
from tests.support.repo import CHANGELOG, RECIPE
from tests.support.runs import jobs_of

RETUNE = arg("mem-fraction-static", 0.9)
COLLECTOR = "collect-evals / collect-evals"
UNSURE = {"em_strict_se": 0, "n_eff": None}


def evaluating(outcome):
    return sweep(jobs=jobs_of("agentic / c4", ("agentic eval / c4", outcome)))


def github_fails(pull):
    def fail(*_):
        raise ServiceError("GitHub answered 502")

    pull.github.jobs = fail


def github_recovers(pull):
    del pull.github.jobs


def collected(outcome):
    """The eval runs a second time, and the collector ends so."""
    first = "agentic / c4", "agentic eval / c4", COLLECTOR
    return sweep(jobs=jobs_of(*first, (first[1], "success", 2), (COLLECTOR, outcome, 2)))


def online(pull):
    pull.is_offline = False


CASES = [
    Case("sweep/none-passed", RETUNE, "weep the head", sweep()),
    Case("sweep/none-passed", [RETUNE, restore(CHANGELOG)], "changelog entry", [entry(), sweep()]),
    Case("sweep/none-passed", evaluating("failure"), "re-run", evaluating("success")),
    Case("sweep/stale", [sweep(), RETUNE], "weep the head", sweep()),
    Case(
        "sweep/maybe-stale",
        [edit(RECIPE, "schema: 2", "schema: [2"), sweep(), edit(RECIPE, "[2", "2")],
        "weep the head",
        sweep(),
    ),
    Case(
        "sweep/stale-harness",
        [sweep(), on_target(write("infx/launch/main.py", "pass"))],
        "weep the head",
        sweep(),
    ),
    Case("sweep/bad-run", [sweep(), comment("/use 5")], "omment `…`", comment),
    Case(
        "sweep/unswept",
        [RETUNE, restore(CHANGELOG), sweep()],
        "changelog entry",
        [entry(), sweep()],
    ),
    Case("sweep/outage", [sweep(), github_fails], "Try again", github_recovers),
    Case("evals/no-sweep", RETUNE, "sweep", sweep()),
    Case(
        "evals/other-image",
        [sweep(), config("image", "lmsysorg/sglang:v2")],
        "weep the head",
        sweep(),
    ),
    Case("evals/no-scores", sweep(scores=[]), "e-run", sweep()),
    Case("evals/no-score", sweep({"score": None}), "e-run", sweep()),
    Case("evals/below-bar", sweep(0.5), "e-run", [RETUNE, sweep()]),
    Case("evals/below-best", sweep(0.96, 0.91), "e-run", sweep(0.96, 0.96)),
    Case(
        "evals/below-best",
        sweep(0.96, 0.91),
        "`Exception evals:",
        sign("Exception evals: run 102 scored 0.96"),
        is_held=True,
    ),
    Case(
        "evals/no-standard-error",
        sweep(UNSURE, UNSURE | {"score": 0.95}),
        "number of samples",
        sweep(0.96, UNSURE | {"score": 0.95, "n_eff": 1319}),
    ),
    Case("evals/uncollected", collected("failure"), "Re-run the job", collected("success")),
    Case("evals/below-published", sweep(0.93), "e-run", sweep(0.96), given=online),
    Case("evals/unscored", sweep({"model_prefix": "other"}), "`all-evals`", sweep()),
]
