evals:
  # The start of the name of the job that collects a run's scores.
  collector: collect-evals

  # Flags that choose a backend or a kernel, in lower case with hyphens. When a pull request gives one to
  # existing points, or changes its value, some eval must have run with it.
  kernel-flags:
    - "*attention-backend"
    - "*-gemm-backend"
    - attention-config.backend
    - dsa-*-backend
    - nsa-*-backend
    - moe-backend
    - moe-config.backend
    - moe-runner-backend
    - moe-a2a-backend
    - all2all-backend
  # The grade when none has.
  unevaluated-kernel: hold
