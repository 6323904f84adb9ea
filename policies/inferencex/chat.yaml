# A speculative config is benchmarked through the chat template.
chat:
  flags: [--use-chat-template, --apply-chat-template, --dsv4]
  endpoints:
    --backend: ["*-chat"]
    --endpoint-type: [chat]
    --endpoint: ["*/chat/completions"]
  variable: USE_CHAT_TEMPLATE
  request-variables: [AIPERF_EXTRA_INPUTS]
