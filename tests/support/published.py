"""A story that reads the stand-in for the dashboard, and results with every metric."""

from dataclasses import replace

from reviewbot.evidence.outside import Outside
from tests.support.runs import benchmark_row
from tests.support.story import Story


class OnlineStory(Story):
    def facts(self, signoff=None):
        return replace(super().facts(signoff), outside=Outside())

    def measure(self, changes=None, points=None):
        """Sweep as `published_point` has it, but for `changes`: metrics by concurrency."""
        points, changes = points or self.points, changes or {}
        self.sweep(rows=[measured(p, **changes.get(p.concurrencies[0], {})) for p in points])
        return self


def measured(point, throughput=1, latency=1, ttft=1, speed=1, **changes):
    """An agentic row. Each metric is given as a multiple of the published one."""
    (conc,) = point.concurrencies
    times = {
        "e2el": {"p90": (4 + conc / 2) * latency},
        "ttft": {"p90": 0.5 * ttft},
        "itl": {"p90": (8 + conc) / 800 / speed, "mean": (8 + conc) / 1000 / speed},
    }
    rates = {"per_gpu": {"total_tput_tps": 900.0 * conc / (conc + 16) * throughput}}
    metrics = {"latency": times, "throughput": rates}
    return benchmark_row(point, conc, request_metrics=metrics, **changes)
