"""The single command of a page that is closest to a launch."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from reviewbot.cookbook.compare import (
    RecipeDifference,
    accompanied,
    differences,
    distance,
    with_excuses,
)
from reviewbot.cookbook.model import (
    CommandWords,
    DocumentedCommand,
    Mention,
    Page,
    Wanted,
    placed,
    same_checkpoint,
)
from reviewbot.cookbook.profile import Profile, Subject
from reviewbot.launch.flags.model import Setting
from reviewbot.launch.flags.settings import settings_of
from reviewbot.launch.model import Role
from reviewbot.location import Location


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
    _commands: dict[object, list[tuple[DocumentedCommand, Profile]]] = field(default_factory=dict)
    _names: dict[tuple[str, ...], frozenset[str]] = field(default_factory=dict)
    _profiles: dict[object, Profile] = field(default_factory=dict)

    def closest(self, arm: Candidate) -> Comparison | None:
        """None when the page has no command for the checkpoint on this GPU."""
        graded: dict[RecipeDifference, RecipeDifference] = {}

        def compared(candidate: tuple[DocumentedCommand, Profile]) -> Comparison:
            found = list(differences(arm.profile, candidate[1], self.subject))
            for one in found:
                if one not in graded:
                    advice = self._advice.get(one.name, [])
                    graded[one] = with_excuses(one, self.subject, advice, arm.prescribed)
            excused = accompanied((graded[one] for one in found), self.subject)
            return Comparison(self.page, candidate[0], excused)

        comparisons = map(compared, self._candidates(arm))
        return min(comparisons, key=lambda one: distance(one.differences), default=None)

    def gpus_with(self, arm: Candidate, setting: Setting | None = None) -> frozenset[str]:
        """The GPUs that have a command for the checkpoint, with this setting if one is given."""
        commands = self._built(None, arm.multinode, [setting.name] if setting else [])
        return frozenset(
            gpu
            for command, profile in commands
            if not setting or (setting.name, setting.value) in profile.key
            for gpu in command.gpus
        )

    def _candidates(self, arm: Candidate) -> list[tuple[DocumentedCommand, Profile]]:
        gpu = self.subject.gpu
        built = self._built(gpu, arm.multinode, arm.profile.given)
        found = [pair for pair in built if gpu in pair[0].gpus]
        # An example that names no hardware cannot add a GPU that the page's builder leaves out.
        if found or all(command.example for command, _ in self._built(None, arm.multinode, [])):
            found += [pair for pair in built if not pair[0].gpus]
        for role in (arm.role, "agg"):
            if in_role := [pair for pair in found if pair[0].launch.role == role]:
                return in_role
        return []

    def _built(
        self, gpu: str | None, multinode: bool, names: Collection[str]
    ) -> list[tuple[DocumentedCommand, Profile]]:
        """An option that touches none of `names` could only take a command further away."""
        key = (gpu, multinode, frozenset(names))
        if key not in self._commands:
            checkpoint = self.subject.checkpoint
            wanted = Wanted(
                checkpoint, gpu, multinode, lambda args: not self._set_by(args).isdisjoint(names)
            )
            self._commands[key] = [
                (command, self._profile(command))
                for command in self.page.commands(wanted)
                if same_checkpoint(command.checkpoint, checkpoint)
                and (multinode or not command.multinode)
            ]
        return self._commands[key]

    def _profile(self, command: DocumentedCommand) -> Profile:
        launch = command.launch
        key = (launch.role, launch.argv, launch.argv_at, tuple(launch.env.items()))
        if key not in self._profiles:
            self._profiles[key] = self.subject.documented(launch)
        return self._profiles[key]

    def _set_by(self, args: Sequence[str]) -> frozenset[str]:
        key, engine, where = tuple(args), self.subject.engine, Location(self.page.path)
        if key not in self._names:
            launch = CommandWords(placed([engine, "serve", *args], where)).launch(
                engine, "agg", where
            )
            self._names[key] = frozenset(settings_of(launch, self.subject.policy.flags))
        return self._names[key]

    @cached_property
    def _advice(self) -> dict[str, list[tuple[Mention, Setting]]]:
        advice: dict[str, list[tuple[Mention, Setting]]] = {}
        for mention in self.page.mentions():
            if mention.holds_for(self.subject.gpu):
                for name, setting in self.subject.documented(mention.launch).given.items():
                    advice.setdefault(name, []).append((mention, setting))
        return advice
