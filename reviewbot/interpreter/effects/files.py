"""Programs that edit, copy, unpack, fetch and remove files."""

import re
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

from reviewbot.effect import Effect
from reviewbot.interpreter.effects.model import Command
from reviewbot.interpreter.effects.options import parse_options
from reviewbot.paths import absolute, is_url, last_part
from reviewbot.unknown import unknown

_SED_WRITE = re.compile(r"(?:^|[;/\s$\d])[gp]?w\s+(/\S+)", re.MULTILINE)
_AWK_WRITE = re.compile(r'>\s*"(/[^"]+)"')
_DIFF_HEADER = re.compile(r"^--- ([^\t\n]+).*\n\+\+\+ ([^\t\n]+)", re.MULTILINE)
_WHOLE_PATH = re.compile(r"""(?<![^\s"'=])/[\w./+-]+""")
_QUOTED_PATH = re.compile(r"""["'>](/[\w./+-]+)""")


def text_of(command: Command, path: str) -> str:
    """What the command would read from `path` (`-` for its input), as far as that is known."""
    script = command.stdin if path == "-" else command.read(absolute(path, command.cwd))
    return script.text if script else ""


def writes(
    command: Command, paths: Iterable[str], content: str = "", source: str = ""
) -> Iterator[Effect]:
    for path in paths:
        if path not in ("", "-", "/dev/null", "/dev/stdout", "/dev/stderr"):
            yield command.effect("write", absolute(path, command.cwd), content, source=source)


def named_in(command: Command, text: str) -> Iterator[Effect]:
    """Instructions that are not read, such as an editor's, may change any path in them."""
    for path in dict.fromkeys(_WHOLE_PATH.findall(text)):
        yield command.effect("touch", absolute(path, "/"))


def edited(command: Command, paths: Iterable[str], content: str = "") -> Iterator[Effect]:
    """An in-place editor that names no file is being handed its files by `xargs`."""
    yield from writes(command, list(paths) or [unknown(f"input of {command.program}")], content)


def sed(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], "-e -f -l --expression --file", attached="i")
    scripts = words.values("-e", "--expression")
    scripts += [text_of(command, path) for path in words.values("-f", "--file")]
    files = words.operands if scripts else words.operands[1:]
    script = "\n".join(scripts or words.operands[:1])
    # Long options may be abbreviated.
    if any(name == "-i" or name.startswith("--i") for name, _ in words.options):
        yield from edited(command, files, script if words.has("-f", "--file") else "")
    yield from writes(command, _SED_WRITE.findall(script))


def awk(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], "-F -v -f -i --include", ordered=True)
    files = words.operands if words.has("-f") else words.operands[1:]
    if words.value("-i", "--include").startswith("inplace"):
        yield from edited(command, files)
    for program in words.operands[:1]:
        yield from writes(command, _AWK_WRITE.findall(program))
        if "system(" in program:
            yield command.effect("opaque", "the commands that an awk program starts")


def other_language(command: Command) -> Iterator[Effect]:
    """Perl, Ruby and Node. Their code is not read, so only a plain filter counts as harmless."""
    words = parse_options(command.argv[1:], "-e -E -I --eval", attached="iMmF", ordered=True)
    code = "\n".join(words.values("-e", "-E", "--eval"))
    if words.has("-i"):
        yield from edited(command, words.operands if code else words.operands[1:])
    elif not code and not words.has("-v", "--version"):
        script = text_of(command, words.operands[0] if words.operands else "-")
        yield command.effect("opaque", " ".join([command.program, *words.operands[:1]]), script)
    elif re.search(r"open|system|exec|rename|unlink|link|copy|write|qx|`", code, re.IGNORECASE):
        yield command.effect("opaque", f"inline {command.program} code")
        yield from writes(command, _QUOTED_PATH.findall(code))


def editor(command: Command) -> Iterator[Effect]:
    """Programs that change every file they name."""
    words = parse_options(command.argv[1:], "-c --cmd")
    files = [word for word in words.operands if not word.startswith("+")]
    yield from writes(command, files, text := text_of(command, "-"))
    if command.program not in ("tee", "sponge"):
        yield from named_in(command, " ".join([*words.values("-c", "--cmd"), text]))


def remover(command: Command) -> Iterator[Effect]:
    yield from writes(command, parse_options(command.argv[1:], "-s --size").operands)


def last_operand(command: Command) -> Iterator[Effect]:
    yield from writes(command, command.argv[1:][-1:])


def yq(command: Command) -> Iterator[Effect]:
    if parse_options(command.argv[1:]).has("-i", "--inplace", "--in-place"):
        yield from last_operand(command)


def output_option(command: Command) -> Iterator[Effect]:
    """Compilers, `sort` and the like, which write to `-o FILE`."""
    # Not getopt: a compiler's `-fopenmp` is one option.
    pairs = pairwise(command.argv)
    yield from writes(command, [path for name, path in pairs if name in ("-o", "--output")])


def dd(command: Command) -> Iterator[Effect]:
    yield from writes(command, [word[3:] for word in command.argv if word.startswith("of=")])


_COPY_OPTIONS = {
    "install": "-t -m -o -g -S --target-directory --mode --owner --group",
    "rsync": "-e -f --rsh --filter --exclude --include --exclude-from --files-from --chmod",
    "scp": "-i -o -P -F",
}


