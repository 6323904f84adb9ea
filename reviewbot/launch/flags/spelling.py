"""The canonical name and value of a flag, for one engine."""

from fnmatch import fnmatchcase
from functools import lru_cache

from reviewbot.launch.flags.values import flag_value
from reviewbot.patterns import any_of
from reviewbot.policy.flags import EngineFlags, FlagsPolicy
from reviewbot.unknown import is_known


class Spelling:
    def __init__(self, policy: FlagsPolicy, engine: str) -> None:
        self.engine = flags = policy.engines.get(engine) or EngineFlags()
        self.checkpoints = policy.checkpoints
        self.switches = any_of(policy.switches)
        self.lists = any_of(policy.lists)
        self._caseless = any_of(policy.caseless)
        known = [*flags.abbreviable, *flags.folds, *flags.config_files, *flags.aliases.values()]
        self._known = {name: name for name in known} | flags.aliases
        # A whole tree has few distinct flags and values, and asks for each many times.
        self.name = lru_cache(maxsize=4096)(self._name)
        self.value = lru_cache(maxsize=4096)(self._value)

    def renamed(self, variable: str) -> str | None:
        """The variable's present name, if it has an old prefix."""
        for old, new in self.engine.variable_prefixes.items():
            if variable.startswith(old):
                return new + variable.removeprefix(old)
        return None

    def _name(self, flag: str) -> str:
        """`-cc.mode` is `compilation-config.mode`."""
        root, dot, key = flag.lstrip("-").partition(".")
        root = root.replace("_", "-")
        return (self._known.get(root) or self._expanded(root)) + dot + key

    def _expanded(self, root: str) -> str:
        # Only engines that list flags for it parse with argparse, which accepts a unique prefix.
        if not self.engine.abbreviable:
            return root
        meanings = {full for name, full in self._known.items() if name.startswith(root)}
        return meanings.pop() if len(meanings) == 1 else root

    def _value(self, name: str, written: str) -> str:
        if not is_known(written):
            return written
        value = flag_value(written.lower() if self._caseless.match(name) else written)
        synonyms = self.engine.values.get(name, {})
        return next((to for old, to in synonyms.items() if fnmatchcase(value, old)), value)
