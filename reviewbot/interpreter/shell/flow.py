"""Lists, `&&` and `||`, `if` and `case`."""

from reviewbot.interpreter.shell.conditions import any_of
from reviewbot.interpreter.shell.context import Left, Shell
from reviewbot.interpreter.shell.expansion import pattern_of, text_of
from reviewbot.interpreter.shell.patterns import matches
from reviewbot.interpreter.shell.state import State
from reviewbot.interpreter.shell.syntax import AndOr, Block, Case, Function, If, Node, Not, Word
from reviewbot.interpreter.shell.values import Truth
from reviewbot.unknown import OPEN, choices


def run_block(shell: Shell, node: Block) -> None:
    if not node.commands:
        shell.state.status = 0
    for command in node.commands:
        shell.run(command)


def define(shell: Shell, node: Function) -> None:
    state = shell.state
    shell.handle(len(state.functions))
    shell.defined_in[node.name] = shell.sources[0] if shell.sources else shell.name
    state.functions, state.status = {**state.functions, node.name: (node,)}, 0


def outcomes(shell: Shell, condition: Node) -> tuple[list[State], list[State]]:
    """Run a condition: the states in which it held, and those in which it did not."""
    tested, shell.tested = shell.tested, True
    try:
        if isinstance(condition, AndOr):
            return _chain(shell, condition, tested=True)
        shell.run(condition)
        return shell.split()
    except Left:
        return [], []
    finally:
        shell.tested = tested


def run_not(shell: Shell, node: Not) -> None:
    tested, shell.tested = shell.tested, True
    try:
        shell.run(node.body)
    finally:
        shell.tested = tested
    status = shell.state.status
    shell.answer(None if status is None else status != 0)


def run_and_or(shell: Shell, node: AndOr) -> None:
    certain, since = shell.state.certain, len(shell.parked)
    held, failed = _chain(shell, node, tested=False)
    shell.rejoin(held + failed, certain, since)


def _chain(shell: Shell, node: AndOr, tested: bool) -> tuple[list[State], list[State]]:
    """Unless the chain is `tested`, the state after its last command may be in either list."""
    held, failed = outcomes(shell, node.first)
    for sign, command in node.rest:
        if not (going := held if sign == "&&" else failed):
            continue
        state = shell.join(going)
        going.clear()
        if tested or command is not node.rest[-1][1]:
            yes, no = outcomes(shell, command)
            held, failed = held + yes, failed + no
        else:
            held += shell.attempt(state, command)
    return held, failed


def run_if(shell: Shell, node: If) -> None:
    certain, since = shell.state.certain, len(shell.parked)
    ends: list[State] = []
    for condition, body in node.arms:
        held, failed = outcomes(shell, condition)
        if held:
            ends += shell.attempt(shell.join(held), body)
        if not failed:
            break
        shell.join(failed)
    else:
        if node.otherwise:
            ends += shell.attempt(shell.state, node.otherwise)
        else:
            shell.state.status = 0
            ends.append(shell.state)
    shell.rejoin(ends, certain, since)


def run_case(shell: Shell, node: Case) -> None:
    certain, since = shell.state.certain, len(shell.parked)
    subjects = choices(text_of(shell, node.subject))
    before, shell.state.status = shell.state.status, 0
    untested, falling, ends = [shell.state], list[State](), list[State]()
    has_run = False
    for patterns, body, ending in node.arms:
        if untested:
            state = shell.join(untested)
            answers = [_fits(shell, subject, patterns) for subject in subjects]
            if any(answer is not False for answer in answers):
                status = state.status
                shell.answer(all(answers) or None)
                chosen, untested = shell.split()
                for each in chosen + untested:
                    each.status = status
                falling += chosen
                if ending != ";;&":
                    subjects = tuple(
                        s for s, fits in zip(subjects, answers, strict=True) if not fits
                    )
            else:
                untested = [shell.state]
        if falling:
            entering = shell.join(falling)
            # The first body still sees the status of the command before.
            entering.status = entering.status if has_run else before
            after, falling, has_run = shell.attempt(entering, body), [], True
            {";;": ends, ";&": falling, ";;&": untested}[ending].extend(after)
        if not untested and not falling:
            break
    shell.rejoin(ends + falling + untested, certain, since)


def _fits(shell: Shell, subject: str, patterns: list[Word]) -> Truth:
    word = patterns[0]
    if len(patterns) == 1 and word.single and word.constant and OPEN not in subject + word.constant:
        return subject == word.constant
    return any_of(matches(subject, pattern_of(shell, pattern)) for pattern in patterns)
