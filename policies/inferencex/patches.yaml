# What belongs to the serving stack. In a pattern `*` crosses folders, and a folder stands for all
# that is below it.
patches:
  # Names are in lower case, with - for _. The first class that fits wins. A library's name is also
  # tried without its `lib`.
  packages:
    # Benchmark and eval tooling, which may be installed from anywhere, and edited.
    clients:
      [aiperf, genai-perf, lm-eval, lm-evaluation-harness, swebench, mini-swe-agent, minisweagent,
       swe-rex, swerex, modal, bfcl-eval, evalplus, sgl-eval, bench-serving]
    # A release passes.
    frontends: [ai-dynamo, ai-dynamo-runtime, dynamo]
    # Routers, cache servers and transports. A release warns; any other build fails.
    sidecars:
      [lmcache*, mooncake*, vllm-router, sglang-router, sgl-router, sgl-model-gateway, kvbm, nixl*,
       rixl*, ucx*, flexkv, infinistore, rdma-core, ibverbs*, rdmacm*, fabric, fabric1, ionic*,
       bnxt*, mlx5*, efa, aws-ofi-nccl, gdrcopy, gdrapi]
    # Engines, kernels and what they are built on. Any change fails.
    engines:
      [vllm*, sglang*, sgl-*, tensorrt*, trtllm*, atom, amd-atom, tilert*, tokenspeed*,
       flashinfer*, flash-attn*, flash-attention*, flash-mla, flashmla, flash-linear-attention,
       fla-core, aiter, amd-aiter, flydsl, mori, amd-mori, deep-ep, deepep, deep-gemm, deepgemm,
       pplx-*, triton, triton-*, pytorch-triton*, tilelang, xformers, b12x, quack-kernels,
       causal-conv1d, mamba-ssm, transformer-engine*, apache-tvm-ffi, torch, pytorch, cutlass*,
       composable-kernel, cuda, cuda-*, cublas*, cudnn*, nccl*, rccl*, nvshmem*, rocshmem*,
       nvidia-cu*, nvidia-nccl*, nvidia-nvshmem*, rocm, rocm-libs, rocm-hip*, rocblas*, hipblas*,
       amdhip*]
    # A release of these passes, although it lands in the server's environment.
    utilities:
      [pip, uv, setuptools*, wheel, packaging, build, datasets, pandas, pyarrow, tabulate, tqdm,
       matplotlib, scipy, requests, urllib3, httpx, aiohttp, openai, pyyaml, psutil, rich, typer,
       huggingface-hub, hf-transfer, hf-xet, sentencepiece, tiktoken, blobfile, pillow, msgpack,
       nvidia-ml-py, pynvml, amdsmi, py-spy, pytest]
  # GitHub owners whose commits and release files of a frontend or sidecar are not a fork's.
  makers: [ai-dynamo, LMCache, kvcache-ai, vllm-project, sgl-project, ROCm, NVIDIA, openucx]
  sidecar-release: warn
  frontend-commit: warn
  # A released Python package of no class, such as `transformers`.
  unlisted-release: warn
  # Engines that are installed at launch. In their own configs, a release from their makers is held.
  own-releases:
    tokenspeed:
      packages: [tokenspeed, tokenspeed-*]
      owners: [lightseekorg]
      indexes: ["https://lightseek.org/whl"]
    tilert: {packages: [tilert, tilert-*], owners: [tile-ai]}
  # With any other index in use, a package's name does not say whose it is.
  default-indexes: ["https://pypi.org/simple", "https://download.pytorch.org/whl"]
  # GitHub repositories that may be built and run in a scratch folder. No server loads them.
  diagnostics:
    [NVIDIA/nccl-tests, NVIDIA/nvbandwidth, NVIDIA/cuda-samples, ROCm/rccl-tests,
     ROCm/TransferBench, ROCm/rocm_bandwidth_test, linux-rdma/perftest]
  # A launch that changes these in the mounted project is held, as for `layout.harness`,
  # `client-files` and `launcher-files`. The clients import the last two by themselves.
  harness-code: [infx/*, utils/aiperf/*, utils/srt-slurm/*, sitecustomize*, usercustomize*]

  # Where images keep the stack.
  stack-paths:
    - "*/site-packages"
    - "*/dist-packages"
    - /installed  # stands for the prefix that Python reports
    - /sgl-workspace
    - /vllm-workspace
    - /video-package  # the harness's, on a video server's PYTHONPATH
    - /app
    - /code/tensorrt_llm
    - /lib
    - /lib64
    - /usr/lib
    - /usr/lib64
    - /usr/include
    - /usr/local/lib
    - /usr/local/lib64
    - /usr/local/include
    - /usr/local/cuda*
    - /usr/local/tensorrt
    - /usr/local/ucx
    - /opt/rocm*
    - /opt/venv
    - /opt/conda
    - /opt/nvidia
    - /opt/hpcx
    - /opt/dynamo
    - /etc/ld.so.*
    - /etc/python3*
    # A checkpoint's own code, which the engine imports.
    - "*/models--*.py"
    - "*/transformers_modules/*.py"
    - "*/modeling_*.py"
  # A new tool may be put into these folders, but not under the name of one of `programs`.
  program-folders: [/bin, /usr/bin, /usr/sbin, /usr/local/bin, /usr/local/sbin, /root/.local/bin]
  programs:
    [python, python3*, vllm, vllm-rs, sglang, trtllm-*, atom, tilert, tokenspeed, mpirun, nvcc,
     ptxas, hipcc]
  # Places that hold nothing of the image's.
  scratch-paths: [/tmp, /var/tmp, /var/log, /dev, /proc, /sys, /run, /logs, "*/.cache"]
  # Compiled code that the engine makes again, so that deleting it changes nothing.
  caches: ["*/__pycache__", "*.pyc", "*/jit/build", "*/.triton", "*/.cache"]
  # Where a container sees the project's folders.
  repository-mounts:
    /workspace: ""
    /ix: ""
    /infmax-workspace: ""
    /configs: benchmarks/multi_node/srt-slurm-recipes/configs

  # Variables that make the server take a library, a compiler or shell code from a path.
  library-variables:
    [PYTHONHOME, PYTHONUSERBASE, VLLM_NCCL_SO_PATH, SGLANG_NCCL_SO_PATH, VLLM_CUDART_SO_PATH,
     NCCL_NET_PLUGIN, NCCL_TUNER_PLUGIN, TRITON_PTXAS_PATH, AITER_META_DIR, AITER_ASM_DIR, CK_DIR,
     BASH_ENV]
  # Preloading one of these warns; preloading anything else fails.
  allocators: [libjemalloc*, libtcmalloc*, libmimalloc*, libgomp*, libiomp*]

  # Scripts that may be piped into a shell, by exact address.
  trusted-installers: ["https://astral.sh/uv/install.sh"]
  # An install that one of these only passes on is reported at its caller.
  shared-libraries: [benchmarks/benchmark_lib.sh]
  # A link into these is not the upstream link that a waiver needs.
  own-repositories: [SemiAnalysisAI/InferenceX, InferenceMAX/InferenceMAX]
