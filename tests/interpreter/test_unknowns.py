"""What depends on the machine stays unknown, and the rest stays known."""

import pytest

from reviewbot.interpreter.shell.values import variants
from reviewbot.unknown import choices, is_known, spelled
from tests.support.shell import interpret


def shown(script):
    run = interpret(script)
    assert run.error is None
    return run.shown


@pytest.mark.parametrize(
    ("script", "values"),
    [
        ("x=a; if probe; then x=b; fi", ("a", "b")),
        ("if probe; then x=a; else x=a; fi", ("a",)),
        ("x=a; if probe; then x=b; exit 1; fi", ("a",)),
        ("x=$(probe >/dev/null && echo a || echo b)", ("a", "b")),
        ("case $(probe) in one) x=a ;; *) x=b ;; esac", ("a", "b")),
        ("f() { probe && return; x=b; }; x=a; f", ("a", "b")),
        ("set -e; f() { probe || return 1; x=b; }; x=a; f", ("b",)),
        ("for d in /a /b; do [ -d $d ] && x=$d && break; done; x=${x:-/c}", ("/a", "/b", "/c")),
        ("x=a; while probe; do x=b; done", ("a", "b")),
        ("set -- a; probe && shift; x=some; [ $# -eq 0 ] && x=none", ("none", "some")),
        (
            'set -- "$(probe)"; x=a\n'
            'while [ $# -gt 0 ]; do case "$1" in --x) x=b; shift 2 ;; *) shift ;; esac; done',
            ("a", "b"),
        ),
        ("x=1; probe && x=2; x=$(( $x * 10 ))", ("10", "20")),
        ("x=a; probe && x=b; [[ $x == c ]] && x=no", ("a", "b")),
        ('[[ -z "/models/$(probe)" ]] && x=no || x=yes', ("yes",)),
        ("x=$(basename /a/$(probe)/b.py)", ("b.py",)),
        ("x=$(command -v uv)", ("/installed/bin/uv",)),
        ("[ -f scripts/main.sh ] && x=a; [ -f scripts/other.sh ] && x=b", ("a",)),
        ("if probe; then f() { x=a; }; else f() { x=b; }; fi; f", ("a", "b")),
        ("probe && echo a > /tmp/f || echo b > /tmp/f; x=$(cat /tmp/f)", ("a", "b")),
    ],
)
def test_branches_join_to_a_few_values(script, values):
    assert choices(shown(f'{script}\nshow "$x"')[0][0]) == values


@pytest.mark.parametrize(
    "script",
    [
        "x=0; while probe; do x=$((x + 1)); done",
        "x=$(probe | grep a)",
        "read -r x < /proc/version",
        "a=($(probe)); x=${#a[@]}",
        "a=($(probe)); x=${a[3]}",
        "set -u; x=$FROM_THE_IMAGE",
        "echo a > /tmp/f; curl -o /tmp/f https://example.invalid; x=$(cat /tmp/f)",
    ],
)
def test_value_is_unknown(script):
    assert not all(map(is_known, choices(shown(f'{script}\nshow "$x"')[0][0])))


def test_unknowns_compare_by_what_made_them():
    [[one, same, other]] = shown('show "$(probe -a)" "$(probe -a)" "$(probe -b)"')
    assert one == same != other


@pytest.mark.parametrize(
    "script",
    [
        'a=(--tp 8); probe && a+=(--fast 1); show "${a[@]}" --last',
        'a="--tp 8"; probe && a="$a --fast 1"; show $a --last',
    ],
)
def test_flags_added_under_a_probe_leave_the_others_known(script):
    [argv] = shown(script)
    assert list(map(spelled, argv)) == ["--tp", "8", "<unknown>", "--last"]
    assert variants(argv) == [["--tp", "8", "--last"], ["--tp", "8", "--fast", "1", "--last"]]


def test_a_loop_keeps_the_start_of_what_it_extends():
    [argv] = shown('c="--url x"; for u in $(probe); do c+=" $u"; done; show $c')
    assert argv[:2] == ["--url", "x"]
    assert not is_known(argv[2])


def test_an_unknown_passes_through_nested_code_as_one_word():
    [argv] = shown('port=$(probe -a -b); bash -c "show --port $port --tp 8"')
    assert list(map(spelled, argv)) == ["--port", "<unknown>", "--tp", "8"]


def test_waiting_loops_end():
    script = """
    until curl -s localhost; do sleep 1; done
    while true; do probe && break; done
    for i in $(seq 900); do probe && break; done
    ( while true; do n=$((n + 1)); done ) &
    show done
    """
    assert shown(script) == [["done"]]


def test_a_script_cannot_spell_an_unknown():
    [argv] = shown("show \U000f0000a\U000f0001 $'\\U000f0000' $(printf '\\U000f0000')")
    assert all(map(is_known, argv))
