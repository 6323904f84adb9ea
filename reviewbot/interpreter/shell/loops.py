"""Loops. One whose length is known is run; another is repeated until its state stops changing."""

from collections.abc import Callable
from functools import partial

from reviewbot.interpreter.shell.context import Input, Shell
from reviewbot.interpreter.shell.expansion import fields_of
from reviewbot.interpreter.shell.flow import outcomes
from reviewbot.interpreter.shell.limits import MAX_LOOP_ROUNDS, past
from reviewbot.interpreter.shell.state import UNSET, State, changed_names
from reviewbot.interpreter.shell.syntax import For, Node, While
from reviewbot.interpreter.shell.values import Spread, variants
from reviewbot.interpreter.shell.variables import store
from reviewbot.unknown import unknown

# Rounds of a retry loop that are run one by one before the rest are taken together.
_RETRIES = 2
_BACKGROUND_ROUNDS = 100


class _Loop:
    def __init__(self, shell: Shell, body: Node) -> None:
        self.shell = shell
        self.body = body
        self.ends: list[State] = []
        self._certain, self._since = shell.state.certain, len(shell.parked)

    def once(self) -> bool:
        """Run the body. Whether any state goes on to another round."""
        shell, since = self.shell, len(self.shell.parked)
        shell.loops += 1
        going = shell.attempt(shell.state, self.body)
        going += shell.collect(since, f"continue {shell.loops}")
        self.ends += shell.collect(since, f"break {shell.loops}")
        shell.loops -= 1
        return bool(going and shell.join(going))

    def ways_out(self) -> int:
        return len(self.ends) + len(self.shell.parked)

    def settle(self, one_round: Callable[[], bool]) -> None:
        """Leave the state as it may be after any number of rounds, including none."""
        shell, seen = self.shell, set[str]()
        shell.state.certain = False
        while True:
            before = shell.state.copy()
            if not one_round():
                shell.state = before
                return
            state = shell.join([shell.state, before])
            changed = changed_names(state.variables, before.variables)
            for name in seen.intersection(changed):
                state.widen(name, before.variables.get(name, UNSET))
            if state.arguments != before.arguments:
                state.arguments = (Spread(unknown("$@ after a loop")),)
            if state.arguments == before.arguments and all(
                state.variables[name].value == before.variables.get(name, UNSET).value
                for name in changed
            ):
                return
            seen.update(changed)

    def finish(self) -> None:
        self.shell.rejoin(self.ends[::-1], self._certain, self._since)


def run_while(shell: Shell, node: While) -> None:
    loop = _Loop(shell, node.body)

    def one_round() -> bool:
        status = shell.state.status if rounds else 0
        held, failed = outcomes(shell, node.condition)
        for state in failed:
            state.status = status
        loop.ends += failed
        if not held:
            return False
        shell.join(held)
        if not loop.once():
            return False
        if node.step:
            status = shell.state.status
            shell.join(
                [each for side in outcomes(shell, node.step) for each in side]
            ).status = status
        return True

    uncertain_rounds = 0
    for rounds in range(MAX_LOOP_ROUNDS):
        before, ways_out = _progress(shell), loop.ways_out()
        variables = shell.state.variables.copy()
        if not one_round():
            break
        if loop.ways_out() > ways_out and before == _progress(shell):
            uncertain_rounds += 1
            if variables == shell.state.variables:
                break
        if uncertain_rounds > _RETRIES or (shell.background and rounds > _BACKGROUND_ROUNDS):
            loop.settle(one_round)
            break
    else:
        shell.where = node.at or shell.where
        raise past(MAX_LOOP_ROUNDS, "rounds of one loop")
    loop.finish()


def _progress(shell: Shell) -> tuple[int, int]:
    """What a loop over known arguments or known input uses up."""
    inputs = (each.position for each in shell.descriptors.values() if isinstance(each, Input))
    return len(shell.state.arguments), sum(inputs)


def run_for(shell: Shell, node: For) -> None:
    loop = _Loop(shell, node.body)
    items = list(shell.state.arguments) if node.words is None else fields_of(shell, node.words)
    shell.state.status, uncertain_rounds = shell.state.status if items else 0, 0

    def one_round(item: str) -> bool:
        store(shell, node.name, item)
        return loop.once()

    for index, item in enumerate(items):
        ways_out = len(loop.ends)
        if (
            uncertain_rounds
            and len(items) - index > _RETRIES
            and all(map(str.isdigit, items[index:]))
        ):
            loop.settle(partial(one_round, unknown(f"one of {item}..{items[-1]}")))
            loop.ends.append(shell.state)
            break
        if isinstance(item, Spread):
            for word in dict.fromkeys(word for words in variants([item]) for word in words):
                loop.settle(partial(one_round, str(word)))
        elif not one_round(item):
            break
        uncertain_rounds += len(loop.ends) > ways_out
    else:
        loop.ends.append(shell.state)
    loop.finish()
