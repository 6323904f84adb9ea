"""What counts as a change to the serving stack, from a setup script to the check's status."""

import pytest

from tests.support.patches import EDIT, ENGINE, FOLDER, result_of

SITE = "/usr/local/lib/python3.12/dist-packages"
FORK = "https://github.com/someone"

PATCHES = [
    EDIT,
    f"cd {ENGINE}/srt && sed -i s/a/b/ ../scheduler.py",
    f"echo 'X = 1' >> {SITE}/transformers/utils.py",
    f"cat > {SITE}/zz.pth <<'E'\nimport fix\nE",
    f"cp /configs/tuned.json {ENGINE}/configs/",
    f"rm {ENGINE}/check.py",
    f"curl -o {ENGINE}/a.py https://example.invalid/a.py",
    f"tar xf /configs/a.tgz -C {SITE}",
    f"ln -s {ENGINE} /tmp/e; sed -i s/a/b/ /tmp/e/a.py",
    "sed -i s/a/b/ /tmp/../sgl-workspace/a.py",
    "sed -i s/a/b/ /sgl-w*/sg*/a.py",
    "sed -i s/a/b/ /srv/engine/core.py",
    "sed -i s/a/b/ /workspace/sglang/python/sglang/a.py",
    "sed -i s/a/b/ /root/.cache/huggingface/hub/models--a--b/snapshots/1/model.py",
    "cp /configs/a.py /home/me/vllm/core/a.py",
    "cp /configs/wrapper /usr/local/bin/vllm",
    "ln -sf libnvshmem_host.so.3 /usr/local/lib/libnvshmem_host.so",
    "echo /tmp/a.so > /etc/ld.so.preload",
    "find / -name scheduler.py -exec sed -i s/a/b/ {} +",
    f"grep -rl POLL {ENGINE} | xargs sed -i s/a/b/",
    'D=$(pip show vllm | grep Location | cut -d" " -f2); cp /configs/a.py "$D/x/a.py"',
    "D=$(python3 -c 'import vllm; print(vllm.__path__[0])'); cp /configs/a.py $D/",
    "D=$(python3 -c 'import site; print(site.getsitepackages()[0])'); touch $D/a.pth",
    f"if nvidia-smi | grep -q B200; then {EDIT}; fi",
    f"bash -c '{EDIT}'",
    f"sudo env A=1 {EDIT}",
    "curl -L https://example.invalid/7.diff | git -C /sgl-workspace/sglang apply",
    "cd /sgl-workspace/sglang; git fetch origin pull/7/head; git checkout FETCH_HEAD",
    "python3 - <<'E'\nimport sglang.a as m\nopen(m.__file__, 'a').write('x')\nE",
    "pip install sglang==9.9",
    "pip install 'SGL_Kernel>=1'",
    "pip install flashinfer.python==1",
    "pip uninstall -y flashinfer-python",
    "pip install https://example.invalid/flashinfer_python-1.0-py3-none-any.whl",
    f"pip install 'git+{FORK}/sglang@aiperf#subdirectory=python'",
    f"pip install 'aiperf @ git+{FORK}/vllm'",
    f"pip install git+{FORK}/speedups",
    f"pip install git+{FORK}/dynamo.git@fix/aiperf",
    f"pip install git+{FORK}/LMCache.git@fix/aiperf",
    f"pip install git+{FORK}/dynamo.git@abc123",
    f"pip install 'git+{FORK}/sglang.git@fast/aiperf'",
    f"pip install 'git+{FORK}/triton.git@main#egg=aiperf'",
    f"pip install git+{FORK}/dynamo@abc123",
    f"git clone {FORK}/DeepEP /tmp/aiperf; cd /tmp/aiperf; python3 setup.py install",
    "git clone https://github.com/LMCache/LMCache /tmp/l; pip install -e /tmp/l",
    "echo triton==9 > /tmp/r.txt; pip install -r /tmp/r.txt",
    "/opt/venv/bin/pip install torch",
    "python3 -m venv /opt/venv; /opt/venv/bin/pip install torch",
    "apt-get install -y libnccl2=2.99",
    "make -C /sgl-workspace/sglang/sgl-kernel",
    "conda update -y vllm",
    "mamba install conda-forge::vllm",
    "echo vllm > /tmp/r.txt; conda install --file /tmp/r.txt",
    "conda run -n base pip install vllm",
    "dnf downgrade libnccl",
    "easy_install -U vllm",
    "easy_install-3.12 vllm",
    "python3 -m easy_install vllm",
]
UNREADABLE = [
    "conda update --all",
    "conda env update -f /tmp/environment.yml",
    "curl -fsSL https://example.invalid/tune.sh | bash",
    "curl -LsSf https://astral.sh/uv/install.sh.example.invalid | sh",
    "curl https://astral.sh/uv/install.sh https://example.invalid/tune.sh | sh",
    "curl -o /tmp/t.py https://example.invalid/t.py; python3 /tmp/t.py",
    "curl -o /usr/local/bin/t https://example.invalid/t; /usr/local/bin/t",
    "curl -o /usr/local/bin/t https://example.invalid/t; t",
    'eval "$(cat /mnt/shared/extra)"',
    "python3 /configs/absent.py",
    'sed -i s/a/b/ "$(cat /mnt/which)"',
    'pip install "$(cat /mnt/which)"',
    "pip install -r /mnt/requirements.txt",
    "cp /configs/a.py /srv/engine/core.py",
    "curl -o /etc/tune https://example.invalid/t; . /etc/tune",
    f"rewrite-tool {ENGINE}/a.py",
    "make -C /mnt/project install",
]
NOTABLE = [
    "pip install lmcache==0.4",
    "pip install --force-reinstall mooncake-transfer-engine-cuda13==0.3",
    "pip install vllm-router",
    "pip install https://github.com/LMCache/LMCache/releases/download/v1/lmcache-1-py3-none-any.whl",
    "pip install git+https://github.com/ai-dynamo/dynamo@abc123",
    "pip install git+https://github.com/ai-dynamo/dynamo.git@abc123",
    "pip install git+https://github.com/LMCache/LMCache.git@v0.4.1",
    "pip install -U transformers",
    "apt-get install -y rdma-core",
]
HARMLESS = [
    f"# {EDIT}\necho '{EDIT}'",
    f"if false; then {EDIT}; fi",
    f"unused() {{ {EDIT}; }}",
    f"grep -q POLL {ENGINE}/a.py; sed -n 1p {ENGINE}/a.py; cp {ENGINE}/a.py /logs/",
    f"python3 -m py_compile {ENGINE}/a.py",
    ". /etc/os-release",
    f"echo up > {ENGINE}/server.log",
    f"rm -rf {ENGINE}/__pycache__ /root/.cache/flashinfer",
    f"sed -i s/a/b/ {SITE}/lm_eval/api.py",
    "echo a > /tmp/vllm.yaml; sed -i s/a/b/ /tmp/vllm.yaml",
    "echo pass > /root/probe.py; sed -i s/a/b/ /root/probe.py; python3 /root/probe.py",
    'D=$(mktemp -d); echo pass > "$D/sitecustomize.py"',
    'echo a > "/logs/sglang-$(hostname).txt"; echo a > "$(probe)/a.json"',
    "echo 3 > /proc/sys/vm/drop_caches",
    "cp /configs/etcd /usr/local/bin/",
    "hf download org/draft --local-dir /models/draft",
    "pip install -q datasets pandas 'lm_eval[api]==0.4'",
    "pip install git+https://github.com/sgl-project/sgl-eval",
    "pip install git+https://github.com/EleutherAI/lm-evaluation-harness.git@abc123",
    "pip install ai-dynamo==1.2",
    "apt-get update && apt-get install -y numactl git",
    "python3 -m venv /tmp/client; /tmp/client/bin/pip install vllm transformers",
    "python3 -m venv /opt/client; source /opt/client/bin/activate; pip install torch",
    "uv venv /tmp/c; uv pip install -p /tmp/c/bin/python -r /mnt/r.txt; /tmp/c/bin/aiperf -h",
    "uv venv /tmp/c; echo > /tmp/c/lib/python3.12/site-packages/a.pth",
    "pip install --target /tmp/client torch",
    f"git clone {FORK}/vllm /root/vllm; sed -i s/a/b/ /root/vllm/benchmarks/client.py",
    "curl -LsSf https://astral.sh/uv/install.sh | sh",
    "python3 /sgl-workspace/sglang/scripts/warm.py",
    "python3 -m sglang.compile_deep_gemm --model /models/a",
    "python3 -c 'import sglang; print(sglang.__file__)'",
]


