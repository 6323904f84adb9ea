import pytest
import yaml

from reviewbot.errors import BrokenFile
from reviewbot.location import Location
from reviewbot.yamlfile import overlay, parse_yaml


@pytest.mark.parametrize(
    "text",
    [
        "a: [1, 0x10, 1_000, 1e3, 1.5, 010, yes, off, ~, '1', 2026-01-02, 1:30]",
        "base: &b {x: 1, y: 2}\nuse: {<<: *b, y: 3}",
        "a: &a {x: 1}\nb: &b {x: 2, z: 2}\nc: {<<: [*a, *b]}",
        "text: |\n  two\n  lines\nfolded: >-\n  one\n  line",
        "a: !!str 1\nb: !!int '2'",
        "a: 1\na: 2",
        "",
    ],
)
def test_reads_what_pyyaml_reads(text):
    assert parse_yaml(text, "f.yaml").data == yaml.safe_load(text)


def test_an_inherited_key_keeps_the_line_that_sets_it():
    data = parse_yaml("base: &b\n  x: 1\nuse:\n  <<: *b\n  y: [a,\n    b]", "f.yaml").data
    assert data["use"].at("x") == Location("f.yaml", 2)
    assert data["use"]["y"].at(1) == Location("f.yaml", 6)


def test_a_repeated_key_is_recorded():
    (repeat,) = parse_yaml("a:\n  b: 1\n  b: 2", "f.yaml").repeated
    assert (repeat.key, repeat.where.line, repeat.depth) == ("b", 3, 2)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: [1, 2\nc: 3", 3, "not valid YAML"),
        ("a: 1\nb: *nowhere", 2, "undefined alias"),
        ("a: 1\n---\nb: 2", 2, "more than one document"),
        ("a: 1\nb: 2026-13-45", 2, "not a possible timestamp"),
        ("a: 1\nb: \x00", 2, "not valid YAML"),
        ("a: !!python/name:os.system ''", 1, "not valid YAML"),
        pytest.param("a: 0x" + "f" * 5000, 1, "limit of 1,000 characters", id="hexadecimal"),
        pytest.param("a: 1" + ":1" * 5000, 1, "limit of 1,000 characters", id="base 60"),
        ("? [a]\n: 1", 1, "must be a scalar"),
    ],
)
def test_a_fault_names_its_line(text, line, words):
    with pytest.raises(BrokenFile, match=words) as raised:
        parse_yaml(text, "f.yaml")
    assert raised.value.where == Location("f.yaml", line)


def test_overlay_merges_mappings_replaces_lists_and_deletes_on_null():
    base = parse_yaml("m: {a: 1, b: 2}\nl: [1, 2]", "base").data
    merged = overlay(base, parse_yaml("m: {b: null, c: 3}\nl: [9]", "over").data)
    assert merged == {"m": {"a": 1, "c": 3}, "l": [9]}
    assert [merged["m"].at(key).path for key in "ac"] == ["base", "over"]
    assert base["m"] == {"a": 1, "b": 2}
