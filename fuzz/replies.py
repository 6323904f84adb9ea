"""Fuzz job names, result artifacts and the dashboard's answers, through to a verdict on a sweep."""

import io
import json
import zipfile
from unittest.mock import patch

from fuzz.mutation import edited_files, fuzz, instrument, judged, words_in

CHECKS = ("sweep", "evals", "pareto", "metrics")
instrument("reviewbot.benchmarks", *(f"reviewbot_checks.{name}" for name in CHECKS))

from reviewbot.evidence.github.archive import json_files
from reviewbot.evidence.outside import Outside
from reviewbot.facts.scope import launch_changes
from tests.support.dashboard import published_point, published_score
from tests.support.github.memory import MemoryPullRequest
from tests.support.published import OnlineStory, measured
from tests.support.runs import eval_row, job_names

STORY = OnlineStory()
FACTS = STORY.facts()
POINTS = FACTS.head.points
# Resolved once, since no reply changes them.
launch_changes(FACTS)
REPLIES = {
    "github/jobs.json": job_names(POINTS),
    "results_bmk/agg_bmk.json": list(map(measured, POINTS)),
    "eval_results_all/agg_eval_all.json": [eval_row(POINTS[-1]), eval_row(POINTS[0])],
    "dashboard/benchmarks.json": [published_point(*point.concurrencies) for point in POINTS],
    "dashboard/evaluations.json": [published_score(), published_score(conc=8)],
}
SEEDS = {path: json.dumps(reply) for path, reply in REPLIES.items()}
WORDS = words_in("reviewbot/benchmarks/[rsj]*.py", "checks/metrics.py", "checks/evals/*.py")


def unpacked(text: str) -> dict[str, object]:
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        zipped.writestr("agg.json", text)
    return json_files(archive.getvalue())


def job_names_in(text: str) -> list[str]:
    try:
        return [str(name) for name in json.loads(text)]
    except (ValueError, TypeError, RecursionError):
        return [text]


def one_input(data: bytes) -> None:
    files = SEEDS | edited_files(data)

    def answer(route: str, _query: object) -> bytes:
        return files[f"dashboard/{route.rpartition('/')[2]}.json"].encode()

    github = MemoryPullRequest(STORY.github.pull, history=STORY.github.history)
    artifacts = {path.partition("/")[0]: text for path, text in files.items() if "/agg_" in path}
    github.add_run(STORY.head.commit, job_names_in(files["github/jobs.json"]), artifacts)
    github.artifact_json = lambda artifact: unpacked(artifacts[artifact.name])
    with patch("reviewbot.evidence.dashboard._get", answer):
        judged(FACTS.changing(github=github, outside=Outside()), CHECKS)


if __name__ == "__main__":
    fuzz(one_input, SEEDS, WORDS)
