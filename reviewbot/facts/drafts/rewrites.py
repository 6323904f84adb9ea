"""What a launch does to the files of a checkpoint before serving it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from reviewbot.effect import Effect
from reviewbot.facts.core import Facts
from reviewbot.launch.container import is_removal
from reviewbot.launch.flags.checkpoints import is_hub_id
from reviewbot.launch.flags.model import Setting, Settings
from reviewbot.launch.model import Resolution
from reviewbot.paths import is_under, is_url, last_part
from reviewbot.patterns import fits
from reviewbot.policy.model import Policy
from reviewbot.text import abridged
from reviewbot.unknown import OPEN, PART, expressions, is_known, spelled

_MARKERS = (".lock", ".log", ".done")
# As the hub's cache, `hf download` and `snapshot_download` name one.
_NAMES_A_CHECKPOINT = re.compile(
    rf"models--[\w.-]+/|download [\w.-]+/|/huggingface/(?!hub/)[\w.-]+/[\w.-]+/{OPEN}"
)
_WORDS = re.compile(r"""[\s,()/'"]+""")


@dataclass(frozen=True)
class Checkpoint:
    """A hub id, or a folder that could not be traced to one, and the folders that hold it."""

    name: str
    folders: tuple[str, ...]

    def holds(self, path: str) -> bool:
        """Also where only an unknown names it, as `$(hf download id)` does."""
        if any(is_under(path, folder) for folder in self.folders):
            return True
        if not is_hub_id(self.name):
            return False
        owner, _, name = self.name.lower().partition("/")
        words = _words_in(path.lower())
        patterns = [word for word in words if word.startswith("models--") or name[:8] in word]
        return name in words or fits(f"models--{owner}--{name}", patterns)


def checkpoint_of(name: str, given: Setting | None, resolution: Resolution) -> Checkpoint:
    downloads = (e.detail for e in resolution.effects if e.kind == "download" and e.target == name)
    paths = [*downloads, given.written if given else ""]
    return Checkpoint(
        name, tuple(path.rstrip("/") for path in paths if path.startswith(("/", OPEN)))
    )


def target_of(settings: Settings, resolution: Resolution, policy: Policy) -> Checkpoint:
    served = settings.value("model")
    name = served if is_hub_id(served) else resolution.point.model
    folders = checkpoint_of(name, settings.get("model"), resolution).folders
    return Checkpoint(name, (*folders, *policy.architecture.model_mounts))


def rewrites(
    checkpoint: Checkpoint, effects: Sequence[Effect], policy: Policy, *, is_draft: bool = False
) -> Iterator[tuple[Effect, str]]:
    """Each effect that may change the weights, and what it does. Fetching them is no change."""
    changes = [e for e in effects if e.place != "client" and not is_removal(e)]
    for effect in changes:
        path = f"`{abridged(spelled(effect.target), 120)}`"
        if effect.kind == "download" and _replaces(effect, checkpoint):
            yield effect, f"downloads {path} over"
        elif effect.kind == "touch" and checkpoint.holds(effect.target):
            # Routers, tokenizers and cache warmers are handed the target too.
            if is_draft or _converts(effect, policy):
                yield effect, f"lets `{effect.program}` change {path}, which belongs to"
        elif effect.kind in ("write", "patch") and _is_weights(effect, checkpoint, policy):
            if not _is_plain_copy(effect, checkpoint, changes):
                yield effect, f"writes {path}, which may hold"
        elif (
            effect.kind == "mount"
            and _is_weight_file(effect.target, policy)
            and checkpoint.holds(effect.target)
        ):
            yield effect, f"mounts a file at {path}, which may hold"


def _words_in(path: str) -> list[str]:
    return _WORDS.split(" ".join([PART.sub("*", path), *expressions(path)]))


def _replaces(download: Effect, checkpoint: Checkpoint) -> bool:
    folder = download.detail.rstrip("/")
    is_other = (
        is_hub_id(download.target)
        and is_hub_id(checkpoint.name)
        and download.target != checkpoint.name
    )
    return is_other and (folder in checkpoint.folders or checkpoint.holds(last_part(folder)))


def _converts(effect: Effect, policy: Policy) -> bool:
    """By the program's name and its verb. A later word may be a server's `--quantization`."""
    words = [effect.program, *effect.detail.partition(" -")[0].split()[:4]]
    names = (last_part(word).lower() for word in words if word == effect.program or "/" not in word)
    return any(fits(name, policy.drafts.converters) for name in names)


def _is_weight_file(path: str, policy: Policy) -> bool:
    name = last_part(path)
    words = [name] if is_known(name) else _words_in(name)
    return any(fits(word, policy.drafts.weight_files) for word in words)


def _is_weights(effect: Effect, checkpoint: Checkpoint, policy: Policy) -> bool:
    path = effect.target
    if not checkpoint.holds(path):
        # A search of the hub's cache or of an unknown folder finds any checkpoint's files.
        is_search = path.startswith(OPEN) or "*" in PART.sub("*", path).rpartition("/")[0]
        is_near = path.startswith(OPEN) or fits(path.lower(), policy.architecture.model_folders)
        return (
            is_search
            and is_near
            and not _NAMES_A_CHECKPOINT.search(path)
            and _is_weight_file(path, policy)
        )
    # A marker, a lock or a log may lie with the weights.
    name = last_part(path)
    is_folder = path in checkpoint.folders or checkpoint.holds(name)
    is_any_file = not PART.sub("", name).strip("*") and effect.program not in ("", "touch")
    return (
        _is_weight_file(path, policy) or is_any_file or (is_folder and not name.endswith(_MARKERS))
    )


def _is_plain_copy(effect: Effect, checkpoint: Checkpoint, changes: Sequence[Effect]) -> bool:
    """Staging a checkpoint. What is done to the original is reported there."""
    if is_url(effect.source):
        # A folder that was not traced to the hub can only be known by its name.
        name = checkpoint.name if is_hub_id(checkpoint.name) else last_part(checkpoint.name)
        return f"/{name}/" in f"{effect.source.removesuffix('.git')}/"
    if effect.source:
        return checkpoint.holds(effect.source)
    # `mv` also counts as a write to what it moves.
    return effect.program == "mv" and any(other.source == effect.target for other in changes)


def is_untouched(facts: Facts, effect: Effect) -> bool:
    """Whether the pull request leaves alone the files that lead to an effect."""
    return all(place.path not in facts.changed for place in (effect.where, *effect.via))
