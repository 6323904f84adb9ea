runs:
  # A workflow is known by its file and event, never by its name.
  sweep: {path: .github/workflows/run-sweep.yml, event: pull_request}

  # A dispatched run belongs to the default branch, and GitHub does not report its inputs. Only its
  # title says what it tested. Any writer can type a title, so it is proof only from the
  # dispatchers, which fill in the title and the commit together. Other runs await a maintainer.
  fork-sweep:
    path: .github/workflows/e2e-tests.yml
    event: workflow_dispatch
    dispatchers: ["github-actions[bot]"]
    title: "e2e Test - External PR #{number} @ {commit}"
    # Where a run has this artifact, it must agree with the title and tell of a whole sweep.
    identity: source-identity

  # By the start of a job's name. A canary can block a sweep, but cannot satisfy it.
  jobs:
    "single-node /": benchmark
    "single-node 1k1k /": benchmark
    "single-node 8k1k /": benchmark
    "multi-node /": benchmark
    "multi-node 1k1k /": benchmark
    "multi-node 8k1k /": benchmark
    "agentic /": benchmark
    "multi-node agentic /": benchmark
    "canary /": canary
    "multi-node canary /": canary
    "eval /": eval
    "agentic eval /": eval
    "multi-node eval /": eval
    "multi-node agentic eval /": eval
    # The benchmarks of video points, and what stands in for their evals. Neither counts for others.
    "video /": video
    "validate-video-results": video-validation

  # Changelog fields with which upstream runs no job of a kind. When every new entry has one, the
  # sweep counts without such jobs, and a maintainer decides.
  omitted-jobs:
    append-only: eval
    no-evals: eval
    evals-only: benchmark
    all-evals: benchmark

  # The first collected pattern that matches is read. Per-job artifacts cost a request each, so they
  # are read only when nothing collected them.
  benchmark-artifacts:
    collected: [results_bmk]
    per-job: [bmk_*]
  eval-artifacts:
    collected: [eval_results_all, eval_results_*]
    per-job: [eval_*]
    ignored: [eval_results_*, eval_server_logs_*, eval_gpu_metrics_*]

  # Named in the advice to someone who has no sweep yet.
  sweep-labels: [full-sweep-fail-fast, full-sweep-enabled, non-canary-full-sweep-enabled]
  unusable-labels:
    evals-only: skips the benchmarks
    agentx-fast: shortens the agentic benchmarks

  # The first is the one that reviewbot suggests.
  reuse-commands:
    /use: needs-run
    /reuse-sweep-run: run-optional

  # Settings that say where a server listens, logs and caches, not what it computes. When a merge of
  # the target branch changes nothing else, an earlier sweep still counts, with a warning. Written
  # in lower case with hyphens; they match flags and variables alike.
  plumbing:
    - host
    - port
    - "*-host"
    - "*-port"
    - "*-addr"
    - "*-timeout"
    - "*-timeout-s"
    - "*-timeout-sec"
    - "*-cache-dir"
    - "*-cache-root"
    - "*-log-dir"
    - "*-log-level"
    - "*-logging-level"
    - log-level
    - download-dir
    - hf-home
    - hf-hub-cache
    - xdg-cache-home
    - tmpdir
    - pythonunbuffered
    - pythondontwritebytecode
    - pythonpycacheprefix
  # The eval tasks. Like `layout.harness` and `layout.client-files`, they shape a run in ways that no
  # launch shows, so a later change to one makes the sweep stale.
  eval-files: [utils/evals/*, infx/evals/*]
  # The grade when that change came from the target branch. The pull request's own always fails.
  harness-from-target: fail
  # Harness files that only one kind of point uses. The target branch may change the other kind's.
  single-node-harness: [/.github/workflows/benchmark-tmpl.yml]
  multi-node-harness:
    - /.github/workflows/benchmark-multinode-tmpl.yml
    - benchmarks/multi_node/agentic_srt.sh

  # An agentic result that covers less than this share of its point's duration needs a maintainer.
  least-duration: 0.5

  # The bar for a task that the thresholds file does not list.
  fallback-threshold: 0.85
  # How far a score may lie below the best of its model and task in the run.
  standard-errors: 2

  frontier-points: 5
