"""The demo's example, read as sets of files."""

from pathlib import Path

import reviewbot.demo

FOLDER = Path(reviewbot.demo.__file__).parent
CONFIG = "heron-fp8-h200-vllm"
RECIPE = "benchmarks/single_node/srt-slurm-recipes/heron/vllm/h200-fp8/agentic.yaml"
SCRIPT = "benchmarks/multi_node/srt-slurm-recipes/configs/faster-scheduler.sh"


def stage(*names):
    return {
        str(path.relative_to(FOLDER / name)): path.read_text()
        for name in names
        for path in (FOLDER / name).rglob("*")
        if path.is_file()
    }


MAIN = stage("main")
REJECTED = stage("main", "rejected")
