# What configs, recipes and the changelog must agree on.
consistency:
  # A field that differs between a row and its recipe fails, unless it is listed here.
  mismatches:
    dcp-size: warn
    spec-decoding: warn

  # Each of these must hold a fixed-length request: ISL plus OSL, or ISL for a prefill worker.
  context-settings: [max-model-len, context-length, max-seq-len]

  # Agentic points only. Every engine's default is below the limit.
  max-stream-interval: 60
  stream-settings: [stream-interval]

  # An srt-slurm checkout that follows a branch.
  moving-pin: fail

  # By the host in an image's name. No other host is ever contacted.
  registries:
    docker.io: {url: "https://registry-1.docker.io", token-hosts: [auth.docker.io]}
    ghcr.io: {url: "https://ghcr.io"}
    nvcr.io: {url: "https://nvcr.io"}
    quay.io: {url: "https://quay.io"}
