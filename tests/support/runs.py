"""Jobs and artifacts shaped like those of a real sweep, for given points."""

import io
import json
import zipfile

from reviewbot.evidence.github.port import Job

# Put it at utils/evals/thresholds.yaml on the target branch.
THRESHOLDS = "default:\n  gsm8k: 0.90\n"

FORK_SWEEP = {
    "path": ".github/workflows/e2e-tests.yml",
    "event": "workflow_dispatch",
    "head_branch": "main",
    "actor": "github-actions[bot]",
}


def fork_title(number, commit):
    return f"e2e Test - External PR #{number} @ {commit[:12]}"


def job_name(point, *, evaluates=False, priority="1.050"):
    nodes = "multi-node " if point.multinode else ""
    if point.agentic:
        group = f"{nodes}agentic{' eval' if evaluates else ''}"
    elif evaluates:
        group = f"{nodes}eval"
    else:
        group = f"{nodes or 'single-node '}{point.fields['isl'] // 1024}k1k"
    label = f"{point.model_prefix} {point.precision} {point.runner}  {point.label}"
    name = f"{group} / ({point.runner}, {priority}) / p{priority} | {label}"
    return f"{name} | eval-only" if evaluates else name


def job_names(points, **options):
    """The jobs of a passing sweep: one for each point, an eval of the last, and the collectors."""
    names = [job_name(point, **options) for point in points]
    names.append(job_name(points[-1], evaluates=True, **options))
    return ["setup", *names, "collect-results / collect-results", "collect-evals / collect-evals"]


def jobs_of(*outcomes, first_id=1):
    """Jobs from names that succeeded, or from (name, conclusion[, attempt])."""
    jobs = []
    for number, outcome in enumerate(outcomes, first_id):
        name, conclusion, *attempt = (outcome, "success") if isinstance(outcome, str) else outcome
        status = "completed" if conclusion else "in_progress"
        jobs.append(Job(number, name, status, conclusion, *attempt))
    return jobs


def benchmark_rows(points):
    """A row for each concurrency. Latency and throughput rise with it: all are on the frontier."""
    return [benchmark_row(point, conc) for point in points for conc in point.concurrencies]


def benchmark_row(point, conc, **changes):
    fields = point.fields
    row = {
        "hw": point.runner,
        "conc": conc,
        "image": point.image,
        "model": point.model,
        "infmax_model_prefix": point.model_prefix,
        "framework": point.framework,
        "precision": point.precision,
        "spec_decoding": fields.get("spec-decoding", "none"),
        "disagg": fields.get("disagg", False),
        "is_multinode": point.multinode,
    }
    if point.multinode:
        for role in ("prefill", "decode"):
            block = fields.get(role) or fields["worker"]
            row |= _shape(block, f"{role}_") | {f"{role}_num_workers": block.get("num-worker", 1)}
    else:
        row |= _shape(fields)
    latency, throughput = 4 + conc / 2, 900.0 * conc / (conc + 16)
    if point.agentic:
        row["scenario_type"] = "agentic-coding"
        row["kv_offloading"] = fields.get("kv-offloading", "none")
        row["request_metrics"] = {
            "latency": {"e2el": {"p50": latency / 3, "p90": latency}},
            "throughput": {"duration_seconds": 3590.0, "per_gpu": {"total_tput_tps": throughput}},
        }
    else:
        row |= {"isl": fields["isl"], "osl": fields["osl"]}
        row |= {"median_e2el": latency, "tput_per_gpu": throughput}
    return row | changes


def _shape(block, prefix=""):
    return {
        f"{prefix}tp": block["tp"],
        f"{prefix}ep": block.get("ep", 1),
        f"{prefix}dp_attention": str(block.get("dp-attn", False)).lower(),
    }


def eval_row(point, score=0.96, **changes):
    return {
        "model_prefix": point.model_prefix,
        "model": point.model,
        "hw": point.runner.upper(),
        "framework": point.framework,
        "precision": point.precision,
        "spec_decoding": point.fields.get("spec-decoding", "none"),
        "conc": point.concurrencies[-1],
        "task": "gsm8k",
        "em_strict": score,
        "em_strict_se": 0.005,
        "score": score,
        "score_name": "em_strict",
        "score_se": 0.005,
        "n_eff": 1319,
    } | changes


def artifacts_of(points, rows=None, scores=None):
    """{artifact: {file: data}} of a passing sweep, with an eval for each config."""
    last = {point.config: point for point in points}.values()
    return {
        "results_bmk": {"agg_bmk.json": benchmark_rows(points) if rows is None else rows},
        "eval_results_all": {
            "agg_eval_all.json": [eval_row(point) for point in last] if scores is None else scores
        },
    }


def zipped(files):
    """An artifact as GitHub serves it."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), json.dumps(data), zipfile.ZIP_DEFLATED)
    return buffer.getvalue()
