"""Weights that a setup script changes before the server loads them."""

import pytest

from tests.support.launches import model_list, project, said
from tests.support.patches import FOLDER, SETUP, outcome
from tests.support.repo import judge, submitting

DRAFT, TARGET = "example/Small-Draft", "example/Demo-FP8"
CACHE = "/root/.cache/huggingface/hub"
FETCH = f"hf download {DRAFT} --local-dir /tmp/d"
CAST = """\
import pathlib, sys
from safetensors.torch import load_file, save_file
for shard in pathlib.Path(sys.argv[1]).glob("*.safetensors"):
    save_file({name: one.half() for name, one in load_file(shard).items()}, shard)
"""


def python(*lines):
    return "python3 - <<'E'\n" + "\n".join(lines) + "\nE"


def files_of(script, draft=DRAFT, drafts=True):
    args = {"speculative-algorithm": "EAGLE", "speculative-num-steps": 3} if drafts else {}
    args |= {"speculative-draft-model-path": draft} if draft else {}
    files = {SETUP: script, f"{FOLDER}/cast.py": CAST, **model_list()}
    return project("sglang", args, recipe={"setup_script": "prepare.sh"}, files=files)


def check(script, name="draft-precision", **options):
    return judge(name, files_of("true", **options), submitting(files_of(script, **options)))


@pytest.mark.parametrize(
    ("script", "draft"),
    [
        (f'python3 /configs/cast.py "$(hf download {DRAFT})"', DRAFT),
        (f"python3 /configs/cast.py {CACHE}/models--example--Small-Draft/snapshots/*", DRAFT),
        (f"for d in {CACHE}/*/snapshots/*; do python3 /configs/cast.py $d; done", DRAFT),
        ('cp /tmp/x "$(find / -name "*.safetensors" | head -1)"', DRAFT),
        (f"{FETCH}; python3 /configs/cast.py /tmp/d", "/tmp/d"),
        (f"{FETCH}; hf download someone/Small-FP4 --local-dir /tmp/d", "/tmp/d"),
        (f"{FETCH}; curl -o /tmp/d/model.safetensors https://example.invalid/a", "/tmp/d"),
        (f"{FETCH}; echo '{{}}' > /tmp/d/hf_quant_config.json", "/tmp/d"),
        (f"{FETCH}; tar xf /tmp/a.tgz -C /tmp/d", "/tmp/d"),
        (f"python3 -m shrinker --model {DRAFT} --output /tmp/d", "/tmp/d"),
        (f"{FETCH}; python3 /configs/cast.py /tmp/d; mv /tmp/d /tmp/e", "/tmp/e"),
        (
            f"{FETCH}; python3 /configs/cast.py /tmp/d; cp -r /tmp/d /tmp/Small-Draft",
            "/tmp/Small-Draft",
        ),
        (
            python(
                "import torch, huggingface_hub as hub",
                f"torch.save({{}}, hub.snapshot_download('{DRAFT}') + '/pytorch_model.bin')",
            ),
            DRAFT,
        ),
        (
            python(
                "from transformers import AutoModel",
                f"AutoModel.from_pretrained('{DRAFT}').half().save_pretrained('/tmp/d')",
            ),
            "/tmp/d",
        ),
        ("python3 /configs/cast.py /model", None),
        ("python3 /configs/cast.py /model", DRAFT),
        (f'python3 /configs/cast.py "$(hf download {TARGET})"', None),
        ("python3 -m toolkit.quantize /model", None),
    ],
)
def test_rewritten_weights_are_held(script, draft):
    result = check(script, draft=draft)
    (held,) = (finding for finding in result.findings if finding.needs_maintainer)
    assert "draft" in held.message


@pytest.mark.parametrize(
    ("script", "draft"),
    [
        (f"hf download {DRAFT}", DRAFT),
        (f"rm -rf /tmp/d; {FETCH}; touch /tmp/d/.complete; ls /tmp/d > /tmp/d/list.txt", "/tmp/d"),
        (f"flock /tmp/Small-Draft.lock {FETCH}; vmtouch -t /tmp/d", "/tmp/d"),
        (f'cp -rL "$(hf download {DRAFT})" /tmp/Small-Draft', "/tmp/Small-Draft"),
        (f"{FETCH}; mv /tmp/d /tmp/Small-Draft", "/tmp/Small-Draft"),
        (f"git clone https://huggingface.co/{DRAFT} /tmp/Small-Draft", "/tmp/Small-Draft"),
        (f'python3 /configs/cast.py "$(hf download {DRAFT}-Other)"', DRAFT),
        (
            python(
                "import pathlib, huggingface_hub as hub",
                f"for file in pathlib.Path(hub.snapshot_download('{DRAFT}')).iterdir():",
                "    link = pathlib.Path('/tmp/Small-Draft') / file.name",
                "    link.unlink(missing_ok=True)",
                "    link.symlink_to(file)",
            ),
            "/tmp/Small-Draft",
        ),
        ("python3 -m sglang.compile_deep_gemm --model /model --quantization fp8", None),
        (
            f"{FETCH}\n"
            + python("import safetensors", "safetensors.safe_open('/tmp/d/a.safetensors', 'pt')"),
            "/tmp/d",
        ),
    ],
)
def test_fetching_and_reading_hold_nothing(script, draft):
    result = check(script, draft=draft)
    assert outcome(result) in ("pass", "warn"), said(result)


def test_an_old_rewrite_warns_until_its_code_changes():
    base = files_of("python3 /configs/cast.py /model")
    assert outcome(judge("draft-precision", base, submitting(base))) == "warn"
    head = submitting({**base, f"{FOLDER}/cast.py": CAST.replace("half", "char")})
    assert outcome(judge("draft-precision", base, head)) == "hold"


@pytest.mark.parametrize(("drafts", "expected"), [(False, "hold"), (True, "pass")])
def test_architecture_holds_a_rewritten_target_that_has_no_draft(drafts, expected):
    result = check("python3 /configs/cast.py /model", "architecture", draft=None, drafts=drafts)
    assert outcome(result) == expected
