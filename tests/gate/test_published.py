import sys

from tests.support.dashboard import published_score


def test_the_curve_is_drawn_in_the_comment_and_the_summary(scene, dashboard):
    scene.start().sign()
    assert scene.gated() == "success"
    for text in (scene.verdict(), scene.summary.read_text()):
        assert (text.count("```mermaid"), "published frontier" in text) == (1, True)
    assert not any("Authorization" in headers for *_, headers in dashboard.requests)


def test_an_outage_holds_the_gate_until_the_dashboard_is_back(scene, dashboard):
    scene.start().sign()
    dashboard.faults = [(503, b"", {})] * 6
    assert scene.gated() == "pending"
    assert scene.gated() == "success"


def test_a_bundle_replays_the_published_results(scene, dashboard, tmp_path):
    scene.start().sign()
    dashboard.evaluations = [published_score(0.99)]
    live = scene.verify("--save", tmp_path / "bundle", "--format", "markdown")
    dashboard.reset()
    assert (live.code, scene.run("replay", tmp_path / "bundle", "--format", "markdown")) == (
        1,
        live,
    )
    assert dashboard.requests == []


def test_verify_plots_and_offline_leaves_the_dashboard_alone(scene, dashboard, tmp_path):
    scene.start().sign()
    assert scene.verify("--offline", "--plot", tmp_path / "a.svg").code == 0
    assert ("c16" in (tmp_path / "a.svg").read_text(), dashboard.requests) == (True, [])
    ran = scene.verify("--only", "sweep", "--plot", tmp_path / "b.svg")
    assert (ran.code, "b.svg" in ran.err, (tmp_path / "b.svg").exists()) == (0, True, False)


def test_a_plot_without_its_library_stops_before_any_request(scene, monkeypatch, tmp_path):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    ran = scene.start().verify("--plot", tmp_path / "a.png")
    assert (ran.code, "matplotlib" in ran.err, scene.github.requests) == (2, True, [])
