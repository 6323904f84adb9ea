"""The single command of a page that is closest to a launch."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cache

from reviewbot.cookbook.compare import (
    RecipeDifference,
    accompanied,
    differences,
    distance,
    with_contradiction,
    with_excuses,
)
from reviewbot.cookbook.model import (
    CommandWords,
    DocumentedCommand,
    Mention,
    Page,
    Wanted,
    same_checkpoint,
)
from reviewbot.cookbook.profile import Profile, Subject
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.model import Role
from reviewbot.location import Location

Documented = tuple[DocumentedCommand, Profile]
Advice = dict[str, list[tuple[Mention, Setting]]]


@dataclass(frozen=True)
class Candidate:
    """A launch, as far as it is compared."""

    subject: Subject
    role: Role
    multinode: bool
    profile: Profile
    # The speculative settings whose values are what the model list prescribes.
    prescribed: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Comparison:
    page: Page
    command: DocumentedCommand
    differences: tuple[RecipeDifference, ...]

    @property
    def failing(self) -> list[RecipeDifference]:
        return [one for one in self.differences if one.severity == "fail" and not one.lead]


@dataclass(frozen=True, eq=False)
class Reading:
    """What one page says about one subject. Arms share it, since building commands is slow."""

    page: Page
    subject: Subject
    _commands: dict[object, list[Documented]] = field(default_factory=dict)
    _advice: dict[bool, Advice] = field(default_factory=dict)
    _names: dict[object, frozenset[str]] = field(default_factory=dict)
    _profiles: dict[object, Profile] = field(default_factory=dict)

    def closest(self, arm: Candidate) -> Comparison | None:
        """None when the page has no command for the checkpoint on this GPU."""
        subject, for_gpu = self.subject, self._for_gpu(arm)
        for_role = _in_role(for_gpu, arm.role) or _in_role(for_gpu, "agg")
        own = [pair for pair in for_role if not pair[0].shared]

        @cache
        def graded(one: RecipeDifference) -> RecipeDifference:
            one = with_contradiction(one, subject, _values(own, one), _values(for_gpu, one))
            advice = self._advice_for(arm).get(one.name, [])
            return with_excuses(one, subject, advice, arm.prescribed)

        def compared(candidate: Documented) -> Comparison:
            found = map(graded, differences(arm.profile, candidate[1], subject))
            return Comparison(self.page, candidate[0], accompanied(found, subject))

        return min(map(compared, for_role), key=lambda one: distance(one.differences), default=None)

    def gpus_with(self, arm: Candidate, setting: Setting | None = None) -> frozenset[str]:
        """The GPUs that have a command for the checkpoint, with this setting if one is given."""
        commands = self._built(None, arm.multinode, [setting.name] if setting else [])
        return frozenset(
            gpu
            for command, profile in commands
            if not setting or (setting.name, setting.value) in profile.key
            for gpu in command.gpus
        )

    def _for_gpu(self, arm: Candidate) -> list[Documented]:
        gpu = self.subject.gpu
        built = self._built(gpu, arm.multinode, arm.profile.given)
        found = [pair for pair in built if gpu in pair[0].gpus]
        # An example that names no hardware cannot add a GPU that the page's builder leaves out.
        if (
            found
            or self.subject.router
            or all(command.example for command, _ in self._built(None, arm.multinode, []))
        ):
            found += [pair for pair in built if not pair[0].gpus]
        if self.subject.router:
            return [(command, self._with_fallbacks(theirs, arm)) for command, theirs in found]
        return found

    def _with_fallbacks(self, theirs: Profile, arm: Candidate) -> Profile:
        """A router's `--policy` is also its `--prefill-policy`, for a launch that sets that."""
        implied = {
            name: replace(theirs.given[general], name=name, spelling=f"--{name}")
            for name, general in self.subject.policy.cookbook.router_fallbacks.items()
            if name in arm.profile.given and general in theirs.given
        }
        return Profile({**implied, **theirs.given}, theirs.chosen.union(implied))

    def _built(self, gpu: str | None, multinode: bool, names: Collection[str]) -> list[Documented]:
        """An option that touches none of `names` could only take a command further away."""
        key, subject = (gpu, multinode, frozenset(names)), self.subject

        def matters(words: CommandWords) -> bool:
            return not subject.router and not self._set_by(words).isdisjoint(names)

        if key not in self._commands:
            self._commands[key] = [
                (command, self._profile(command))
                for command in self.page.commands(
                    Wanted(subject.checkpoint, gpu, multinode, matters)
                )
                if command.launch.engine == (subject.router or subject.engine)
                and (
                    same_checkpoint(command.checkpoint, subject.checkpoint)
                    or (subject.router and not command.checkpoint)
                )
                and (multinode or not command.multinode)
            ]
        return self._commands[key]

    def _profile(self, command: DocumentedCommand) -> Profile:
        launch = command.launch
        key = (launch.role, launch.argv, launch.argv_at, tuple(launch.env.items()))
        if key not in self._profiles:
            self._profiles[key] = self.subject.documented(launch)
        return self._profiles[key]

    def _set_by(self, words: CommandWords) -> frozenset[str]:
        key = (*words.args, *words.env)
        if key not in self._names:
            launch = words.served_by(self.subject.engine, Location(self.page.path))
            self._names[key] = frozenset(self.subject.documented(launch).given)
        return self._names[key]

    def _advice_for(self, arm: Candidate) -> Advice:
        subject = self.subject
        if arm.multinode not in self._advice:
            advice: Advice = {}
            for mention in self.page.mentions(
                Wanted(subject.checkpoint, subject.gpu, arm.multinode)
            ):
                if mention.holds_for(subject.gpu):
                    for name, setting in subject.documented(mention.launch).given.items():
                        advice.setdefault(name, []).append((mention, setting))
            self._advice[arm.multinode] = advice
        return self._advice[arm.multinode]


def _in_role(commands: list[Documented], role: Role) -> list[Documented]:
    return [pair for pair in commands if pair[0].launch.role == role]


def _values(commands: list[Documented], difference: RecipeDifference) -> list[Setting]:
    found = (profile.given.get(difference.name) for _, profile in commands)
    return list({setting.value: setting for setting in found if setting}.values())
