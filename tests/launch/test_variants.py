import pytest

from reviewbot.errors import BrokenFile
from reviewbot.launch.recipes.variants import MAX_VARIANTS, parse_recipe_file
from reviewbot.location import Location

FILE = """\
base:
  args: {size: 1, kept: yes, empty: null}
  hosts: [a, b]
override_b:
  args: {size: 2, kept: null}
override_a:
  hosts: [c]
zip_override_z:
  args:
    size:
    - 4
    - 8
    mode: [fast]
  hosts: [[d, e]]
"""


def select(selector, text=FILE):
    return parse_recipe_file(text, "r.yaml").select(selector, Location("master.yaml", 3))


@pytest.mark.parametrize(
    ("selector", "names"),
    [
        (None, ["override_a", "override_b", "zip_override_z[0]", "zip_override_z[1]"]),
        ("base", ["base"]),
        ("override_b", ["override_b"]),
        ("override_*", ["override_a", "override_b"]),
        ("zip_override_z", ["zip_override_z[0]", "zip_override_z[1]"]),
        ("zip_override_z[1]", ["zip_override_z[1]"]),
    ],
)
def test_a_selector_narrows_the_candidates(selector, names):
    assert [variant.name for variant in select(selector)] == names


def test_overrides_merge_mappings_replace_lists_and_never_stack():
    a, b = select("override_*")
    assert a.data == {"args": {"size": 1, "kept": True, "empty": None}, "hosts": ["c"]}
    assert b.data == {"args": {"size": 2, "empty": None}, "hosts": ["a", "b"]}


def test_a_zip_takes_one_element_of_each_list_and_drops_nulls():
    (variant,) = select("zip_override_z[1]")
    assert variant.data == {"args": {"size": 8, "kept": True, "mode": "fast"}, "hosts": ["d", "e"]}


def test_a_value_keeps_its_line_whether_zipped_or_inherited():
    args = select("zip_override_z[1]")[0].data["args"]
    assert (args.at("size").line, args.at("kept").line) == (12, 2)


@pytest.mark.parametrize(
    ("text", "selector", "reason"),
    [
        (FILE, "override_c", "selects nothing"),
        (FILE, "zip_override_z[2]", "selects nothing"),
        ("name: x", "base", "takes no `:base`"),
        ("base: {name: x}", None, "no override blocks"),
        ("base: []\noverride_a: {}", None, "`base` must be a mapping"),
        ("- x", None, "must be a mapping"),
        ("base: {}\nzip_override_z: {a: 1}", None, "has no list"),
        ("base: {}\nzip_override_z: {a: [], b: [1]}", None, "empty list"),
        ("base: {}\nzip_override_z: {a: [1, 2], b: [1, 2, 3]}", None, "2 values but `b` has 3"),
        (f"base: {{}}\nzip_override_z: {{a: {[0] * (MAX_VARIANTS + 1)}}}", None, "past the limit"),
    ],
    ids=lambda value: str(value)[:24],
)
def test_a_file_that_cannot_be_expanded_says_why(text, selector, reason):
    with pytest.raises(BrokenFile, match=reason):
        select(selector, text)
