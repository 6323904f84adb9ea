"""What the builtins, the standard library and a few common packages do when they are called."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from reviewbot.errors import BrokenFile
from reviewbot.interpreter.effects.installers import download
from reviewbot.interpreter.effects.model import Script
from reviewbot.interpreter.python import data
from reviewbot.interpreter.python.arguments import Parser
from reviewbot.interpreter.python.process import PythonProcess
from reviewbot.interpreter.python.values import (
    Imported,
    Keywords,
    OpenFile,
    Partial,
    Raised,
    Scope,
    Value,
    as_text,
    is_plain,
    joined,
    made_from,
)
from reviewbot.paths import last_part
from reviewbot.unknown import is_known, unknown
from reviewbot.yamlfile import parse_yaml


class Call:
    """A call's arguments, in the process that makes it."""

    def __init__(
        self, process: PythonProcess, name: str, values: list[Value], named: Keywords
    ) -> None:
        self.process = process
        self.name = name
        self.values = values
        self.named = named

    def get(self, index: int, name: str = "", default: Value = None) -> Value:
        return self.values[index] if index < len(self.values) else self.named.get(name, default)

    def text(self, index: int, name: str = "", default: str = "") -> str:
        return as_text(self.get(index, name, default))

    def items(self, index: int = 0) -> list[Value]:
        return self.process.evaluator.items(self.get(index, default=[]))

    def unknown(self) -> str:
        return made_from(self.name, *self.values, *self.named.values())


def _open(call: Call) -> Value:
    mode, path = call.text(1, "mode", "r"), call.process.path(call.get(0, "file"))
    flags = re.search("O_(WRONLY|RDWR|CREAT|TRUNC|APPEND)", mode)
    if flags if call.name == "os.open" else not is_known(mode) or set(mode) & set("wax+"):
        call.process.write(path)
    return OpenFile(path)


def _change(call: Call, index: int = 0, name: str = "path") -> Value:
    target = call.get(index, name)
    call.process.write(target.path if isinstance(target, OpenFile) else target)
    return call.unknown()


def _remove(call: Call) -> Value:
    call.process.write(call.get(0, "path"), program="rm")
    return call.unknown()


def _copy(call: Call) -> Value:
    process, source = call.process, call.process.path(call.get(0, "src"))
    is_link = call.name.endswith("link")
    process.write(call.get(1, "dst"), source, "ln" if is_link else "")
    if call.name.endswith(("move", "rename", "replace")):
        process.write(source)
    return call.get(1, "dst")


def _link_to(call: Call) -> None:
    call.process.write(call.get(0), call.process.path(call.get(1, "target")), "ln")


def _fetch(call: Call) -> Value:
    if target := call.get(1, "filename"):
        call.process.write(target, call.text(0, "url"))
    return call.unknown()


def _edit_in_place(call: Call) -> Value:
    if call.get(1, "inplace"):
        files = call.get(0, "files", call.process.argv[1:])
        for path in [files] if isinstance(files, str) else call.process.evaluator.items(files):
            call.process.write(path)
    return call.unknown()


def _read(call: Call) -> str:
    file = call.get(0)
    return call.process.text(file.path if isinstance(file, OpenFile) else call.process.path(file))


def _exists(call: Call) -> Value:
    return bool(call.process.script(call.process.path(call.get(0)))) or call.unknown()


def _load_json(call: Call) -> Value:
    return data.call_function("json.loads", [_read(call)], {})


