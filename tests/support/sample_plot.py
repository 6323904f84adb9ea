"""The README's picture, from made-up results: `python -m tests.support.sample_plot FILE`."""

import sys
import threading
from pathlib import Path

from reviewbot.engine.run import run_checks
from reviewbot.report.plot import write_plot
from tests.support.dashboard import Dashboard, published_point
from tests.support.forms import policy_with
from tests.support.published import OnlineStory
from tests.support.repo import MASTER, edited
from tests.support.story import MAIN

# By concurrency, as multiples of the published throughput.
GAINS = {2: 1.04, 4: 1.08, 8: 1.13, 16: 1.17, 32: 1.16, 48: 1.12, 64: 1.02, 96: 0.86}


def draw(path):
    story = OnlineStory(main=edited(MAIN, MASTER, "[1, 2, 4, 8, 16]", str(list(GAINS))))
    story.measure({conc: {"throughput": gain} for conc, gain in GAINS.items()})
    with Dashboard() as dashboard:
        dashboard.benchmarks = list(map(published_point, GAINS))
        story.policy = policy_with("published", url=dashboard.url)
        threading.Thread(target=dashboard.serve_forever, daemon=True).start()
        write_plot(run_checks(story.facts(), ["pareto"]).charts, path)
        dashboard.shutdown()


if __name__ == "__main__":
    draw(Path(sys.argv[1]))