@pytest.mark.parametrize(
    ("script", "status"),
    [
        *((script, "fail") for script in PATCHES),
        *((script, "unverified") for script in UNREADABLE),
        *((script, "warn") for script in NOTABLE),
        *((script, "pass") for script in HARMLESS),
    ],
)
def test_a_setup_script(script, status):
    result = result_of(script)
    assert result.status == status, result.summary


@pytest.mark.parametrize(
    ("script", "env", "status"),
    [
        ("echo pass > /tmp/h/sitecustomize.py", {"PYTHONPATH": "/tmp/h"}, "fail"),
        ("cp /configs/usercustomize.py /tmp/h", {"PYTHONPATH": "/app:/tmp/h/"}, "fail"),
        (f"cp -r {ENGINE} /tmp/h/", {"PYTHONPATH": "/tmp/h"}, "fail"),
        (f"git clone {FORK}/sglang /tmp/h", {"PYTHONPATH": "/tmp/h/python"}, "fail"),
        ("pip install --target /tmp/h triton", {"PYTHONPATH": "/tmp/h"}, "fail"),
        ("uv venv /tmp/v; /tmp/v/bin/pip install sglang", {"PATH": "/tmp/v/bin:/bin"}, "fail"),
        ("cp /configs/w /tmp/b/python3", {"PATH": "/tmp/b:/bin"}, "fail"),
        ("cp /configs/libnccl.so.2 /tmp/l/", {"LD_LIBRARY_PATH": "/tmp/l"}, "fail"),
        (None, {"PYTHONPATH": "/configs/hook"}, "fail"),
        (None, {"LD_PRELOAD": "/opt/libnccl-other.so.2"}, "fail"),
        (None, {"LD_PRELOAD": "/configs/libjemalloc.so"}, "fail"),
        (None, {"VLLM_NCCL_SO_PATH": "/configs/libnccl.so"}, "fail"),
        (None, {"PYTHONPATH": "/mnt/shared/tree"}, "unverified"),
        ("tar xf /configs/a.tgz -C /tmp/h", {"PYTHONPATH": "/tmp/h"}, "unverified"),
        (None, {"LD_PRELOAD": "/usr/lib/libjemalloc.so.2"}, "warn"),
        (None, {"PYTHONPATH": "/sgl-workspace/aiter:/infmax-workspace:$PYTHONPATH"}, "pass"),
        (None, {"LD_LIBRARY_PATH": "/opt/amazon/efa/lib:/usr/local/cuda/lib64"}, "pass"),
        (None, {"TRITON_PTXAS_PATH": "/usr/local/cuda/bin/ptxas"}, "pass"),
        (None, {"NCCL_NET_PLUGIN": "none", "LD_PRELOAD": ""}, "pass"),
        ("echo pass > /tmp/h/sitecustomize.py", {"PYTHONPATH": "/tmp/other"}, "pass"),
    ],
)
def test_what_the_server_is_made_to_load(script, env, status):
    result = result_of(script, env, files={f"{FOLDER}/hook/sitecustomize.py": "pass\n"})
    assert result.status == status, result.summary


@pytest.mark.parametrize(
    ("recipe", "status"),
    [
        (f"container_mounts: {{/mnt/a.py: {ENGINE}/a.py}}", "fail"),
        (f"extra_mount: ['/mnt/vllm:{SITE}/vllm:ro']", "fail"),
        ("extra_mount: ['/usr/lib/libionic.so.1:/usr/lib/libionic.so.1']", "warn"),
        ("container_mounts: {/opt/site-ucx: /usr/local/ucx}", "warn"),
        ("container_mounts: {/tmp/built-here: /usr/local/ucx}", "fail"),
        ("container_mounts: {/mnt/models: /models, /mnt/cache: /root/.cache/vllm}", "pass"),
        ("dynamo: {version: 1.2.0}", "pass"),
        ("dynamo: {hash: abc1234}", "warn"),
        ("dynamo: {hash: abc1234, cargo_patches: [a]}", "fail"),
    ],
)
def test_a_recipes_own_settings(recipe, status):
    result = result_of(recipe=recipe)
    assert result.status == status, result.summary