def _load_yaml(call: Call) -> Value:
    text = _read(call) if isinstance(call.get(0), OpenFile) else call.text(0)
    document = _parsed_yaml(text) if is_known(text) else call.unknown()
    if not is_plain(document):
        return call.unknown()
    call.process.evaluator.step(len(text) // 100)
    return _copied(document)


@lru_cache(maxsize=16)
def _parsed_yaml(text: str) -> Value:
    try:
        return parse_yaml(text, "").data
    except BrokenFile:
        return unknown("broken YAML")


def _copied(value: Value) -> Value:
    if isinstance(value, dict):
        return {key: _copied(item) for key, item in value.items()}
    return [_copied(item) for item in value] if isinstance(value, list) else value


def _print(call: Call) -> None:
    if call.named.get("file", Imported("sys.stdout")) == Imported("sys.stdout"):
        words = [as_text(call.process.evaluator.settled(value)) for value in call.values]
        line = data.text_method(as_text(call.named.get("sep", " ")), "join", [words], {})
        call.process.print(line + as_text(call.named.get("end", "\n")))


def _dump_json(call: Call) -> None:
    if call.get(1, "fp") == Imported("sys.stdout"):
        call.process.print(data.call_function("json.dumps", call.values[:1], call.named))


def _exit(call: Call) -> None:
    raise Raised


def _start(call: Call) -> Value:
    process, words = call.process, call.get(0, "args")
    cwd = process.path(call.named.get("cwd") or ".")
    if call.name.startswith(("os.exec", "os.spawn")):
        words = next((value for value in call.values if isinstance(value, list)), call.values[1:])
    if isinstance(words, list | tuple):
        stdin = (
            Script(call.named["input"], None) if isinstance(call.named.get("input"), str) else None
        )
        process.start([as_text(word) for word in words], cwd, stdin)
    else:
        process.start_shell(as_text(words), cwd)
    # What the child prints is not known.
    if not {"stdout", "capture_output"} & set(call.named) and "output" not in call.name:
        process.output = None
    return call.unknown()


def _pip(call: Call) -> None:
    call.process.start(["pip", *map(as_text, call.items())], call.process.cwd)


def _change_folder(call: Call) -> None:
    process = call.process
    folder = process.path(call.get(0, "path"))
    process.cwd = joined([process.cwd, folder]) if process.evaluator.doubt else folder


def _execute(call: Call) -> Value:
    process, code = call.process, call.get(0)
    if not isinstance(code, str) or not is_known(code):
        process.cannot_read(f"the text that Python's {call.name} is given")
        return call.unknown()
    given = [value for value in call.values[1:] if isinstance(value, dict)]
    names = {name: value for namespace in given for name, value in namespace.items()}
    return process.run(
        Script(code.strip(), None), Scope(names) if given else process.evaluator.scope
    )


def _run_module(call: Call) -> Value:
    process = call.process
    if path := process.find_module(call.text(0, "mod_name"), "__main__.py"):
        return process.run_file(path)
    process.results += process.injections
    return call.unknown()


def _set_attribute(call: Call) -> None:
    call.process.evaluator.set_member(call.get(0), call.text(1), call.get(2))


def _get_attribute(call: Call) -> Value:
    holder, name = call.get(0), call.text(1)
    if not is_known(name) and isinstance(holder, Imported):
        return Imported(f"{holder.name}.{name}")
    found = call.process.evaluator.attribute(holder, name)
    return joined([found, *call.values[2:]])


def _mock(call: Call) -> Value:
    target = call.get(0)
    name = f"{target.name}.{call.text(1)}" if isinstance(target, Imported) else call.text(0)
    call.process.injections.append(call.process.effect("inject", name))
    return call.unknown()


def _extend_search(call: Call) -> None:
    process, folder = call.process, call.process.path(call.get(len(call.values[1:])))
    process.search_path.append(folder)
    process.injections.append(process.effect("opaque", f"{folder}, which is put on sys.path"))


def _download(call: Call) -> Value:
    repository, folder = call.text(0, "repo_id"), as_text(call.named.get("local_dir") or "")
    call.process.results.append(download(call.process.here(), repository, folder))
    snapshot = folder or f"/root/.cache/huggingface/{repository}/{unknown('snapshot')}"
    name = call.text(1, "filename") if call.name.endswith("hub_download") else ""
    return f"{snapshot}/{name}" if name else snapshot


def _same_items(call: Call, arrange: Callable[[list[Value]], Value] = list) -> Value:
    """The items of a container; of anything else, as little as was known before."""
    source = call.get(0, default=[])
    if isinstance(call.process.evaluator.settled(source), list | tuple | dict):
        return arrange(call.items())
    made = arrange(call.items())
    call.process.evaluator.doubtful[id(made)] = made
    return made


def _numbered(call: Call) -> Value:
    start = call.get(1, "start", 0)
    first = start if isinstance(start, int) else 0
    return _same_items(call, lambda items: list(enumerate(items, first)))


def _sorted(call: Call) -> Value:
    if is_plain((call.values, call.named)):
        return data.call_function("sorted", call.values, call.named)
    return _same_items(call)


def _map(call: Call) -> Value:
    apply = call.process.evaluator.call
    source = Call(call.process, call.name, call.values[1:], {})
    return _same_items(source, lambda items: [apply(call.get(0), [item], {}) for item in items])


def _zip(call: Call) -> Value:
    if all(isinstance(value, list | tuple) for value in call.values):
        return list(zip(*call.values, strict=False))
    return call.unknown()


def _next(call: Call) -> Value:
    source = call.process.evaluator.settled(call.get(0))
    if isinstance(source, list) and source:
        return source.pop(0)
    return joined([*call.items(), *call.values[1:]])


def _thread(call: Call) -> Value:
    evaluator = call.process.evaluator
    values = tuple(evaluator.items(call.named.get("args", ())))
    evaluator.may_call(Partial(call.get(1, "target"), values, {}))
    return call.unknown()


def _each(
    prefix: str, names: str, model: Callable[[Call], Value]
) -> dict[str, Callable[[Call], Value]]:
    return {prefix + name: model for name in names.split()}


# Methods of a path, which is their first argument.
PATH_METHODS: dict[str, Callable[[Call], Value]] = {
    **_each("", "write_text write_bytes touch", _change),
    **_each("", "read_text read_bytes", _read),
    **_each("", "exists is_file", _exists),
    **_each("", "symlink_to hardlink_to", _link_to),
    **_each("", "rename replace", _copy),
    "extractall": lambda call: call.process.write(call.get(1, "path", ".")),
    "extract": lambda call: call.process.write(call.get(2, "path", ".")),
    "open": _open,
    "save_pretrained": partial(_change, index=1, name="save_directory"),
    "unlink": _remove,
    "tofile": partial(_change, index=1, name="fid"),
}

FUNCTIONS: dict[str, Callable[[Call], Value]] = {
    **_each("", "open io.open os.open codecs.open gzip.open io.FileIO pathlib.Path.open", _open),
    **_each("os.", "remove unlink", _remove),
    **_each("pathlib.Path.", "write_text write_bytes", _change),
    **_each("os.", "rename replace link symlink", _copy),
    **_each("shutil.", "copy copy2 copyfile copytree move", _copy),
    **_each(
        "safetensors.",
        "torch.save_file torch.save_model numpy.save_file serialize_file",
        partial(_change, index=1, name="filename"),
    ),
    **_each("numpy.", "save savez savez_compressed", partial(_change, name="file")),
    **_each("os.path.", "exists isfile", _exists),
    **_each(
        "subprocess.", "run call check_call check_output Popen getoutput getstatusoutput", _start
    ),
    **_each("os.", "system popen execv execve execvp execvpe execl execlp spawnv spawnvp", _start),
    **_each("", "exit quit sys.exit os._exit", _exit),
    **_each("", "exec eval", _execute),
    **_each("", "list set frozenset iter", _same_items),
    **_each("yaml.", "safe_load load full_load", _load_yaml),
    **_each("fileinput.", "input FileInput", _edit_in_place),
    **_each("huggingface_hub.", "snapshot_download hf_hub_download", _download),
    **_each("", "sys.path.insert sys.path.append site.addsitedir", _extend_search),
    **_each("unittest.mock.", "patch patch.object", _mock),
    **_each("pip.", "main _internal.main _internal.cli.main.main", _pip),
    **_each("", "threading.Thread multiprocessing.Process", _thread),
    "__import__": lambda call: call.process.module(call.text(0).partition(".")[0]),
    "argparse.ArgumentParser": lambda call: Parser(),
    "compile": lambda call: call.get(0, "source"),
    "enumerate": _numbered,
    "functools.partial": lambda call: Partial(call.get(0), tuple(call.values[1:]), call.named),
    "getattr": _get_attribute,
    "importlib.import_module": lambda call: call.process.module(call.text(0, "name")),
    "importlib.util.spec_from_file_location": lambda call: call.process.run_file(
        call.process.path(call.get(1, "location")), last_part(call.text(0))
    ),
    "json.dump": _dump_json,
    "json.load": _load_json,
    "map": _map,
    "next": _next,
    "os.chdir": _change_folder,
    "os.getcwd": lambda call: call.process.cwd,
    "os.getenv": lambda call: data.container_method(call.process.environ, "get", call.values, {}),
    "os.truncate": _change,
    "pathlib.Path.cwd": lambda call: call.process.cwd,
    "print": _print,
    "reversed": partial(_same_items, arrange=lambda items: items[::-1]),
    "runpy.run_module": _run_module,
    "runpy.run_path": lambda call: call.process.run_file(
        call.process.path(call.get(0, "path_name"))
    ),
    "setattr": _set_attribute,
    "shutil.rmtree": _remove,
    "shutil.unpack_archive": lambda call: call.process.write(call.get(1, "extract_dir", ".")),
    "sorted": _sorted,
    "str": lambda call: as_text(call.process.evaluator.settled(call.get(0, default=""))),
    "sys.modules.get": lambda call: Imported(call.text(0)),
    "sys.stdout.write": lambda call: call.process.print(call.text(0)),
    "torch.save": partial(_change, index=1, name="f"),
    "tuple": partial(_same_items, arrange=tuple),
    "urllib.request.urlretrieve": _fetch,
    "zip": _zip,
}
