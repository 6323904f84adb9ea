"""What a launcher mounts into the server's container."""

import pytest

from tests.support.launches import submitted
from tests.support.scripts import SCRIPT, project

RDMA = "/usr/lib/x86_64-linux-gnu/libibverbs.so.1"
CANDIDATES = "m=/data/a; [ -d /data/b ] && m=/data/b; [ -d {} ] && m={}"


def launched(before, mounts, inside=""):
    launcher = f"""{before}
    srun --container-image=x.sqsh --container-workdir=/workspace \\
      --container-mounts=$GITHUB_WORKSPACE:/workspace,{mounts} bash {SCRIPT}
    """
    return submitted("engine-patches", project(inside) | {"runners/launch_b200-lab.sh": launcher})


@pytest.mark.parametrize(
    ("before", "mounts", "inside", "status"),
    [
        (CANDIDATES.replace("{}", "/data/c"), "$m:$m", "", "pass"),
        (CANDIDATES.replace("{}", "/sgl-workspace"), "$m:$m", "", "fail"),
        ("", f"$(readlink -f {RDMA}):{RDMA}", "", "warn"),
        (f"l=$(readlink -f {RDMA})", "$l:$l", "", "warn"),
        ("curl -o /data/l.so https://example.invalid/l", f"/data/l.so:{RDMA}", "", "fail"),
        ("", "/usr/sbin/nic:/usr/sbin/nic", "nic show", "pass"),
        ("curl -o /data/t https://example.invalid/t", "/data/t:/usr/sbin/t", "t", "unverified"),
    ],
)
def test_the_machines_own_files_are_told_from_the_jobs(before, mounts, inside, status):
    result = launched(before, mounts, inside)
    assert result.status == status, result.summary
