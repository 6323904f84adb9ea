import re

from tests.support.cli import run


def test_the_example_is_rejected_then_waived_then_passes(capsys):
    ran = run(capsys, "demo")
    assert ran.code == 0
    outcomes = re.findall(r"(?m)^(Rejected|Waiting for a maintainer|Passed so far)", ran.out)
    assert outcomes == ["Rejected", "Waiting for a maintainer", "Passed so far"]
    brought = re.findall(r"\[([\w-]+), new in this pull request\]", ran.out)
    assert brought == ["recipe-match", "upstream-images", "engine-patches", "engine-patches"]
    assert "Blackwell only" in ran.out


def test_a_kept_example_is_a_repository_and_nothing_is_overwritten(tmp_path, capsys):
    assert run(capsys, "demo", "--keep", tmp_path / "example").code == 0
    changes = run(capsys, "explain", "--repo", tmp_path / "example/repo", "--base", "main")
    assert "vllm/vllm-openai:v1.1.0" in changes.out
    again = run(capsys, "demo", "--keep", tmp_path / "example")
    assert (again.code, again.out) == (2, "")
