"""Work that is shared between processes. Each test starts its own, since pytest's has threads."""

import os
import subprocess
import sys
import textwrap

import pytest
import yaml

from tests.support import scripts
from tests.support.repo import CONFIG, MASTER, commit

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="needs Linux and two cores"
)


def printed(code, *args, **env):
    program = "import os\nfrom reviewbot.workers import in_parallel\n" + textwrap.dedent(code)
    done = subprocess.run(
        [sys.executable, "-c", program, *map(str, args)],
        capture_output=True,
        text=True,
        env=os.environ | env,
        timeout=120,
    )
    assert not done.stderr
    return done.stdout


def test_jobs_run_in_other_processes_and_come_back_in_order():
    code = """
        me = os.getpid()
        jobs = [lambda n=n: f"{n} {os.getpid() != me}".encode() for n in range(3)]
        print(list(in_parallel(jobs)))
    """
    assert printed(code) == "[(0, b'0 True'), (1, b'1 True'), (2, b'2 True')]\n"


def test_a_job_that_raises_is_left_to_the_caller():
    assert printed("print(list(in_parallel([lambda: 1 / 0, bytes])))") == "[(1, b'')]\n"


def test_the_jobs_of_workers_that_die_are_left_to_the_caller():
    code = """
        import time
        print(list(in_parallel([lambda: time.sleep(1) or os._exit(1)] * 5)))
    """
    assert printed(code) == "[]\n"


def test_a_process_with_threads_is_not_forked():
    code = """
        import threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        print(list(in_parallel([bytes, bytes])))
    """
    assert printed(code) == "[]\n"


@pytest.mark.parametrize(
    "refusal",
    [
        "forks = [os.fork, lambda: open('/')]; os.fork = lambda: forks.pop(0)()",
        "threading.Thread.start = refuse",
    ],
    ids=["second process", "thread"],
)
def test_a_pool_that_starts_only_in_part_leaves_no_worker_to_wait_for(refusal):
    code = f"""
        import threading
        me, start = os.getpid(), threading.Thread.start
        def refuse(thread):
            if os.getpid() == me:
                raise RuntimeError("can't start new thread")
            start(thread)
        {refusal}
        print(list(in_parallel([bytes, bytes])))
    """
    assert printed(code) == "[]\n"


def test_workers_end_when_their_parent_is_killed():
    # They hold the output open, so a survivor would run into the timeout.
    code = """
        import time
        me = os.getpid()
        print("started", flush=True)
        list(in_parallel([lambda: time.sleep(600), lambda: os.kill(me, 9) or time.sleep(600)]))
    """
    assert printed(code) == "started\n"


def test_one_core_and_several_give_the_same_report(tmp_path):
    files = scripts.project(before="pip install vllm", flags='--max-num-seqs "$CONC"')
    master = files[MASTER].replace(
        "- 4\n", "".join(f"- {n}\n        " for n in range(1, 21)) + "\n"
    )
    files[MASTER] = "".join(master.replace(CONFIG, f"{CONFIG}-{n}") for n in range(4))
    assert len(yaml.safe_load(files[MASTER])) == 4
    commit(tmp_path / "clone", files)
    code = """
        import sys
        from reviewbot.cli.main import main
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[: int(sys.argv[1])])
        forks = []
        os.register_at_fork(after_in_parent=lambda: forks.append(1))
        main(["explain", "--repo", sys.argv[2], "--format", "json"])
        main(["audit", "--repo", sys.argv[2], "--offline"])
        print(bool(forks))
    """
    one, two = (
        printed(code, cores, tmp_path / "clone", REVIEWBOT_CACHE=str(tmp_path / f"cache{cores}"))
        for cores in (1, 2)
    )
    assert one.count("--max-num-seqs") == 80
    assert one.removesuffix("False\n") == two.removesuffix("True\n")
