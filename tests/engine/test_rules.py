"""Rules that are written in the policy."""

import json
from datetime import date

import pytest

from reviewbot.engine.run import run_checks
from reviewbot.report.json import verdict_json
from reviewbot.report.markdown import verdict_comment
from reviewbot.report.text import verdict_text
from reviewbot.testing import RECIPE, repository, run_check
from tests.support.forms import policy_with
from tests.support.repo import PROJECT, TODAY, facts_of, submitting

BROKEN, MISSING = ["house/limit"], ["house/missing-setting"]


def result_of(name, terms, args=None, env=None, engine="vllm", day=TODAY):
    limits = {name: {"effect": "is unfair"} | terms}
    policy = json.dumps({"checks": {"house": {"number": 30, "limits": limits}}})
    return run_check("house", repository(engine, args, env), policy, day)


@pytest.mark.parametrize(
    ("terms", "value", "codes"),
    [
        ({}, None, []),
        ({}, True, BROKEN),
        ({}, "off", []),
        ({"allowed": ["FP8*"]}, "fp8_e4m3", []),
        ({"allowed": ["fp8"]}, "fp4", BROKEN),
        ({"banned": ["FP4"]}, "fp4", BROKEN),
        ({"banned": ["fp4"]}, "fp8", []),
        ({"required": True}, None, MISSING),
        ({"required": True}, True, []),
        ({"required": True}, "false", BROKEN),
        ({"required": True, "allowed": ["0"]}, 0, []),
        ({"required": True, "allowed": ["0"]}, 1, BROKEN),
        ({"at-most": 8192}, None, []),
        ({"at-most": 8192}, "8K", []),
        ({"at-most": 8192}, 8193, BROKEN),
        ({"at-most": 8192}, "auto", BROKEN),
        ({"at-most": 8192, "allowed": ["auto"]}, "auto", []),
        ({"at-least": 1}, 0, BROKEN),
        ({"at-least": 1, "at-most": 2}, 1.5, []),
        ({"matches": "[a-f]{3}"}, "abc", []),
        ({"matches": "[a-f]{3}"}, "abcd", BROKEN),
        ({"banned": ["NONE"]}, "none", BROKEN),
        ({"at-most": 50, "matches": r"\d0"}, 33, BROKEN),
        ({"at-most": 50, "matches": r"\d0"}, 30, []),
        ({"severity": "pass"}, True, []),
    ],
)
def test_a_rule_forbids_requires_or_bounds(terms, value, codes):
    flags = {} if value is None else {"knob": value}
    assert result_of("knob", terms, flags).codes == codes
    variables = {} if value is None else {"KNOB": str(value)}
    assert result_of("KNOB", terms, env=variables).codes == codes


@pytest.mark.parametrize(
    ("scope", "binds"),
    [
        ({"engines": ["vllm"], "models": ["Demo*"], "skus": ["B200"]}, True),
        ({"engines": ["sglang"]}, False),
        ({"models": ["other"]}, False),
        ({"skus": ["mi3*"]}, False),
        ({"scenarios": ["fixed-seq-len"]}, True),
        ({"scenarios": ["agentic-coding"]}, False),
        ({"starts": "2026-11-25", "ends": "2026-11-25"}, True),
        ({"starts": "2026-11-26"}, False),
        ({"ends": "2026-11-24"}, False),
    ],
)
def test_a_rule_binds_only_within_its_scope(scope, binds):
    result = result_of("knob", scope, {"knob": True}, day=date(2026, 11, 25))
    assert result.codes == (BROKEN if binds else [])


