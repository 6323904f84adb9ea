"""The Markdown of a recipe beside its guide, each piece with what it is limited to."""

from collections.abc import Collection, Iterator

from reviewbot.cookbook.vllm.builder import Gpu
from reviewbot.cookbook.vllm.schema import allows, block, blocks, names
from reviewbot.location import Location
from reviewbot.yamlfile import YamlMap


def notes_for(
    recipe: YamlMap, gpu: Gpu, variants: Collection[str], multinode: bool
) -> Iterator[tuple[str, Location]]:
    """The notes, known issues and runbooks that the site may show for such a launch."""

    def applies(hardware: list[str], strategies: list[str], limited: YamlMap) -> bool:
        return (
            (not hardware or not set(map(str.lower, hardware)).isdisjoint(gpu.keys))
            and (multinode or not strategies or any("single_node" in one for one in strategies))
            and any(allows(limited, "variants", variant) for variant in variants or [""])
        )

    for note in (*blocks(recipe, "notes"), *blocks(recipe, "troubleshooting")):
        when = block(note, "when")
        if applies(names(when, "hardware"), names(when, "strategies"), when):
            yield markdown(note, "body")
    yield markdown(block(recipe, "hardware_notes", gpu.id), "body")
    for preset in map(block, block(recipe, "presets").values()):
        strategies = [str(preset["strategy"])] if preset.get("strategy") else []
        if applies([str(preset.get("hardware"))], strategies, preset):
            yield markdown(preset, "runbook")


def markdown(owner: YamlMap, key: str) -> tuple[str, Location]:
    text, (path, line) = str(owner.get(key) or ""), owner.at(key)
    # A block scalar starts on the line after its key.
    return text, Location(path, line + ("\n" in text))
