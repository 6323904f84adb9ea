import json
import re
from datetime import date
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import reviewbot_policies
from reviewbot.errors import InputError
from reviewbot.location import Location
from reviewbot.policy.load import REPOSITORY_POLICY, load_policy, shipped_policy
from reviewbot.policy.schema import published

SHIPPED = Path(reviewbot_policies.__file__).parent
CLEAN = """\
version: 1
extends: "strict"
checks:
    metrics: {advisory: true, starts: 2027-02-01}
layout:
    roots: ['bench', '']
"""


def load(text, **others):
    files = {REPOSITORY_POLICY: text, **others}
    encoded = {k: v.encode() if isinstance(v, str) else v for k, v in files.items()}
    return load_policy(None, encoded.get)


def test_the_published_schema_is_current():
    assert (SHIPPED / "policy.schema.json").read_text() == published(), "run `make schema`"
    Draft202012Validator.check_schema(json.loads(published()))


@pytest.mark.parametrize("path", sorted(SHIPPED.rglob("*.yaml")), ids=lambda path: path.name)
def test_shipped_files_fit_the_schema(path, dashboard):
    text = re.sub(r"(?m)^  url: .*", f"  url: {dashboard.url}", path.read_text(encoding="utf-8"))
    assert load(text) == shipped_policy("strict" if path.stem == "strict" else "inferencex")


def test_a_repository_without_a_policy_gets_the_default():
    assert load_policy(None, {}.get) == shipped_policy("inferencex") == load("# nothing yet\n")


def test_a_policy_changes_only_what_it_names():
    policy, strict = load(CLEAN), shipped_policy("strict")
    metrics = policy.checks["metrics"]
    assert (metrics.number, metrics.advisory, metrics.starts) == (17, True, date(2027, 2, 1))
    assert policy.layout.roots == ("bench", "")
    assert policy.at("drafts") == strict.at("drafts") != shipped_policy().at("drafts")


def test_null_removes_an_inherited_entry():
    policy = load("checks: {pareto: null, metrics: {starts: null}}")
    assert "pareto" not in policy.checks
    assert policy.checks["metrics"].starts is None


def test_extends_follows_files():
    parent = {".github/team/base.yaml": "checks: {evals: {advisory: true}}"}
    assert load("extends: team/base.yaml", **parent).checks["evals"].advisory


@pytest.mark.parametrize(
    "saved",
    [
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-le"),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("    ", "\t"),
        CLEAN.replace(" ", "\u00a0"),
        CLEAN.replace('"strict"', "“strict”").replace("'bench'", "‘bench’"),
        CLEAN.replace(": ", "：").replace(":\n", "：\n").replace(", ", "，"),
        "# 本仓库的规则：请勿修改\n" + CLEAN,
        "# The team's rules\n" + CLEAN.replace(" ", "\u00a0"),
    ],
)
def test_an_untidy_file_reads_as_the_clean_one(saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (
            "checks:\n  evals:\n    advisry: true",
            3,
            "`checks.evals.advisry`. Did you mean `advisory`",
        ),
        ("version: 1\nlayuot: {}", 2, "Did you mean `layout`"),
        ("version: 1\nlayuot: null", 2, "unknown key `layuot`"),
        ("checks:\n  recipe-macth: {advisory: true}", 2, "Did you mean `recipe-match`"),
        ("checks:\n  evals: {advisory: maybe}", 2, "must be true or false, not 'maybe'"),
        ("checks:\n  evals: {starts: soon}", 2, "a date"),
        ("layout:\n  roots:\n    - a\n    - 7", 4, "`layout.roots.1` must be text"),
        ("layout:\n  roots: null", 1, "`layout.roots` is missing"),
        ("drafts:\n  missing-evidence: block", 2, "`warn`"),
        ("checks: {}\nchecks: {}", 2, "set twice"),
        ("version: 2", 1, "version 1 only"),
        ("- a", 1, "must be a mapping"),
        ("a: [", 2, "not valid YAML"),
        ("version: 1\nextends: lenient", 2, "neither a file nor"),
        ("extends: reviewbot.yaml", 1, "circle"),
        ("owners:\n  maintainers:\n    - @owner-a", 3, "at '@' in column 7"),
        ("owners：\n\tmaintainers：\n\t\t- @owner-a", 3, "at '@'"),
        ("```yaml\nversion: 1\n```", 1, "Markdown fence"),
        ("owners:\n  maintainers:\n    - owner-a, owner-b", 3, "must be one login"),
        ("owners:\n  teams:\n    a/b: [c d]", 3, "must be one login"),
        ("version: 1\nlayuot:", 2, "unknown key `layuot`"),
        ("images:\n  new-skus:\n    - a\n    -", 4, "must be text"),
        ("metrics:\n  framework: [a]", 2, "Did you mean `frameworks`"),
        ("version: 1\nmetrics: {frameworks: null}", 2, "`metrics.frameworks` is missing"),
        ("checks: {a: {limits: {b: {matches: 'a{99999999999999}'}}}}", 1, "regular expr"),
        ("runs: {least-duration: 7}", 1, "maximum of 1"),
        ("checks:\n  a: {number: 1, limits: {b: {effect: c, matches: (}}}", 2, "regular expr"),
    ],
)
def test_a_mistake_names_its_line(text, line, words):
    with pytest.raises(InputError, match=words) as raised:
        load(text)
    assert raised.value.where == Location(REPOSITORY_POLICY, line)


