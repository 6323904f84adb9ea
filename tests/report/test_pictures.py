import re
import sys
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from reviewbot.benchmarks.chart import Chart, Dot
from reviewbot.errors import InputError
from reviewbot.report.mermaid import curve_blocks, diagram
from reviewbot.report.plot import require_plotting, write_plot

HOSTILE = '```\n%%{init: {}}%% "]<script>$\\frac{$ @admin 模型 \x1b[31m\ud800'
POINT = re.compile(r'(?m)^"([^"]*)":::(\w+): \[(.+), (.+)\]$')


def chart(count=5, scale=1.0):
    new = tuple(
        Dot(scale * 1.1**n, scale * (90 + n * n), n, True, n % 3 != 0) for n in range(1, count + 1)
    )
    old = tuple(dot._replace(throughput=dot.throughput * 0.9, is_new=False) for dot in new)
    line, earlier = (tuple(dot for dot in dots if dot.on_frontier) for dots in (new, old))
    return Chart("demo", "P90", new + old, line, earlier, "A caption.")


@pytest.mark.parametrize("count", [1, 5, 60])
@pytest.mark.parametrize("scale", [1e-5, 1, 1e8])
def test_every_dot_can_be_read_off_the_axes(count, scale):
    drawn = chart(count, scale)
    points = [
        (text, kind, float(x), float(y)) for text, kind, x, y in POINT.findall(diagram(drawn))
    ]
    assert all(0 <= x < 1 and 0 <= y < 1 for *_, x, y in points)
    grid = [(x, y) for _, kind, x, y in points if kind == "g"]
    (left, bottom), (right, top) = min(grid), max(grid)
    ticks = [(text, x, y) for text, kind, x, y in points if kind == "t" and text[0].isdigit()]
    width = max(float(text.replace(",", "")) for text, _, y in ticks if y < bottom)
    height = max(float(text.replace(",", "")) for text, x, _ in ticks if x < left)
    read = [
        ((x - left) / (right - left), (y - bottom) / (top - bottom))
        for text, kind, x, y in points
        if kind.startswith("k") and text == " "
    ]
    ordered = sorted(drawn.dots, key=lambda dot: (not dot.is_new, not dot.on_frontier))
    true = [(dot.latency / width, dot.throughput / height) for dot in ordered]
    assert read == [pytest.approx(place, abs=0.001) for place in true]


def test_a_title_stays_text_and_out_of_the_diagram():
    (block,) = curve_blocks([replace(chart(), title=HOSTILE)])
    _, heading, _, fence = MarkdownIt().parse(block)
    assert [token.type for token in heading.children] == ["text", "code_inline", "text"]
    assert (fence.info, fence.content) == ("mermaid", diagram(chart()) + "\n")


def test_charts_past_the_room_are_counted():
    small = len(curve_blocks([chart(1)])[0])
    *drawn, rest = curve_blocks([chart(60), chart(1), chart(1)], small + 1)
    assert (len(drawn), "2 curves" in rest, curve_blocks([])) == (1, True, [])


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_the_same_charts_give_the_same_file(tmp_path, name, start):
    path, contents = tmp_path / name, set()
    require_plotting(path)
    for _ in range(2):
        write_plot([chart(1)], path)
        contents.add(path.read_bytes())
    assert [content[: len(start)] for content in contents] == [start]


def test_a_title_stays_text_in_an_image(tmp_path):
    write_plot([replace(chart(60), title=HOSTILE), chart(), chart(1)], tmp_path / "a.svg")
    elements = list(ElementTree.parse(tmp_path / "a.svg").iter())
    texts = [each.text for each in elements if each.tag.endswith("}text")]
    assert (sum("<script>$" in text for text in texts), texts.count("demo")) == (1, 2)
    assert not any(each.tag.endswith("script") for each in elements)


@pytest.mark.parametrize(
    ("name", "said"), [("a.gif", r"\.png"), ("no/a.png", "folder"), ("a.png", "matplotlib")]
)
def test_what_stops_a_plot_is_named(tmp_path, monkeypatch, name, said):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(InputError, match=said):
        require_plotting(tmp_path / name)
