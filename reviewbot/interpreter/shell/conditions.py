"""`[[ ]]`, `[ ]` and `(( ))`. An answer of None depends on the machine."""

import operator
from collections.abc import Callable, Iterable, Sequence

from reviewbot.interpreter.shell.arithmetic import calculate
from reviewbot.interpreter.shell.context import Shell
from reviewbot.interpreter.shell.expansion import pattern_of, text_of
from reviewbot.interpreter.shell.files import File, Mark
from reviewbot.interpreter.shell.parameters import key_of
from reviewbot.interpreter.shell.patterns import Unsupported, escaped, matches, posix_regex
from reviewbot.interpreter.shell.state import MAYBE_UNSET, Array, Variable, as_array
from reviewbot.interpreter.shell.syntax import Arithmetic, Test
from reviewbot.interpreter.shell.values import (
    Spread,
    Truth,
    agreed,
    integer,
    is_empty,
    is_wholly_unknown,
)
from reviewbot.interpreter.shell.variables import lookup
from reviewbot.unknown import OPEN, choices, unknown

_NUMERIC: dict[str, Callable[[int, int], bool]] = {
    "-eq": operator.eq,
    "-ne": operator.ne,
    "-lt": operator.lt,
    "-le": operator.le,
    "-gt": operator.gt,
    "-ge": operator.ge,
}
_BINARY = frozenset({*_NUMERIC, "=", "==", "!=", "<", ">", "-nt", "-ot", "-ef"})


def run_test(shell: Shell, node: Test) -> None:
    shell.answer(_holds(shell, node))
    shell.stop_if_failed()


def run_arithmetic(shell: Shell, node: Arithmetic) -> None:
    result = calculate(shell, text_of(shell, node.expression))
    shell.answer(_compare("-ne", result, "0"))
    shell.stop_if_failed()


def test(shell: Shell, argv: Sequence[str]) -> None:
    """The `test` and `[` commands."""
    shell.answer(_of_words(shell, argv[1:-1] if argv[0] == "[" else argv[1:]))


def negated(truth: Truth) -> Truth:
    return None if truth is None else not truth


def any_of(answers: Iterable[Truth], decisive: bool = True) -> Truth:
    """Whether any answer is true; or whether all are, if it is False that is `decisive`."""
    result: Truth = not decisive
    for answer in answers:
        if answer is decisive:
            return decisive
        result = None if answer is None else result
    return result


def _holds(shell: Shell, node: Test) -> Truth:
    sign = node.operator
    if node.clauses:
        if sign == "!":
            return negated(_holds(shell, node.clauses[0]))
        return any_of((_holds(shell, clause) for clause in node.clauses), sign == "||")
    left = text_of(shell, node.words[0])
    if len(node.words) == 1:
        return _unary(shell, sign, left)
    word = node.words[1]
    if sign in ("==", "=", "!="):
        if word.single and word.constant is not None and OPEN not in left + word.constant:
            return (left == word.constant) != (sign == "!=")
        same = matches(left, pattern_of(shell, word))
        return negated(same) if sign == "!=" else same
    if sign == "=~":
        return _search(shell, left, pattern_of(shell, word))
    right = text_of(shell, word)
    if sign in _NUMERIC:
        left, right = calculate(shell, left), calculate(shell, right)
    return _compare(sign, left, right)


def _search(shell: Shell, text: str, pattern: str) -> Truth:
    groups: Array = {0: Spread(unknown(f"{text} =~ {pattern}"))}
    answer: Truth = None
    shell.handle(len(text))
    try:
        if OPEN not in pattern:
            regex = posix_regex(pattern)
            if OPEN in text:
                answer = agreed(None if OPEN in c else bool(regex.search(c)) for c in choices(text))
            else:
                found = regex.search(text)
                answer = bool(found)
                groups = dict(enumerate([found[0], *found.groups("")] if found else []))
    except Unsupported:
        pass
    shell.state.variables["BASH_REMATCH"] = Variable(groups)
    return answer


def _of_words(shell: Shell, words: Sequence[str]) -> Truth:
    if len(words) == 3 and words[1] in _BINARY:
        return _compare(words[1], words[0], words[2])
    if len(words) < 2:
        return negated(is_empty(words[0])) if words else False
    for sign in ("-o", "-a"):
        if sign in words[1:-1] and "(" not in words:
            at = words.index(sign, 1)
            sides = (_of_words(shell, side) for side in (words[:at], words[at + 1 :]))
            return any_of(sides, sign == "-o")
    if words[0] == "!":
        return negated(_of_words(shell, words[1:]))
    if len(words) == 2 and len(words[0]) == 2 and words[0][0] == "-":
        return _unary(shell, words[0], words[1])
    # What is left is an error, unless an unknown word or parentheses make sense of it.
    return None if "(" in words or OPEN in "".join(words) else False


def _compare(sign: str, left: str, right: str) -> Truth:
    if OPEN in left or OPEN in right:
        return agreed(_compare_once(sign, a, b) for a in choices(left) for b in choices(right))
    return _compare_once(sign, left, right)


def _compare_once(sign: str, left: str, right: str) -> Truth:
    is_known = OPEN not in left and OPEN not in right
    if sign in ("=", "==", "!="):
        same = (
            left == right if is_known else None if OPEN in right else matches(left, escaped(right))
        )
        return negated(same) if sign == "!=" else same
    if not is_known or sign in ("-nt", "-ot", "-ef"):
        return None
    if sign in _NUMERIC:
        a, b = integer(left), integer(right)
        return a is not None and b is not None and _NUMERIC[sign](a, b)
    return left < right if sign == "<" else left > right


def _unary(shell: Shell, sign: str, text: str) -> Truth:
    if sign == "-z":
        return is_empty(text)
    if sign == "-n":
        return negated(is_empty(text))
    if sign == "-v":
        return _is_set(shell, text)
    if sign in ("-t", "-o"):
        return None
    return agreed(_of_file(shell.find(path), sign) if path else False for path in choices(text))


def _is_set(shell: Shell, text: str) -> Truth:
    name, bracket, index = text.removesuffix("]").partition("[")
    variable = lookup(shell, name)
    key = key_of(shell, name, index) if bracket else 0
    if OPEN in name or key is None or MAYBE_UNSET in variable.flags:
        return None
    return key in as_array(variable.value)


def _of_file(entry: File | Mark | None, sign: str) -> Truth:
    if entry is Mark.ABSENT:
        return False
    if entry is Mark.FOLDER:
        return {"-d": True, "-e": True, "-f": False}.get(sign)
    if not isinstance(entry, File) or not entry.certain or is_wholly_unknown(entry.text):
        return None
    if sign == "-s":
        return negated(is_empty(entry.text))
    return {"-d": False, "-e": True, "-f": True, "-r": True}.get(sign)
