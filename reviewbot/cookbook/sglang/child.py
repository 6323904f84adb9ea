"""The child process that evaluates a page's components: JSON in, JSON out.

The script context has no way to read files, reach the network or start programs.
"""

import json
import sys
from pathlib import Path
from typing import Any

import quickjs

from reviewbot.cookbook.sglang.jsx import as_expression


def evaluate(job: dict[str, Any]) -> str:
    context = quickjs.Context()
    context.set_memory_limit(job["memory"])
    context.set_time_limit(job["seconds"])
    for name in ("explore.js", "playground.js"):
        context.eval(Path(__file__).with_name(name).read_text(encoding="utf-8"))

    def export(reference: list[str]) -> str:
        path, name = reference
        return f"{as_expression(job['modules'][path])}[{json.dumps(name)}]"

    config = export(job["config"]) if job["config"] else "undefined"
    script = f"""((component, config) => {{
        const {{ shown, selections }} = __explore(component, {{ config }});
        const offers = __offers(config ?? {{}}, selections);
        return JSON.stringify({{ shown, offers, keys: __keysWithSettings(config) }});
    }})({export(job["component"])}, {config})"""
    return str(context.eval(script))


if __name__ == "__main__":
    try:
        sys.stdout.buffer.write(evaluate(json.load(sys.stdin)).encode(errors="replace"))
    except (quickjs.JSException, RecursionError, MemoryError) as error:
        sys.exit(str(error).partition("\n")[0] or type(error).__name__)
