- config-keys: [heron-fp8-h200-vllm]
  description: [First submission]
  pr-link: https://example.com/pull/1

- config-keys: [heron-fp8-h200-vllm]
  description: [Draft three tokens with the MTP head]
  pr-link: https://example.com/pull/7
