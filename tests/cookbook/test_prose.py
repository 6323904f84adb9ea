"""Commands and advice in a page's text."""

import pytest

from reviewbot.cookbook.prose import read_prose
from reviewbot.location import Location
from reviewbot.policy.load import shipped_policy


def read(text, engine="vllm"):
    return read_prose(text, Location("page.md", 1), engine, shipped_policy().cookbook)


def fenced(script):
    return f"```bash\n{script}\n```\n"


@pytest.mark.parametrize(
    "script",
    [
        "A=1 vllm serve a/B -tp 8",
        "export A=1\nvllm serve a/B \\\n  -tp 8 > log &",
        "A=1 \\\nvllm serve a/B \\ # the model\n  # how many GPUs \\\n  -tp 8",
        'M=a/B\nexport A="1"\n$ vllm serve "$M" -tp ${TP:-8}',
        "export Z=9\ndocker run -e A=1 vllm/vllm-openai:v1 a/B -tp 8",
        "docker run --env=A=1 --entrypoint bash vllm/vllm-openai -c 'vllm serve a/B -tp 8'",
    ],
)
def test_ways_to_write_one_command(script):
    (command,) = read(fenced(script)).commands
    assert command.checkpoint == "a/B"
    assert command.launch.argv[2:] == ("a/B", "-tp", "8")
    assert command.launch.env == {"A": "1"}


def test_each_word_keeps_its_line():
    (command,) = read("Intro\n\n" + fenced("vllm serve a/B \\\n  -tp 8")).commands
    assert [where.line for where in command.launch.argv_at] == [4, 4, 4, 5, 5]


@pytest.mark.parametrize(
    ("before", "gpus"),
    [
        ("## Serving", set()),
        ("## 8xH200", {"h200"}),
        ("## AMD\n### MI355X or B200", {"mi355x"}),
        ("## AMD\n## Hopper", {"h100", "h200"}),
        ("## Hopper\nUnlike on B200:", {"h100", "h200"}),
        ('<Tab title="B300">', {"b300"}),
        ('=== "H200"\n=== "B300"', {"b300"}),
        ('<Accordion title="B300">\n<Tabs>\n  <Tab title="Worker">', {"b300"}),
        ('<Tab title="B300">\n### Worker', {"b300"}),
        ('## Hopper\n<Tab title="H200">\nA tip.</Tab>\n\nIn general:', {"h100", "h200"}),
        ('<Tab title="B300">\n</Tab>\n<Tab title="Others">', set()),
        ("## H200\n<!--\n## B300\n-->", {"h200"}),
    ],
)
def test_hardware_is_inferred_from_what_stands_before(before, gpus):
    (command,) = read(f"{before}\n" + fenced("vllm serve a/B")).commands
    assert command.gpus == gpus


@pytest.mark.parametrize("comment", ["{/*\n%s*/}", "<!--\n%s-->"])
def test_a_comment_documents_nothing(comment):
    hidden = comment % ("Add `--fast`.\n" + fenced("vllm serve a/Old"))
    prose = read(f"{hidden}\n" + fenced("vllm serve a/B --marker '<!-- x -->'"))
    (command,) = prose.commands
    assert (command.launch.argv[2:], prose.mentions) == (("a/B", "--marker", "<!-- x -->"), [])
    assert command.launch.argv_at[0].line == 8


def test_roles_and_nodes():
    script = "\n".join(
        f"python3 -m sglang.launch_server --model-path a/B {extra}"
        for extra in ("", "--nnodes=2", "--disaggregation-mode decode")
    )
    found = [(one.launch.role, one.multinode) for one in read(fenced(script), "sglang").commands]
    assert found == [("agg", False), ("agg", True), ("decode", True)]


@pytest.mark.parametrize(
    ("text", "holds", "against"),
    [
        ("Add `--fast` for speed.", True, False),
        ("On Hopper, add `--fast`.", False, False),
        ("For MXFP4, drop `--fast`.", True, True),
        ("`--fast` is not supported on B200.", True, True),
        ("To avoid stalls, add `--fast`.", True, False),
    ],
)
def test_advice(text, holds, against):
    (mention,) = read(text).mentions
    assert (mention.holds_for("b200"), mention.advised_against) == (holds, against)