@pytest.mark.parametrize(
    "text",
    [
        "checks:\n  engine-patches:\n    # advisory: true\n",
        "checks:\n  # recipe-match: {advisory: true}\n",
        "checks: {metrics: {starts: }}\nextends:\nnot-covered:\nlayout:\n  roots:\n",
        "---\n",
        "version:\n",
    ],
)
def test_an_empty_value_changes_nothing(text):
    assert load(text) == shipped_policy()


@pytest.mark.parametrize(
    "prose",
    [
        "rules ＃16 and ＃18",
        "rule ＃16",
        "＃16，＃18",
        "人工检查：代码质量",
        "代码质量，文档",
        "the “spirit” of the rules，and the author’s tone",
        "“quality” and “tone”",
        "code\u00a0quality",
    ],
)
@pytest.mark.parametrize("rest", ["", "owners：\n\tmaintainers：［a，b］ ＃ both\n"])
def test_prose_is_read_as_written(prose, rest):
    policy = load(f"not-covered: {prose}\n{rest}")
    assert policy.not_covered == prose
    assert policy.owners.maintainers == (("a", "b") if rest else ())


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("images: {new-skus: [a，b]}", "images: {new-skus: [a, b]}"),
        ("images: {new-skus: [a ，b]}", "images: {new-skus: [a, b]}"),
        (
            'not-covered: "“a”"\nimages: {new-skus: [a，b]}',
            "not-covered: '“a”'\nimages: {new-skus: [a, b]}",
        ),
        ("not-covered: >-\n  ［人工］代码，性能", "not-covered: '［人工］代码，性能'"),
        (
            "drafts:\n\tlimits: {a: {effect: 关闭，降低}}",
            "drafts: {limits: {a: {effect: '关闭，降低'}}}",
        ),
        ("images: {new-skus: [a， b]}", "images: {new-skus: [a, b]}"),
        ("images: {new-skus: [“a”, ‘b’]}", "images: {new-skus: [a, b]}"),
        ("images:\n  new-skus:\n    - a ＃ new", "images: {new-skus: [a]}"),
        ("layout:\n  changelog: “log.yaml”", "layout: {changelog: log.yaml}"),
        ("images: {new-skus: ['a，b']}", 'images: {new-skus: ["a，b"]}'),
    ],
)
def test_typed_punctuation_is_found_even_where_yaml_would_take_it_for_text(typed, clean):
    assert load(typed) == load(clean)


def test_null_leaves_the_default_where_nothing_is_inherited():
    rule = "checks: {a: {number: 1, limits: {b: {effect: c%s}}}}"
    assert load(rule % ", starts: null") == load(rule % "")


def test_a_chain_is_read_once_and_has_a_limit():
    def chain(length):
        text = "images: {new-skus: [a，b]}\nextends: %s"
        files = {f".github/{n}.yaml": text % f"{n + 1}.yaml" for n in range(length)}
        return files | {REPOSITORY_POLICY: text % "0.yaml", f".github/{length}.yaml": "{}"}

    files, reads = chain(20), []
    policy = load_policy(None, lambda path: reads.append(path) or files[path].encode())
    assert policy.images.new_skus == ("a", "b")
    assert len(reads) == 2 * len(files)
    with pytest.raises(InputError, match="limit of 32 files"):
        load_policy(None, lambda path: chain(600)[path].encode())


def test_a_key_that_is_no_text_is_refused_with_its_place():
    with pytest.raises(InputError, match=r"images\.organisations"):
        load_policy(None, lambda _: b"images:\n  organisations:\n    no: [someone]\n")
