clusters:
  h200-lab: {gpus-per-node: 8, available-cpu-dram-mib: 2_000_000}
