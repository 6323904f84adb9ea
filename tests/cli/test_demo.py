import re

from tests.support.cli import run


def test_the_example_is_rejected_then_waived_then_passes(capsys):
    ran = run(capsys, "demo")
    assert ran.code == 0
    assert re.findall(r"(?m)^(\w+) at [0-9a-f]{9}:", ran.out) == ["REJECTED", "WARN", "PASS"]
    failed = re.findall(r"(?m)^(?:FAIL|UNVERIFIED) \d+ ([\w-]+):", ran.out)
    assert failed == ["recipe-match", "upstream-images", "engine-patches"]
    assert "Blackwell only" in ran.out


def test_a_kept_example_is_a_repository_and_nothing_is_overwritten(tmp_path, capsys):
    assert run(capsys, "demo", "--keep", tmp_path / "example").code == 0
    changes = run(capsys, "explain", "--repo", tmp_path / "example/repo", "--base", "main")
    assert "vllm/vllm-openai:v1.1.0" in changes.out
    again = run(capsys, "demo", "--keep", tmp_path / "example")
    assert (again.code, again.out) == (2, "")
