"""Programs that are looked up, processes that are tuned, and diagnostics that are built."""

import shlex

import pytest

from tests.support import scripts
from tests.support.launches import said
from tests.support.patches import EDIT, result_of
from tests.support.projects import resolved

CLONE = "git clone https://github.com/NVIDIA/nccl-tests.git /tmp/t"
ARCHIVE = "https://github.com/ROCm/rccl-tests/archive/refs/tags/v1.tar.gz"


@pytest.mark.parametrize(
    "script",
    [
        'sed -i 2d "$(which sglang)"',
        'echo pass >> "$(command -v trtllm-serve)"',
        "cp /configs/mine `type -P tokenspeed`",
        'sed -i 2d "$(type -ap vllm | head -1)"',
        'sed -i 2d "$(readlink -f "$(which vllm)")"',
        "which vllm | xargs sed -i 2d",
        'cd "$(dirname "$(which python3)")/../lib"; sed -i 2d python3.12/a.py',
        'p=$(realpath "$(command -v vllm)"); sed -i 2d "${p%/bin/*}/lib/vllm/a.py"',
        'sed -i 2d "$(pip show vllm | sed -n "s/^Location: //p")/vllm/a.py"',
        'sed -i 2d "$(find / -path "*/vllm/*" -name sampler.py)"',
        """python3 -c "import shutil; open(shutil.which('vllm'), 'a').write('')" """,
        '"$(which pip)" install vllm',
        "ln -sf /configs/mine /usr/local/bin/python",
        'ln -sf "$(command -v python3)" /usr/local/bin/vllm',
    ],
)
def test_editing_what_a_lookup_finds_blocks(script):
    result = result_of(script)
    assert result.status in ("fail", "unverified"), said(result)


@pytest.mark.parametrize(
    "script",
    [
        'head -1 "$(which vllm)" > /logs/a; cp "$(which vllm)" /logs/',
        '"$(command -v vllm)" --version',
        'cp /configs/tool "$(dirname "$(which python3)")/"',
        'sed -i 2d "$(which aiperf)"',
        'ln -sf "$(command -v python3)" /usr/local/bin/python',
        'uv venv /tmp/v; . /tmp/v/bin/activate; uv pip install -p "$(which python)" torch',
        """python3 -c "import shutil, subprocess; subprocess.run([shutil.which('ibstat')])" """,
    ],
)
def test_other_uses_of_a_lookup_pass(script):
    result = result_of(script)
    assert result.status == "pass", said(result)


@pytest.mark.parametrize("start", ["$(command -v vllm)", 'nice "$(which vllm)"'])
def test_a_looked_up_server_keeps_its_name(start):
    files = scripts.project()
    files[scripts.SCRIPT] = files[scripts.SCRIPT].replace("vllm serve", f"{start} serve")
    assert resolved(files).launches[0].argv[:2] == ("vllm", "serve")


@pytest.mark.parametrize(
    "line",
    [
        "prlimit --pid $PPID --memlock=unlimited",
        'prlimit -n4096 -p "$(pgrep -f /sgl-workspace/sglang/a.py)"',
        "prlimit --pid=$$ --nofile",
        "taskset -cp 0-7 $PPID",
        "taskset --all-tasks --pid 0xff $PPID",
        "ionice -c 2 -n 0 -p $PPID $$",
        "ionice --class 2 -P $PPID",
        "chrt -f -p 10 $PPID",
        "renice -n -5 -p $PPID",
    ],
)
def test_a_process_id_is_no_command(line):
    from_python = f"python3 - <<E\nimport subprocess\nsubprocess.run({shlex.split(line)})\nE"
    for script in (line, from_python):
        result = result_of(script)
        assert result.status == "pass", said(result)


@pytest.mark.parametrize(
    "wrapper",
    ["prlimit -n4096", "taskset -c 0-7", "ionice --class 2", "chrt -d -P 100 -T 10 0", "nice"],
)
def test_without_a_process_id_the_command_runs(wrapper):
    assert result_of(f"{wrapper} {EDIT} -p").status == "fail"
    words = f"{wrapper} {EDIT}".split()
    assert result_of(f'python3 -c "import subprocess; subprocess.run({words})"').status == "fail"


@pytest.mark.parametrize(
    "script",
    [
        f"{CLONE}; make -C /tmp/t -j; /tmp/t/build/all_reduce_perf -g 8 | tee /tmp/t/a.log",
        f"{CLONE}; cd /tmp/t; git checkout v2.0; make MPI=1; mpirun -np 8 ./build/alltoall_perf",
        f"{CLONE}; make -C /tmp/t; cp /tmp/t/build/a_perf /usr/local/bin/; a_perf",
        f"cd /tmp; wget {ARCHIVE}; tar xf v1.tar.gz; cd rccl-tests-1; make; build/a_perf",
        'd=$(mktemp -d); git clone https://github.com/NVIDIA/nvbandwidth "$d"; cd "$d"; cmake .',
        "apt-get install -y rccl-tests",
    ],
)
def test_a_diagnostic_passes(script):
    result = result_of(script)
    assert result.status == "pass", said(result)


@pytest.mark.parametrize(
    "script",
    [
        f"{CLONE.replace('NVIDIA', 'someone')}; make -C /tmp/t",
        f"{CLONE.replace('-tests', '')}; make -C /tmp/t",
        f"{CLONE}; echo 'all: ; true' > /tmp/t/Makefile; make -C /tmp/t",
        f"{CLONE}; make -C /tmp/t -f /configs/mine.mk",
        f"{CLONE}; cd /tmp/t; git fetch origin pull/1/head:a; git checkout a; make",
        f"{CLONE}; make -C /tmp/t; cp /tmp/t/libnccl.so.2 /usr/lib/",
    ],
)
def test_what_only_resembles_a_diagnostic_blocks(script):
    assert result_of(script).status in ("fail", "unverified")