def copy(command: Command) -> Iterator[Effect]:
    """`cp`, `mv`, `ln`, `install`, `rsync` and `scp`."""
    program = command.program
    words = parse_options(command.argv[1:], _COPY_OPTIONS.get(program, "-t -S --target-directory"))
    if program == "install" and words.has("-d", "--directory"):
        return
    folder = "" if program == "rsync" else words.value("-t", "--target-directory")
    sources = list(words.operands)
    destination = folder or (sources.pop() if len(sources) > 1 else "." if program == "ln" else "")
    into_folder = (
        folder or len(sources) > 1 or destination.endswith(("/", "/.")) or destination == "."
    )
    for source in sources if destination else ():
        whole = source.endswith("/.") or (program == "rsync" and source.endswith("/"))
        name = last_part(source) if into_folder and not whole else ""
        target = f"{destination.rstrip('/')}/{name}"
        origin = absolute(source, command.cwd)
        yield from writes(command, [target], text_of(command, source), origin)
        if program == "mv":
            yield from writes(command, [source])


def mount(command: Command) -> Iterator[Effect]:
    operands = parse_options(command.argv[1:], "-t -o --types --options").operands
    if len(operands) == 2:
        yield command.effect("mount", absolute(operands[1], command.cwd), source=operands[0])


def tar(command: Command) -> Iterator[Effect]:
    first, *rest = command.argv[1:] or ("",)
    options = [first] if first.startswith("-") else []
    # In the old style, as in `tar xCf`, the values follow in the order of their letters.
    for letter in () if options else first:
        options += [f"-{letter}", rest.pop(0)] if letter in "fC" and rest else [f"-{letter}"]
    words = parse_options([*options, *rest], "-f -C -I -T -X --file --directory --exclude")
    if words.has("-x", "--extract", "--get") and not words.has("-O", "--to-stdout"):
        archive = absolute(words.value("-f", "--file") or "-", command.cwd)
        yield from writes(command, [words.value("-C", "--directory") or "."], source=archive)


def unzip(command: Command) -> Iterator[Effect]:
    words = parse_options(command.argv[1:], "-d -P")
    if words.operands and not words.has("-l", "-p", "-t", "-Z"):
        archive = absolute(words.operands[0], command.cwd)
        yield from writes(command, [words.value("-d") or "."], source=archive)


def curl(command: Command) -> Iterator[Effect]:
    valued = "-o -H -d -X -u -m -w -A -e -x -C -F -T --output --output-dir --header --data"
    words = parse_options(command.argv[1:], f"{valued} -K --config")
    for path in words.values("-K", "--config"):
        yield from named_in(command, text_of(command, path))
    url = next(filter(is_url, words.operands), "") or "".join(words.operands[-1:])
    names = words.values("-o", "--output")
    if words.has("-O", "--remote-name", "--remote-name-all"):
        names.append(last_part(url))
    folder = words.value("--output-dir")
    yield from writes(command, [f"{folder}/{n}" if folder else n for n in names], source=url)


def wget(command: Command) -> Iterator[Effect]:
    words = parse_options(
        command.argv[1:], "-O -P -o -t -T --output-document --directory-prefix --header"
    )
    folder = words.value("-P", "--directory-prefix") or "."
    for url in () if words.has("--spider") else words.operands:
        name = words.value("-O", "--output-document") or f"{folder}/{last_part(url)}"
        yield from writes(command, [name], source=url)


def patch(command: Command) -> Iterator[Effect]:
    valued = "-p -d -i -o -F -r -B -z --strip --directory --input --output --fuzz --reject-file"
    words = parse_options(command.argv[1:], valued)
    if words.has("--dry-run", "--version"):
        return
    folder = absolute(words.value("-d", "--directory") or ".", command.cwd)
    name = words.value("-i", "--input") or "".join(words.operands[1:2])
    diff = text_of(command, absolute(name, folder) if name else "-")
    if named := words.value("-o", "--output") or "".join(words.operands[:1]):
        yield command.effect("patch", absolute(named, folder), diff, source=name)
    else:
        yield from patched(command, folder, diff, words.value("-p", "--strip") or "0", name)


def patched(command: Command, folder: str, diff: str, strip: str, source: str) -> Iterator[Effect]:
    """An effect for each file that `diff` names, or one for `folder` if it cannot be read."""
    depth = int(strip) if re.fullmatch(r"[0-9]{1,2}", strip) else 1
    names = [old if new == "/dev/null" else new for old, new in _DIFF_HEADER.findall(diff)]
    paths = [absolute(name.strip().split("/", depth)[-1], folder) for name in names]
    for index, path in enumerate(dict.fromkeys(paths or [folder])):
        yield command.effect("patch", path, "" if index else diff, source=source)


PROGRAMS: dict[str, Callable[[Command], Iterable[Effect]]] = {
    **dict.fromkeys(("sed", "gsed"), sed),
    **dict.fromkeys(("awk", "gawk", "mawk"), awk),
    **dict.fromkeys(("perl", "ruby", "node"), other_language),
    **dict.fromkeys(("tee", "sponge", "ed", "ex", "vi", "vim", "dos2unix", "touch"), editor),
    **dict.fromkeys(("rm", "unlink", "shred", "truncate"), remover),
    **dict.fromkeys(("cp", "mv", "ln", "install", "rsync", "scp"), copy),
    **dict.fromkeys(("cc", "c++", "gcc", "g++", "clang", "clang++"), output_option),
    **dict.fromkeys(("nvcc", "hipcc", "ld", "sort"), output_option),
    **dict.fromkeys(("tar", "bsdtar"), tar),
    "curl": curl,
    "dd": dd,
    "mount": mount,
    "patch": patch,
    "patchelf": last_operand,
    "unzip": unzip,
    "wget": wget,
    "yq": yq,
}
