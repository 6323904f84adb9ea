"""A hostile script ends within the limits, with the limit named."""

import pytest

from reviewbot.interpreter.shell import limits
from reviewbot.location import Location
from tests.support.shell import SCRIPT, interpret


@pytest.mark.parametrize(
    ("script", "limit"),
    [
        ("while true; do :; done", "rounds of one loop"),
        ("for i in {1..999}; do for j in {1..999}; do :; done; done", "steps"),
        ('source "$0"', "nested calls"),
        ('bash "$0"', "nested calls"),
        ("f() { f | f & }; f", "nested calls"),
        ("c='eval $c'; eval $c", "nested calls"),
        ("x=ab; while :; do x=$x$x; done", "characters in one string"),
        ("x=ab; while :; do x+=$x; done", "characters in one string"),
        ("x=aaaa; while :; do x=${x//a/$x}; done", "characters in one string"),
        ("echo ab > f; while :; do cat f f >> f; done", "characters in one string"),
        ("printf '%9999999s' x", "characters in one string"),
        ('a=(x); while :; do a+=("${a[@]}"); done', "words in one list"),
        ("seq 1000000000000", "words in one list"),
        ("echo {1..1000000000000}", "brace expansion"),
        ("echo " + "{a,b}" * 40, "brace expansion"),
        ("for i in {1..9000}; do [ -e /x ] && :; done", "branches on unknown conditions"),
        ("echo " + "$(echo " * 500, "levels of nesting"),
        ("echo " + "$((" * 30 + "$x" + ") )" * 30, "levels of nesting"),
        ("x=x; echo $((x))", "levels of nesting"),
        ("echo $((" + "(" * 5000 + "1" + ")" * 5000 + "))", "nesting"),
        ("[[ a =~ " + "a?" * 2000 + " ]]", "characters in one pattern"),
        ("#" * (limits.MAX_SCRIPT_LENGTH + 1), "characters in one script"),
    ],
    ids=lambda value: value[:40],
)
def test_limit_is_named(script, limit):
    error = interpret(script).error
    assert "passes the limit" in error.reason
    assert limit in error.reason
    assert error.where.path == SCRIPT


@pytest.mark.parametrize(
    "use",
    ["n=${#s}", "n=${s:+1}", "n=${a[$u]}", "n=${#a[@]}", "n=${#a[0]}", "a[$u]=1", 'unset "a[$u]"'],
)
def test_reading_a_long_value_costs_steps_although_the_result_is_short(use):
    script = 'u=$(probe); s=$(printf %{}s x); a=("$s"); for i in $(seq 200); do {}; done'
    assert interpret(script.format(10, use)).error is None
    assert "steps" in interpret(script.format(200_000, use)).error.reason


@pytest.mark.parametrize(
    "condition",
    [
        "[[ $text =~ ^(a+)+$ ]]",
        "[[ $text == *a*a*a*a*a*a*a*a*a*a*a?c ]]",
        "echo $text | grep -qE '^(a|aa)*$'",
        "echo $text | awk '/^(a*)*$/ {found = 1} END {exit !found}'",
    ],
)
def test_pathological_pattern_is_answered(condition):
    assert interpret(f"text={'a' * 200}b; {condition} || show no").shown == [["no"]]


@pytest.mark.parametrize("broken", ["if true; then", "echo 'open", "echo ${", "a=(1", "fi", "a |"])
def test_syntax_error_has_a_line(broken):
    error = interpret(f"true\n{broken}").error
    assert "not valid bash" in error.reason
    assert error.where == Location(SCRIPT, 2)


def test_bytes_that_are_not_utf8_are_read():
    assert interpret(b"# \xff\xfe\nshow on").shown == [["on"]]


def test_copies_of_each_other_end():
    run = interpret("mkdir a b; cp -rT a b; cp -rT b a; cat a/x; show a/*")
    assert run.error is None
