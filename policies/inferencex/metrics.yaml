# Iteration and KV-cache metrics. Settings are named as in `flags`.
metrics:
  frameworks: [dynamo-trt]
  publishers: [publish-events-and-metrics, DYN_TRTLLM_PUBLISH_EVENTS_AND_METRICS]
  # These came with ai-dynamo/dynamo#12162. `recent-since` is the first release known to have it.
  recent-publishers: [publish-metrics, DYN_TRTLLM_PUBLISH_METRICS]
  recent-since: [1, 6]
  collectors: [enable-iter-perf-stats]
  # srt-slurm publishes when one of these is true, unless one of `recipe-keys` is false.
  recipe-switches: [observability.enabled]
  recipe-keys:
    - roles.{role}.engine.publish_metrics
    - roles.{role}.engine.publish_events_and_metrics
    - engine.publish_metrics
    - engine.publish_events_and_metrics
    - backend.publish_metrics
    - backend.publish_events_and_metrics
