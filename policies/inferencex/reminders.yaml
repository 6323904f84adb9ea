# Rules of upstream's verifier that are no item of the checklist, and that only a person can decide.
# A verdict's "not covered" line names each one that applies to the pull request.
reminders:
  kernel-logs:
    text: whether an eval's server log shows that the kernels behind {} ran (rule 2)
    flags: ["*attention*backend", "*gemm-backend", "*moe*backend", "?sa-*-backend", all2all-backend]
  nvidia-overview:
    text: whether NVIDIA's overview page lists {} (rule 16)
    skus: [h100, h200, b200, b300, gb200, gb300, vr200, rubin, "rtx*"]
    engines: [vllm, sglang]
  secrets:
    text: whether the repository has {} (rule 18)
    files: [/.github/workflows/*]
    gains: '\bsecrets\.(?!GITHUB_TOKEN\b)\w+'
  dispatches:
    text: whether the other repository accepts {} (rule 18)
    files: [/.github/workflows/*, /.github/actions/*]
    gains: '[\w./-]{0,100}/dispatches\b|\bevent[-_]type["'']?[:=] ?["'']?[\w-]+|\bworkflow run [\w.-]+'
