"""Random harmless scripts: they only compute and print."""

from random import Random

PRELUDE = """\
a=alpha b='two words' c= d=/x/y.z/file.tar.gz n=3 m=12 list=(one 'and two' 3) none=()
declare -A table=([k]=v [long key]='w x')
say() { printf '<%s>' "$@"; echo; }
pick() { local a=$1; shift; echo "$a:$#:$*"; return $(($# % 2)); }
"""
NAMES = ("a", "b", "c", "d", "n", "missing")
TEXTS = ("x", "a", "t", "w.o", "--flag", "7", "a,b", "k=v", "/", "z-9")
GLOBS = ("*", "a*", "*a", "*/", "/*", "*.", ".*", "?", "[a-f]", "[!a-t]*", "t?o", "*o*", "w")
FILTERS = (
    "tr a-m A-M",
    "tr -d 'aeiou'",
    "tr -s ' ' '_'",
    "sed 's/[aeo]/(&)/g'",
    r"sed -E 's|([a-z]+) |\1-|'",
    "sed -n '/o/p'",
    "sed '1d;$a end'",
    "cut -d/ -f2-",
    "cut -c2-4",
    "awk '{print NF, $1}'",
    "awk -F. '/a/ {n++} END {printf \"%.2f\\n\", n / 3}'",
    "grep -E 'a|[0-9]'",
    "grep -c o",
    "head -n 1",
    "tail -1",
    "sort -r",
    "wc -w",
    "base64 | base64 -d",
    "paste -sd,",
)


class Generator:
    def __init__(self, seed):
        self.pick = Random(seed).choice

    def script(self, statements=25):
        return PRELUDE + "".join(f"{self.statement(2)}\n" for _ in range(statements))

    def one_of(self, *makers):
        return self.pick(makers)()

    def number(self, depth):
        if not depth:
            return self.pick(("n", "$m", "1", "5", "0x1f", "010", "-2", "${#a}", "missing"))
        a, b = self.number(depth - 1), self.number(depth - 1)
        sign = self.pick(("+", "-", "*", "<", ">=", "==", "&&", "||", "&", "|", "^"))
        forms = (f"{a} {sign} {b}", f"({a}) / 3", f"({a}) % 4", f"({a} ? {b} : 9)", f"!({a})")
        return self.pick(forms)

    def expansion(self, depth):
        name, text, glob = self.pick(NAMES), self.pick(TEXTS), self.pick(GLOBS)
        inner = self.word(depth - 1) if depth else text
        return self.one_of(
            lambda: f"${{{name}}}",
            lambda: f"${{{name}{self.pick((':-', '-', ':+', '+'))}{inner}}}".replace("'", ""),
            lambda: f"${{{name}{self.pick(('#', '##', '%', '%%'))}{glob}}}",
            lambda: f"${{{name}{self.pick(('/', '//', '/#', '/%'))}{glob.replace('/', 'i')}/R}}",
            lambda: f"${{{name}{self.pick(('^^', '^', ',,', ':1', ':2:3', ': -2'))}}}",
            lambda: self.pick(("${#b}", "${#list[@]}", "${list[1]}", "${list[-1]}", "${table[k]}")),
            lambda: self.pick(("${list[@]}", "${list[*]}", "${none[@]}", "${list[@]:1}")),
            lambda: self.pick(("${!list[@]}", "${list[@]/e/E}", "${table[long key]}")),
            lambda: f"$(( {self.number(2)} ))",
            lambda: f"$(echo {inner} | {self.pick(FILTERS)})",
            lambda: f"$(pick {inner} {text})",
        )

    def word(self, depth=1):
        return "".join(
            self.one_of(
                lambda: self.pick(TEXTS),
                lambda: f"'{self.pick(TEXTS)} q'",
                lambda: self.expansion(depth),
                lambda: f'"{self.expansion(0)}"',
            )
            for _ in range(self.pick((1, 1, 2)))
        )

    def words(self):
        return " ".join(self.word() for _ in range(self.pick((1, 2, 3))))

    def condition(self):
        name = self.pick(NAMES)
        return self.pick(("", "! ")) + self.one_of(
            lambda: f"[[ ${name} == {self.pick(GLOBS)} || $n -gt 4 ]]",
            lambda: f'[ {self.pick(("-n", "-z"))} "${name}" ]',
            lambda: f'[ "${name}" != alpha -a "$m" -ge 5 ]',
            lambda: f"[[ ${name} =~ ^([a-z]+)[^a-z](.*)$ ]]",
            lambda: f"(( {self.number(1)} ))",
            lambda: f"pick {self.words()}",
        )

    def statement(self, depth):
        name = self.pick(("a", "b", "c"))
        simple = (
            lambda: f"say {self.words()}",
            lambda: f"say {self.words()} {{1..3}}{{x,y}} $?",
            lambda: f"{name}{self.pick(('=', '+='))}{self.word(0)}",
            lambda: f"list+=({self.word(0)})",
            lambda: f"n=$(( ({self.number(2)}) % 50 ))",
            lambda: f"(( m {self.pick(('++', '+= 2', '%= 7'))} ))",
            lambda: 'IFS=/. read -r a b <<< "$d"; say "$a" "$b" "${BASH_REMATCH[1]}"',
            lambda: f'printf \'%-6s|%03d|%q\\n\' "${name}" "$n" "x ${name}"',
            lambda: f"cat <<END | {self.pick(FILTERS)}\n$a \\$b\n  {self.expansion(0)}\nEND",
            lambda: f"eval 'say \"${name}\"' {self.pick(TEXTS)}",
            lambda: f"{name}=kid bash -c 'echo \"${name} $d $1\"' _ {self.word(0)}",
            lambda: f"{self.condition()} && say yes || say no $?",
        )
        if not depth:
            return self.one_of(*simple)

        def body():
            return f"\n{self.statement(depth - 1)}\n"

        i, ending = f"i{depth}", self.pick((";;", ";&", ";;&"))
        return self.one_of(
            *simple,
            lambda: f"if {self.condition()}; then{body()}elif {self.condition()}; then{body()}fi",
            lambda: f"for c in {self.word(0)} 2; do{body()}{self.condition()} && break\ndone",
            lambda: f"for (({i}=0; {i}<2; {i}++)); do {self.condition()} && continue{body()}done",
            lambda: f"case ${name} in {self.pick(GLOBS)}|x){body()}{ending} *){body()}esac",
            lambda: f"({body()}exit 3); say $?",
            lambda: f"while read -r c; do{body()}done < <(seq 2)",
        )
