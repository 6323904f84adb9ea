published:
  # The dashboard. It is asked anonymously, and a redirect is not followed.
  url: https://inferencex.semianalysis.com

  # The grade of a rule that lacks published results: the dashboard is down, answers in an unknown
  # shape, or has nothing to compare with. A repository without a dashboard may choose `warn`.
  missing: hold

  # The name to ask for, by `model-prefix`. For any other model, the checkpoint's name is tried, and
  # then shorter and shorter starts of it.
  models:
    dsr1: DeepSeek-R1-0528
    dsv4: DeepSeek-V4-Pro
    dsv41flash: DeepSeek-V4.1-Flash
    glm5.2: GLM-5.2
    glm5.3: GLM-5.2
    glm5.3flash: GLM-5.3-Flash
    kimik3: Kimi-K3
    kimik3.1: Kimi-K3.1-Pro
    minimaxm3: MiniMax-M3
    minimaxm31flash: MiniMax-M3.1-Flash
    musespark: Muse-Spark-Open
    qwen3.5: Qwen-3.5-397B-A17B
    qwen3.8next: Qwen3.8-Flash-Next
    qwen3.827b: Qwen3.8-27B

  renamed:
    model: {gptoss: gptoss120b}
    precision: {nvfp4: fp4, mxfp4: fp4}
    framework:
      sglang-disagg: mori-sglang
      atom-disagg: mooncake-atom
      trtllm: trt
      dynamo-trtllm: dynamo-trt

  # From this day, `pareto` judges removed points and regressions (rule 18).
  changes-from: 2026-11-01
  # By what share a point may be worse than its published result, in any metric, without a warning.
  regression: 0.1
