schema: 2
name: heron-h200
engine: vllm
frontend: {type: vllm}
roles:
  agg:
    nodes: 1
    workers: 1
    gpus: 8
    args:
      tensor-parallel-size: 8
      gpu-memory-utilization: 0.9
