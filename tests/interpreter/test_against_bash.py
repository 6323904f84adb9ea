"""On known input, the interpreter prints what bash prints."""

import os
import shutil
import subprocess

import pytest

from tests.interpreter.generator import Generator
from tests.support.shell import interpret


def bash_prints(script, folder):
    env = {"PATH": os.environ["PATH"], "LC_ALL": "C"}
    done = subprocess.run(
        ["bash", "-c", script], cwd=folder, env=env, capture_output=True, input=b"", timeout=60
    )
    return done.stdout.decode()


def has_gnu_bash():
    probe = "((BASH_VERSINFO[0] >= 5)) && sed --version"
    return shutil.which("bash") and "GNU" in bash_prints(probe, ".")


pytestmark = pytest.mark.skipif(not has_gnu_bash(), reason="needs bash 5 and the GNU utilities")


@pytest.mark.parametrize("seed", range(40))
def test_generated_script(seed, tmp_path):
    script = Generator(seed).script()
    run = interpret(script)
    assert run.error is None
    assert run.output == bash_prints(script, tmp_path)


@pytest.mark.parametrize(
    "script",
    [
        "A=1 B=2 C=3; echo $A:$B,$C; X=$A/$B-$C.log; echo $X",
        "cat - <<'E'\n$kept `too`\nE\ncat <<-E\n\t$((1 + 1))\n\tE",
        "f() ( cd /; x=inner; echo $PWD ); x=outer; f; echo $x",
        "set -e; f() { false; echo on; }; f || echo no; f; echo unreached",
        "false; for i in 1; do echo $?; done; false; case a in a) echo $?;; esac; echo $(false) $?",
        "set -o pipefail; false | true; echo $? ${PIPESTATUS[@]}",
        'trap "echo bye" EXIT; (echo sub); echo hi; exit 2',
        'f() { local -n out=$1; out=(a b); }; f got; echo "${got[1]}"; n=got; echo ${!n}',
        "declare -i i=2+3; i+=1; declare -u up=abc; readonly r=1; echo $i $up $r",
        'set -- a "b c" d; shift; for x; do echo "[$x]"; done; echo "${@:2}" $#',
        'e=(); printf "<%s>" ${e[@]+"${e[@]}"} "${e[@]}" "" "${u:+x}" "${u:-}"; echo',
        'IFS=:; v=":a::b:"; printf "<%s>" $v; a=(x y); echo "${a[*]}"',
        "for i in 1 2; do for j in 1 2; do continue 2; done; echo no; done; echo $i$j",
        "echo one > f; echo two >> f; mapfile -t l < f; echo ${l[1]} $(< f); tee g < f; cat g",
        "exec 3> f; echo hidden >&3; exec 3>&-; cat f",
        r"""echo $'a\tb\x41\101' "\$ \" \a" \a `echo \`echo in\``; echo -e 'x\ny'""",
        "echo {a,b{1,2}}c {08..10} {c..a} {x} {}",
        "f() { echo child; }; export -f f; bash -c f; x=1; bash -c 'echo [$x]'",
        'while getopts "a:v" o -v -a 3 rest; do echo $o $OPTARG; done; echo $OPTIND',
        "printf 'a b\\nc\\n' | xargs -n 2 echo got; echo z | xargs -I{} echo [{}]",
        "printf 'h:\\n  a\\nn: 1\\n' | sed '/^h:/,/^[^ ]/{ /^h:/d; /^  /d; }; /^n/a\\  m: 2'",
        "awk -v s=2.5 'BEGIN { print (s - 1) / 3; exit !(s > 10) }'; echo $?",
        "printf 'm:\\n  d: x!\\n' | awk '/^m:/{f=1; next} f&&/d:/{gsub(/!/, \"\", $2); print $2}'",
        "basename /a/b.sh .sh; dirname a; dirname /a/b/; seq -s, 0 3; expr 7 / 2; echo ab | rev",
        "mkdir d d/e; echo 1 > d/e/f; cp -r d k; mv k/e/f k/g; ln -s k/g l; cat l; echo d/*/*",
        "shopt -s extglob\nv='  x  '; echo \"[${v##+( )}]\"; [[ ab == @(ab|c) ]] && echo yes",
        "echo $(( 2 ** 63 )) $(( -7 / 2 )) $(( -7 % 3 )) $(( 2#101 )) $(( x = 3, x++ + ++x ))",
    ],
)
def test_construct(script, tmp_path):
    run = interpret(script)
    assert run.error is None
    assert run.output == bash_prints(script, tmp_path) != ""
