from datetime import date

import pytest

from reviewbot.evidence.registry import parse_image
from tests.support import scripts
from tests.support.forms import with_details
from tests.support.launches import model_list
from tests.support.patches import outcome
from tests.support.projects import disaggregated, multi_node
from tests.support.repo import CONFIG, MASTER, PROJECT, edited, judge, submitting

IMAGE = "lmsysorg/sglang:v1.0.0"
DIGEST = "sha256:" + "a" * 64
FORK = edited(PROJECT, MASTER, IMAGE, "vendor/sglang:v1")


def judged(head, base=PROJECT, **options):
    return judge("upstream-images", base, submitting(head), **options)


def entry(framework, runner="b200", prefix="demo", name="second"):
    text = PROJECT[MASTER].replace(CONFIG, name).replace("prefix: demo", f"prefix: {prefix}")
    return text.replace("work: sglang", f"work: {framework}").replace("cluster:b200-lab", runner)


def adding(*entries, files=PROJECT):
    return {**files, MASTER: files[MASTER] + "".join(entries)}


def order_of(head, base=PROJECT):
    findings = judge("upstream-images", base, head).findings
    return [finding.status for finding in findings if "is added" in finding.message]


@pytest.mark.parametrize(
    ("image", "status"),
    [
        ("lmsysorg/sglang-rocm:v2", "pass"),
        ("docker.io#lmsysorg/sglang:v2", "pass"),
        (f"index.docker.io/lmsysorg/sglang:v2@sha256:{'a' * 64}", "pass"),
        ("vllm/vllm-openai:v2", "fail"),
        ("lmsysorg-dev/sglang:v2", "fail"),
        ("ghcr.io/lmsysorg/sglang:v2", "fail"),
        ("lmsysorg.example.invalid/sglang:v2", "fail"),
        ("lmsysorg/../vendor/sglang:v2", "fail"),
        ("/images/lmsysorg/sglang.sqsh", "fail"),
    ],
)
def test_only_the_engines_own_organisation_is_upstream(image, status):
    assert judged(edited(PROJECT, MASTER, IMAGE, image)).status == status


def test_a_failure_points_at_the_image():
    (finding,) = judged(FORK).findings
    assert "vendor/sglang:v1" in finding.message
    assert (finding.where, len(finding.points)) == ((MASTER, 2), 2)


def test_a_roles_own_image_counts():
    files = multi_node(disaggregated(decode={"container": "vendor/sglang:v1"}))
    (finding,) = judged(files, files).findings
    assert (finding.status, finding.code) == ("fail", "foreign-image")
    assert "vendor/sglang:v1" in finding.message


def test_an_exception_awaits_a_maintainer():
    result = judged(FORK, signoff=with_details("Exception upstream-images: a new architecture"))
    assert (result.status, result.needs_maintainer) == ("warn", True)


@pytest.mark.parametrize(
    ("runner", "status"), [("mi455x-lab", "pass"), ("lab-b200", "fail"), ("lab", "warn")]
)
def test_the_hardware_decides_how_grave_a_fork_is(runner, status):
    assert judged(edited(FORK, MASTER, "cluster:b200-lab", runner)).status == status


def test_on_new_hardware_a_wrapper_chooses_its_image():
    files = edited(FORK, MASTER, "work: sglang", "work: dynamo-sglang")
    assert judged(edited(files, MASTER, "cluster:b200-lab", "cluster:mi455x-lab")).status == "pass"


def test_an_untouched_config_is_not_judged():
    assert judge("upstream-images", FORK, {**FORK, "README.md": "Hello"}).status == "na"


def test_another_engine_follows_an_open_one_of_the_same_model_and_sku():
    assert order_of(adding(entry("trt"))) == []
    assert order_of(adding(entry("trt", runner="h200"))) == ["fail"]
    assert order_of(adding(entry("atom", prefix="other"))) == ["fail"]
    together = adding(
        entry("trt", runner="h200"), entry("dynamo-vllm", runner="h200", name="third")
    )
    assert order_of(together) == ["warn"]


def test_an_entry_that_is_only_edited_or_renamed_is_not_added():
    base = adding(entry("trt", runner="h200"))
    assert order_of(edited(base, MASTER, "second:", "renamed:"), base) == []
    assert order_of(adding(entry("trt", runner="h200", name="third"), files=base), base) == ["fail"]


@pytest.mark.parametrize(
    ("used", "expected"),
    [
        ("$IMAGE", "pass"),
        ("docker.io/vllm/vllm-openai:v1", "pass"),
        ("docker://registry-1.docker.io#vllm/vllm-openai:v1", "pass"),
        ("docker://me@registry-1.docker.io#vllm/vllm-openai:v1", "pass"),
        (f"docker://registry-1.docker.io#vllm/vllm-openai:{DIGEST}", "pass"),
        ("other/vllm-openai:v1", "fail"),
        ("vllm-openai:v1", "fail"),
        ("ghcr.io#vllm/vllm-openai:v1", "fail"),
        (f"docker://registry-1.docker.io#other/vllm-openai:{DIGEST}", "fail"),
    ],
)
def test_the_image_that_a_launcher_really_runs(used, expected):
    files = edited(scripts.project(), MASTER, IMAGE, f"vllm/vllm-openai:v1@{DIGEST}")
    options = f"--container-image={used} --container-mounts=$GITHUB_WORKSPACE:/workspace"
    files["runners/launch_b200-lab.sh"] = f"srun {options} bash /workspace/{scripts.SCRIPT}\n"
    assert judged(files, files).status == expected


