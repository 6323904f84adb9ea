# The checks to run, under the numbers of upstream's rules. Start dates after September 2026 are
# estimates.
checks:
  codeowner: {number: 0}
  sweep: {number: 1}
  evals: {number: 2}
  recipe-match: {number: 3}
  reuse-command: {number: 4, advisory: true}
  checklist: {number: 5}
  upstream-images: {number: 6}
  deprecated-models: {number: 7}
  architecture: {number: 8}
  chat-template: {number: 9}
  engine-patches: {number: 10}
  golden-al: {number: 11}
  append-only: {number: 12}
  draft-precision: {number: 13, starts: 2026-09-19}
  pareto: {number: 14, starts: 2026-09-19, advisory: true, awaits-maintainer: true}
  description: {number: 15, starts: 2026-11-01, advisory: true}
  metrics: {number: 17, starts: 2026-11-01}
  consistency: {number: 18, starts: 2026-11-01}
  model-precision: {number: 19, starts: 2026-11-04}
  coverage: {number: 21}
