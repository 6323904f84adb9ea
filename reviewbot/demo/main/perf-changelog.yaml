- config-keys: [heron-fp8-h200-vllm]
  description: [First submission]
  pr-link: https://example.com/pull/1
