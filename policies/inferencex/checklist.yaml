checklist:
  # An item that is missing, unticked or reworded, but does not apply to the pull request.
  idle-item: warn

  # The items themselves come from the target branch. Each belongs to the topic that it mentions
  # first. The phrases also recognise a shortened item, and details that address an unticked one.
  # An item with no topic always applies, and `reviewbot doctor` lists it. `draft` leaves a box to
  # the signer if its checks are `partial`, or know the settings only of other `engines`.
  topics:
    latest-version:
      phrases: [latest, current version, current checklist, checklist version, pr review checklist]
      formal: true
    code-quality:
      phrases: [code quality, quality of the code, 代码质量]
    validation:
      phrases: [validation, full sweep, sweep pass, green sweep, ci pass]
      checks: [sweep]
    evals:
      phrases: [evals, "eval ", accuracy evaluation, gsm8k, 评测]
      checks: [evals]
    chat-template:
      phrases: [chat template, chat endpoint, 聊天模板]
      when: speculation
      checks: [chat-template]
    draft-precision:
      phrases: [draft model, draft head, draft precision, stored precision, as it ships, 草稿]
      when: speculation
      checks: [draft-precision]
      engines: [vllm, sglang, atom]
    golden-al:
      phrases: [for agentic, golden, synthetic acceptance, simulated acceptance, acceptance length]
      when: agentic-speculation
      checks: [golden-al]
    deprecated-models:
      phrases: [deprecat, models md, retired, 弃用]
      when: changed-launch
      checks: [deprecated-models]
    architecture:
      phrases: [architecture, hf overrides, flops, 架构]
      when: changed-launch
      checks: [architecture, model-precision]
      engines: &known [vllm, sglang, atom, trtllm]
    integer-all-reduce:
      phrases: [integer all reduce, quick reduce]
      when: changed-launch
      checks: [architecture]
    trainer-veto:
      phrases: [veto, trainer]
      when: changed-launch
      checks: [accuracy]
      partial: true
    accuracy-evidence:
      phrases: [reduced precision, accuracy sensitive, kvv]
      when: changed-launch
      checks: [accuracy]
      engines: *known
    metrics:
      phrases: [metrics, dynamo trt, dynamo tensorrt, 指标]
      when: dynamo-trt
      checks: [metrics]
    upstream-images:
      phrases: [docker, upstream image, official image, lmsysorg, 镜像]
      when: open-engine
      checks: [upstream-images]
    default-branch-images:
      phrases: [built from, main branch, master branch, default branch, established model]
      when: changed-launch
      checks: [upstream-images]
      partial: true
    engine-order:
      phrases: [
        additional framework, other framework, other engine, engine order, engine first,
        made before, before trt, before atom, sglang first,
      ]
      when: other-engine
      checks: [upstream-images]
    recipe:
      phrases: [recipe, cookbook, documented in, merged, upstream pr, published page, 配方]
      when: open-engine
      checks: [recipe-match]
    patches:
      phrases: [patch, unpatched, waiver, 补丁]
      when: changed-launch
      checks: [engine-patches]
    append-only:
      phrases: [append only]
      when: append-only
      checks: [append-only]
    pareto:
      phrases: [pareto, frontier, 帕累托]
      when: changed-launch
      checks: [pareto]
    reasoning:
      phrases: [reasoning, above criteria]
      when: something-unticked
      formal: true

  # Words that may stand for an item's own in a shortened one. Where any other word carries the
  # statement, its meaning cannot be told, and it is held.
  assents: [clean, fine, good, green, intact, ok, succeeded, successful, unchanged, used, "yes"]

  # A remark on a ticked item passes, unless it has one of these with no negation before it. They
  # set something against the item, or put it off, so it is quoted and held.
  hedges: [but, except, however, though, although, unless, will, soon, pending, fail, broken]

  # Words that reverse an item when they stand in the place of another.
  opposites:
    pass: [fail, skip]
    meets: [fails, violates, misses, below]
    latest: [old, older, outdated, previous, earlier]
    merged: [open, closed, draft, pending, submitted]
    before: [after]
    chat: [raw]
    simulated: [real, measured]
    stored: [lower, reduced]
    upstream: [forked, custom, private, vendor, internal]
    documented: [missing, absent]
    verified: [assumed, skipped]
