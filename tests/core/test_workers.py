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
        print(in_parallel(jobs))
    """
    assert printed(code) == "[(0, b'0 True'), (1, b'1 True'), (2, b'2 True')]\n"


def test_a_job_that_raises_is_left_to_the_caller():
    assert printed("print(in_parallel([lambda: 1 / 0, bytes]))") == "[(1, b'')]\n"


def test_the_jobs_of_workers_that_die_are_left_to_the_caller():
    code = """
        import time
        print(in_parallel([lambda: time.sleep(1) or os._exit(1)] * 5))
    """
    assert printed(code) == "[]\n"


def test_a_process_with_threads_is_not_forked():
    code = """
        import threading
        threading.Thread(target=threading.Event().wait, daemon=True).start()
        print(in_parallel([bytes, bytes]))
    """
    assert printed(code) == "[]\n"


def test_one_worker_does_all_jobs_when_a_second_is_refused():
    code = """
        forks = [os.fork, lambda: open("/")]
        os.fork = lambda: forks.pop(0)()
        print(in_parallel([bytes, bytes]))
    """
    assert printed(code) == "[(0, b''), (1, b'')]\n"


def test_the_jobs_of_workers_that_are_refused_a_thread_are_left_to_the_caller():
    code = """
        import threading
        def refuse(thread):
            raise RuntimeError("can't start new thread")
        threading.Thread.start = refuse
        print(in_parallel([bytes, bytes]))
    """
    assert printed(code) == "[]\n"


def test_a_worker_that_dies_halfway_through_its_result_loses_only_that_job():
    code = """
        from multiprocessing.connection import Connection
        def cut_short():
            Connection._send = lambda pipe, data: os.write(pipe.fileno(), data[:6]) and os._exit(1)
            return bytes(100)
        print(in_parallel([cut_short, bytes, bytes]))
    """
    assert printed(code) == "[(1, b''), (2, b'')]\n"


def test_an_interrupt_stops_the_workers():
    code = """
        import multiprocessing, signal, time
        signal.signal(signal.SIGINT, signal.default_int_handler)
        me = os.getpid()
        try:
            in_parallel([lambda: time.sleep(600), lambda: os.kill(me, 2) or time.sleep(600)])
        except KeyboardInterrupt:
            print(multiprocessing.active_children())
    """
    assert printed(code) == "[]\n"


def test_workers_end_when_their_parent_is_killed():
    # They hold the output open, so a survivor would run into the timeout.
    code = """
        import time
        me = os.getpid()
        print("started", flush=True)
        in_parallel([lambda: time.sleep(600), lambda: os.kill(me, 9) or time.sleep(600)])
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