@pytest.mark.parametrize(
    ("engine", "name", "args", "env"),
    [
        ("vllm", "--enforce_eager", {"enforce-eager": True}, {}),
        ("vllm", "-tp", {"tensor-parallel-size": 1}, {}),
        ("vllm", "attention-backend", {"attention-config": '{"backend": "x"}'}, {}),
        ("vllm", "no-enable-prefix-caching", {"no-enable-prefix-caching": True}, {}),
        ("sglang", "attn-dp-size", {"attn-dp-size": 1}, {}),
        ("vllm", "hf-overrides", {"hf-overrides": '{"a": 0}'}, {}),
        ("vllm", "-O", {"optimization-level": 3}, {}),
        ("vllm", "*-backend", {"attention-backend": "FLASHINFER"}, {}),
        ("vllm", "$knob", {}, {"knob": "1"}),
        ("sglang", "SGL_KNOB", {}, {"SGLANG_KNOB": "1"}),
        ("sglang", "SGLANG_*_KNOB", {}, {"SGL_A_KNOB": "1"}),
    ],
)
def test_a_rule_may_spell_its_setting_in_any_way(engine, name, args, env):
    assert result_of("entry", {"setting": name}, args, env, engine).codes == BROKEN
    assert result_of("entry", {"setting": name}, engine=engine).codes == []


@pytest.mark.parametrize(
    ("name", "terms", "args", "codes"),
    [
        ("kv-cache-dtype", {"banned": ["fp8_e4m3"]}, {"kv-cache-dtype": "fp8"}, BROKEN),
        ("kv-cache-dtype", {"allowed": ["bf16"]}, {"kv-cache-dtype": "bfloat16"}, []),
        ("compilation-config", {"required": True}, {"compilation-config": '{"mode": 0}'}, []),
        ("no-*", {}, {"enforce-eager": True}, []),
        ("*-config.method", {}, {"speculative-config": "{broken"}, ["house/unknown-words"]),
    ],
)
def test_a_rule_knows_synonyms_and_json_values(name, terms, args, codes):
    assert result_of(name, terms, args, {"OTHER": "0"}).codes == codes


def test_a_finding_has_the_rules_words_and_severity_and_the_settings_line():
    (found,) = result_of("knob", {"at-most": 2, "severity": "hold"}, {"knob": 3}).findings
    assert (found.status, found.needs_maintainer, found.where.path) == ("warn", True, RECIPE)
    assert (found.message, found.fix) == ("`--knob 3` is unfair.", "Set `--knob` to at most 2.")


@pytest.mark.parametrize("terms", [{}, {"required": True}])
def test_absence_is_not_concluded_from_an_unknown_command(terms):
    result = result_of("knob", terms, {"config": "/elsewhere/server.yaml"})
    assert (result.status, result.codes) == ("unverified", ["house/unknown-words"])


def test_rules_extend_a_check_even_where_its_own_code_does_not_apply():
    policy = "checks: {metrics: {limits: {knob: {effect: hides the metrics}}}}"
    result = run_check("metrics", repository("vllm", {"knob": True}), policy, TODAY)
    assert result.codes == ["metrics/limit"]


def test_every_report_names_the_checks_that_are_turned_off():
    policy = policy_with("checks", pareto=None, engine_patches={"enabled": False})
    verdict = run_checks(facts_of(PROJECT, submitting(PROJECT), policy=policy))
    assert json.loads(verdict_json(verdict))["turned_off"] == ["engine-patches", "pareto"]
    for report in (verdict_text, verdict_comment):
        assert "The policy turns off engine-patches and pareto" in report(verdict)


@pytest.mark.parametrize(
    ("terms", "codes"),
    [
        ({"skips": ["*.other"]}, BROKEN),
        ({"skips": ["*.dtype"]}, []),
        ({"unless": {"pace": ["slow"]}}, BROKEN),
        ({"unless": {"pace": ["FAST"]}}, []),
        ({"native": {"demo": ["fp8"], "other": ["fp4"]}}, BROKEN),
        ({"native": {"demo": ["fp4"]}}, []),
        ({"native": {"example/*": ["fp4"]}}, []),
    ],
)
def test_exemptions(terms, codes):
    args = {"cache": '{"dtype": "fp4"}', "pace": "fast"}
    assert result_of("cache.*", terms, args).codes == codes