@pytest.mark.parametrize("framework", ["dynamo-sglang", "sglang-disagg"])
@pytest.mark.parametrize(
    ("image", "expected"),
    [
        ("nvcr.io#nvidia/ai-dynamo/sglang-runtime:1.0", "pass"),
        ("rocm/sgl-dev:v2", "pass"),
        (f"registry-1.docker.io#lmsysorg/sglang:{DIGEST}", "pass"),
        ("ttl.sh/overlay:24h", "hold"),
        ("someone/sglang:v2", "hold"),
        ("ghcr.io/lmsysorg/sglang:v2", "hold"),
        ("nvcr.io/0123456789/sglang:v2", "hold"),
        ("/images/lmsysorg/sglang.sqsh", "hold"),
    ],
)
def test_a_wrapper_needs_an_official_image(framework, image, expected):
    base = edited(PROJECT, MASTER, "work: sglang", f"work: {framework}")
    assert outcome(judged(edited(base, MASTER, IMAGE, image), base)) == expected


@pytest.mark.parametrize(
    "recipe",
    [
        disaggregated(decode={"container": "someone/sglang:v1"}),
        disaggregated(frontend={"type": "dynamo", "container_image": "someone/router:v1"}),
        disaggregated(frontend={"type": "dynamo", "nginx_container": "someone/nginx:v1"}),
    ],
)
def test_an_unofficial_image_in_a_recipe_is_held_when_new(recipe):
    base, head = (multi_node(one, framework="dynamo-sglang") for one in (disaggregated(), recipe))
    assert outcome(judged(head, base)) == "hold"
    assert outcome(judged(head, head)) == "warn"


def test_enroot_spells_a_digest_with_a_colon():
    enroot = parse_image(f"registry-1.docker.io#lmsysorg/sglang:{DIGEST}")
    assert enroot == parse_image(f"{IMAGE}@{DIGEST}")
    assert parse_image("lmsysorg/sglang:sha256:abc") is None


@pytest.mark.parametrize(
    ("tag", "added", "codes"),
    [
        (":dev-pr-123", "2026-03-01", ["branch-image"]),
        (f":v1-pr4567-cu130@{DIGEST}", "2026-03-01", ["branch-image"]),
        (":dev-demo-pro", "2026-03-01", ["branch-image"]),
        (":hotfix-moe-0612", "2026-03-01", ["branch-image"]),
        (":dev-faster-experts", "2026-03-01", ["branch-image"]),
        (":v2", "2026-03-01", []),
        (f"@{DIGEST}", "2026-03-01", []),
        (":dev-demo-pro", "2026-11-01", []),
        (":nightly-dev-cu13-20261118-c0b6474b", "2026-03-01", []),
        (":v0.5.23.post1-rocm720-mi35x", "2026-03-01", []),
        (":latest", "2026-11-01", ["floating-tag"]),
        ("", "2026-11-01", ["floating-tag"]),
        (":nightly-cu130-x86_64", "2026-11-01", ["floating-tag"]),
        (f":latest@{DIGEST}", "2026-03-01", []),
    ],
)
def test_what_a_tag_gives_away_is_held(tag, added, codes):
    base = PROJECT | model_list(added)
    result = judged(edited(base, MASTER, IMAGE, f"lmsysorg/sglang{tag}"), base)
    assert [one.code for one in result.findings if one.needs_maintainer] == codes
    assert result.status == ("warn" if codes else "pass")


def test_a_branch_image_is_held_once_the_model_is_established():
    files = edited(PROJECT, MASTER, IMAGE, "lmsysorg/sglang:dev-demo") | model_list("2026-10-01")
    assert judged(files, files, as_of=date(2026, 11, 30)).status == "pass"
    (finding,) = judged(files, files, as_of=date(2026, 12, 1)).findings
    assert finding.needs_maintainer


@pytest.mark.parametrize(
    ("framework", "code"), [("sglang", "foreign-image"), ("dynamo-sglang", "unknown-publisher")]
)
def test_the_tag_of_a_refused_image_is_no_second_finding(framework, code):
    base = edited(PROJECT, MASTER, "work: sglang", f"work: {framework}")
    result = judged(edited(base, MASTER, IMAGE, "vendor/sglang:latest"), base)
    assert [one.code for one in result.findings] == [code]


@pytest.mark.parametrize(
    ("image", "expected"), [("someone/sglang:v1", "hold"), ("lmsysorg/sglang:v2.0", "pass")]
)
def test_an_image_that_a_row_names_counts_even_if_no_role_takes_it(image, expected):
    base = multi_node(disaggregated())
    head = multi_node(disaggregated(), decode={"additional-settings": [f"ROUTER_IMAGE={image}"]})
    assert outcome(judged(head, base)) == expected


def test_the_official_nginx_may_balance_the_load():
    head = multi_node(disaggregated(frontend={"type": "dynamo", "nginx_container": "nginx:1.27"}))
    assert outcome(judged(head, multi_node(disaggregated()))) == "pass"
