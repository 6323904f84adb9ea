"""Following a Python program's statements.

Where a condition is unknown both branches are followed, and their variables are joined.
"""

import ast
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import partial

from reviewbot.interpreter.python.expressions import MAX_STEPS, Expressions, PythonWorld, key_of
from reviewbot.interpreter.python.values import (
    Class,
    Imported,
    Instance,
    Keywords,
    OneOf,
    Partial,
    PastLimit,
    PythonFunction,
    Raised,
    Scope,
    Value,
    as_text,
    each,
    joined,
    made_from,
)

MAX_CALL_DEPTH = 24


class Jump(Exception):
    """`return`, `break` or `continue`, as the type of its node."""


class Evaluator(Expressions):
    def __init__(self, world: PythonWorld) -> None:
        super().__init__(world)
        self.calls: list[PythonFunction] = []
        self.results: list[Value] = []
        # The jumps that may have been taken, with the variables as they then were.
        self.escapes: list[tuple[object, dict[str, Value]]] = []

    def block(self, statements: Sequence[ast.stmt]) -> None:
        for statement in statements:
            self.step()
            self.line = statement.lineno
            getattr(self, f"_{type(statement).__name__}", self._other)(statement)

    def branches(self, *ways: Callable[[], object]) -> None:
        """Follow each of `ways`, of which one is taken."""
        scope, before = self.scope, dict(self.scope.names)
        ends: list[dict[str, Value]] = []
        jumps: list[Exception] = []
        for way in ways:
            scope.names = dict(before)
            try:
                with self.doubting():
                    way()
                ends.append(scope.names)
            except (Jump, Raised) as jump:
                jumps.append(jump)
                if isinstance(jump, Jump):
                    self.escapes.append((jump.args[0], scope.names))
        if not ends:
            # Resuming nearest loses no code that one of the ways would reach.
            order = [(ast.Continue,), (ast.Break,), (ast.Return,), ()]
            raise min(jumps, key=lambda jump: order.index(jump.args))
        self._join(ends)

    def _join(self, ends: list[dict[str, Value]]) -> None:
        names = dict.fromkeys(name for end in ends for name in end)
        self.step(len(names) * len(ends) // 10)
        self.scope.names = {n: joined(end[n] for end in ends if n in end) for n in names}

    def call(self, callee: Value, values: list[Value], named: Keywords) -> Value:
        if isinstance(callee, OneOf):
            with self.doubting():
                return each(callee, lambda option: self.call(option, values, named))
        if isinstance(callee, Class):
            instance = Instance(dict(zip(callee.fields, values, strict=False)) | named, callee)
            if callee.holder("__init__"):
                self.call(self.attribute(instance, "__init__"), values, named)
            return instance
        if isinstance(callee, Partial):
            return self.call(callee.callee, [*callee.values, *values], callee.named | named)
        if isinstance(callee, Instance) and callee.holder("__call__"):
            callee = self.attribute(callee, "__call__")
        if not isinstance(callee, PythonFunction):
            return self.world.call(callee, values, named)
        if sum(call.node is callee.node for call in self.calls) > 1:
            return made_from("recursion", *values)
        if len(self.calls) >= MAX_CALL_DEPTH:
            raise PastLimit(f"calls nested more than {MAX_CALL_DEPTH} deep")
        return self._enter(callee, _parameters(callee, [*callee.bound, *values], named))

    def _enter(self, function: PythonFunction, parameters: Keywords) -> Value:
        outer = self.results, self.escapes
        results: list[Value] = []
        self.results, self.escapes = results, []
        self.calls.append(function)
        try:
            with self.inside(Scope(parameters, function.scope), function.file), suppress(Jump):
                if isinstance(function.node, ast.Lambda):
                    return self.value(function.node.body)
                self.block(function.node.body)
                results.append(None)
        except Raised:
            if not results:
                raise
        finally:
            self.calls.pop()
            self.results, self.escapes = outer
        return joined(results)

    def may_call(self, value: Value) -> None:
        """`value` is handed to code that is not read, which may call it or its methods."""
        if isinstance(value, PythonFunction | Partial):
            with self.doubting(), suppress(Raised):
                self.call(value, [], {})
        elif isinstance(value, Class | Instance):
            owner = value if isinstance(value, Class) else value.parent
            for name, member in list(owner.names.items()) if owner else ():
                if isinstance(member, PythonFunction):
                    self.may_call(self.attribute(value, name))

    def bind(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                outer = name in self.scope.outer and self.scope.parent
                self._store((outer and (outer.holder(name) or outer)) or self.scope, name, value)
            case ast.Tuple(elts=parts) | ast.List(elts=parts):
                for index, part in enumerate(parts):
                    self.bind(part, each(value, partial(_unpacked, index, len(parts))))
            case ast.Starred(value=inner):
                self.bind(inner, value)
            case ast.Attribute(value=holder, attr=name):
                self.set_member(self.value(holder), name, value)
            case ast.Subscript(value=holder, slice=index):
                self.set_member(self.value(holder), key_of(self.value(index)), value)

    def set_member(self, holder: Value, key: Value, value: Value) -> None:
        if isinstance(holder, Imported):
            self.world.assign(holder, as_text(key))
            self.may_call(value)
        elif isinstance(holder, Scope):
            self._store(holder, as_text(key), value)
        elif isinstance(holder, dict):
            holder[key] = joined([holder[key], value]) if self.doubt and key in holder else value
            if self.doubt:
                self.doubtful[id(holder)] = holder
        elif isinstance(holder, list):
            holder.append(value)
            self.doubtful[id(holder)] = holder

    def _store(self, scope: Scope, name: str, value: Value) -> None:
        # Branches join only their own scope, so another keeps its old value as a possibility.
        keeps = self.doubt and scope is not self.scope and name in scope.names
        scope.names[name] = joined([scope.names[name], value]) if keeps else value

    def _other(self, node: ast.stmt) -> None:
        for child in ast.iter_child_nodes(node):
            if isinstance(child, ast.expr):
                self.value(child)

    def _Assign(self, node: ast.Assign) -> None:
        value = self.value(node.value)
        for target in node.targets:
            self.bind(target, value)

    def _AnnAssign(self, node: ast.AnnAssign) -> None:
        if isinstance(self.scope, Class):
            self.scope.fields.append(ast.unparse(node.target))
        if node.value:
            self.bind(node.target, self.value(node.value))

    def _AugAssign(self, node: ast.AugAssign) -> None:
        self.bind(node.target, self.value(ast.BinOp(node.target, node.op, node.value)))

    def _Global(self, node: ast.Global | ast.Nonlocal) -> None:
        self.scope.outer.update(node.names)

    _Nonlocal = _Global

    def _Import(self, node: ast.Import) -> None:
        for alias in node.names:
            module, top = self.world.module(alias.name), alias.name.partition(".")[0]
            self.scope.names[alias.asname or top] = (
                module if alias.asname else self.world.module(top)
            )

    def _ImportFrom(self, node: ast.ImportFrom) -> None:
        for alias in node.names:
            module = self.world.module(node.module or alias.name)
            if alias.name == "*":
                star = module.names if isinstance(module, Scope) else {f"*{node.module}": module}
                self.scope.names |= star
            else:
                member = self.attribute(module, alias.name) if node.module else module
                self.scope.names[alias.asname or alias.name] = member

    def _FunctionDef(self, node: ast.FunctionDef | ast.AsyncFunctionDef) -> None:
        self.scope.names[node.name] = function = self.function(node)
        if node.decorator_list and not isinstance(self.scope, Class):
            self.may_call(function)

    _AsyncFunctionDef = _FunctionDef

    def _ClassDef(self, node: ast.ClassDef) -> None:
        bases = [base for base in self.values(node.bases) if isinstance(base, Class)]
        made = Class({k: v for base in bases[::-1] for k, v in base.names.items()}, self.scope)
        with self.inside(made, self.file):
            self.block(node.body)
        self.scope.names[node.name] = made

    def _Return(self, node: ast.Return) -> None:
        self.results.append(self.value(node.value))
        raise Jump(ast.Return)

    def _Yield(self, node: ast.Yield) -> Value:
        self.results.append([self.value(node.value)])

    def _Break(self, node: ast.Break | ast.Continue) -> None:
        raise Jump(type(node))

    _Continue = _Break

    def _Raise(self, node: ast.Raise) -> None:
        self.value(node.exc)
        raise Raised

    def _If(self, node: ast.If) -> None:
        if (answer := self.truth(node.test)) is not None:
            self.block(node.body if answer else node.orelse)
        else:
            self.branches(partial(self.block, node.body), partial(self.block, node.orelse))

    def _Match(self, node: ast.Match) -> None:
        self.value(node.subject)
        self.branches(*(partial(self.block, case.body) for case in node.cases), lambda: None)

    def _With(self, node: ast.With | ast.AsyncWith) -> None:
        managers = [(item.optional_vars, self.value(item.context_expr)) for item in node.items]
        for target, manager in managers:
            entered = self._special(manager, "__enter__")
            if target:
                self.bind(target, entered)
        # A manager may swallow an exception.
        with suppress(Raised):
            self.block(node.body)
        for _, manager in managers:
            self._special(manager, "__exit__")

    _AsyncWith = _With

    def _special(self, value: Value, method: str) -> Value:
        is_defined = isinstance(value, Instance) and value.holder(method)
        return self.call(self.attribute(value, method), [], {}) if is_defined else value

    def _Try(self, node: ast.Try | ast.TryStar) -> None:
        handlers = [partial(self.block, handler.body) for handler in node.handlers]
        try:
            self.block(node.body)
        except Raised:
            if not handlers:
                raise
            (handlers[0] if len(handlers) == 1 else partial(self.branches, *handlers))()
        except Jump as jump:
            self.branches(partial(_raise, jump), *handlers * _may_fail(node))
        else:
            ways = [partial(self.block, node.orelse), *handlers * _may_fail(node)]
            (ways[0] if len(ways) == 1 else partial(self.branches, *ways))()
        finally:
            if self.steps <= MAX_STEPS:
                self.block(node.finalbody)

    _TryStar = _Try

    def _For(self, node: ast.For | ast.AsyncFor) -> None:
        source = self.value(node.iter)
        sure = isinstance(self.settled(source), list | tuple | dict)
        self._loop(node, (partial(self._round, node, item, sure) for item in self.items(source)))

    _AsyncFor = _For

    def _While(self, node: ast.While) -> None:
        def rounds() -> Iterator[Callable[[], None]]:
            start = len(self.escapes)
            # Once a round may have left the loop, one more stands for all the others.
            while (answer := self.truth(node.test)) and len(self.escapes) == start:
                yield partial(self._round, node, None, True)
            if answer is not False:
                yield partial(self._round, node, None, False)

        self._loop(node, rounds())

    def _round(self, node: ast.For | ast.AsyncFor | ast.While, item: Value, sure: bool) -> None:
        if not sure:
            self.branches(partial(self._round, node, item, True), lambda: None)
            return
        if not isinstance(node, ast.While):
            self.bind(node.target, item)
        self.block(node.body)

    def _loop(
        self, node: ast.For | ast.AsyncFor | ast.While, rounds: Iterator[Callable[[], None]]
    ) -> None:
        start, ending = len(self.escapes), node.orelse
        for one_round in rounds:
            try:
                one_round()
            except Jump as jump:
                if jump.args[0] is ast.Return and len(self.escapes) == start:
                    raise
                if jump.args[0] is ast.Break and len(self.escapes) == start:
                    ending = []
                    break
        left = [names for kind, names in self.escapes[start:] if kind is not ast.Return]
        self.escapes[start:] = [
            escape for escape in self.escapes[start:] if escape[0] is ast.Return
        ]
        if left:
            self.branches(partial(self.block, ending), partial(self._join, left))
        else:
            self.block(ending)


def _raise(error: Exception) -> None:
    raise error


def _may_fail(node: ast.Try | ast.TryStar) -> bool:
    """Whether the body does more than convert and compute, whose failures are seen directly."""
    return any(
        isinstance(part, ast.Import | ast.ImportFrom | ast.Raise | ast.Assert | ast.Attribute)
        or (isinstance(part, ast.Subscript) and isinstance(part.ctx, ast.Load))
        or isinstance(part, ast.BinOp)
        or (
            isinstance(part, ast.Call)
            and getattr(part.func, "id", "") not in ("int", "float", "eval")
        )
        for statement in node.body
        for part in ast.walk(statement)
    )


def _unpacked(index: int, count: int, value: Value) -> Value:
    fits = isinstance(value, list | tuple) and len(value) == count
    return value[index] if fits else made_from(f"item {index}", value)


def _parameters(function: PythonFunction, values: list[Value], named: Keywords) -> Keywords:
    spec = function.node.args
    positional = [parameter.arg for parameter in (*spec.posonlyargs, *spec.args)]
    names = [*positional, *(parameter.arg for parameter in spec.kwonlyargs)]
    given = function.defaults | dict(zip(positional, values, strict=False)) | named
    parameters = {name: given[name] if name in given else made_from(name) for name in names}
    if spec.vararg:
        parameters[spec.vararg.arg] = tuple(values[len(positional) :])
    if spec.kwarg:
        parameters[spec.kwarg.arg] = {k: v for k, v in named.items() if k not in names}
    return parameters
