"""Resolved launches, as JSON and for a terminal."""

import re
import shlex
from collections.abc import Iterator, Sequence

from click import style

from reviewbot.escape import printable
from reviewbot.launch.model import Launch, Resolution
from reviewbot.launch.speculation import Speculation, speculation_of
from reviewbot.policy.model import Policy
from reviewbot.report.json import Json, place_data
from reviewbot.report.terminal import page
from reviewbot.text import shortened
from reviewbot.unknown import spelled


def resolution_data(resolution: Resolution, policy: Policy) -> Json:
    point, speculation = resolution.point, speculation_of(resolution, policy)
    return {
        "config": point.config,
        "scenario": point.scenario,
        "label": point.label,
        "point": dict(point.fields),
        "source": resolution.source or None,
        "variant": resolution.variant,
        "launches": list(map(_launch_data, resolution.launches)),
        "clients": [{"argv": list(map(spelled, each.argv))} for each in resolution.clients],
        "sidecars": [{"argv": list(map(spelled, each.argv))} for each in resolution.sidecars],
        "effects": [
            {"kind": e.kind, "place": e.place, "target": spelled(e.target), **place_data(e.where)}
            for e in dict.fromkeys(resolution.effects)
            if e.place != "host"
        ],
        "speculation": speculation and _speculation_data(speculation),
        "unresolved": list(dict.fromkeys(spelled(gap.reason) for gap in resolution.gaps)),
    }


def _launch_data(launch: Launch) -> Json:
    return {
        "role": launch.role,
        "engine": launch.engine,
        "image": spelled(launch.image),
        "launcher": launch.launcher or None,
        "argv": list(map(spelled, launch.argv)),
        "env": {name: spelled(launch.env[name]) for name in sorted(launch.env)},
        **place_data(launch.where),
    }


def _speculation_data(speculation: Speculation) -> Json:
    return {
        "method": spelled(speculation.method),
        "draft": speculation.draft and spelled(speculation.draft),
        "length": speculation.length,
        "acceptance_length": speculation.acceptance_length,
    }


def launches_text(resolutions: Sequence[Resolution], policy: Policy) -> str:
    """A shell script: the commands can be pasted, and all else is a note that does nothing."""
    return page(line for each in resolutions for line in (*_resolution_lines(each, policy), ""))


def _resolution_lines(resolution: Resolution, policy: Policy) -> Iterator[str]:
    point = resolution.point
    yield style(_note(f"{point.config} {point.label} ({point.scenario})"), bold=True)
    notes = [":".join(filter(None, [resolution.source, resolution.variant]))]
    if speculation := speculation_of(resolution, policy):
        known = {k: v for k, v in _speculation_data(speculation).items() if v is not None}
        notes.append("drafts: " + ", ".join(f"{k.replace('_', ' ')} {v}" for k, v in known.items()))
    notes += [
        f"first: {effect.kind} {shortened(spelled(effect.target))} ({effect.where})"
        for effect in resolution.effects
        if effect.place == "server"
    ]
    notes += [
        f"beside it: {shortened(spelled(' '.join(each.argv)))}" for each in resolution.sidecars
    ]
    notes += [f"unresolved: {spelled(gap.reason)}" for gap in resolution.gaps]
    yield from (_comment(note) for note in dict.fromkeys(notes) if note)
    commands: dict[tuple[str, ...], Launch] = {}
    for launch in resolution.launches:
        commands.setdefault((launch.role, *_command(launch)), launch)
    for (role, *lines), launch in commands.items():
        under = f", under {launch.launcher}" if launch.launcher else ""
        yield _comment(f"{role} server in {spelled(launch.image)} ({launch.where}{under})")
        if not _is_installed(launch):
            yield _comment("pasting does not start it, since the repository may hold its program")
        for name, text in sorted(launch.files.items()):
            yield _comment(f"{spelled(name)}:")
            yield from (_comment(f"  {line}") for line in spelled(text).splitlines())
        yield from lines


def _comment(text: str) -> str:
    return style(_note(f"  {text}"), dim=True)


def _note(text: str) -> str:
    """An interactive zsh has no comments, and would expand what follows a `#`."""
    return f": {_quoted(printable(text))}"


def _command(launch: Launch) -> list[str]:
    # A shell that sets a variable itself runs an odd name, and evaluates some values.
    variables = [_quoted(f"{name}={launch.env[name]}") for name in sorted(launch.env)]
    lines = ["env --" if _is_installed(launch) else ":", *(f"  {each}" for each in variables)]
    for index, word in enumerate(launch.argv):
        if not index or word.startswith("--"):
            lines.append(("    " if index else "  ") + _quoted(word))
        else:
            lines[-1] += f" {_quoted(word)}"
    return [f"{line} \\" for line in lines[:-1]] + lines[-1:]


def _is_installed(launch: Launch) -> bool:
    """A relative path leads into the checkout, and `env` takes a word with `=` for a variable."""
    return bool(launch.argv and re.fullmatch(r"\w[\w.+-]*|/[^=]+", launch.argv[0]))


def _quoted(word: str) -> str:
    word = spelled(word)
    if re.search(r"(?:^|[:=])=", word) and shlex.quote(word) == word:
        # zsh puts a program's path in place of `=name`.
        return f"'{word}'"
    if word.isprintable() and "##[" not in word and not word.startswith("::"):
        return shlex.quote(word)
    raw = word.encode(errors="replace")
    plain = frozenset(range(32, 127)) - frozenset(b"\\'#!")
    return "$'" + "".join(chr(byte) if byte in plain else f"\\x{byte:02x}" for byte in raw) + "'"
