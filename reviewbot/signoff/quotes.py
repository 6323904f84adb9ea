"""Telling a comment's own words from those that it quotes."""

import re
from collections.abc import Iterable, Iterator

from reviewbot.markup import CODE_SPAN, Line

# Some mail programs put what is answered below its headers, with no `>` before it.
_MAIL_HEADER = re.compile(r"\*{0,2}(?:From|发件人):")
# GitHub masks an address with stars. `image@sha256:…` and `repository@v1.2` are none.
_ADDRESS = re.compile(r"\S@(?:[\w*-]{1,63}\.){1,8}(?:[A-Za-z*]{2,24}|xn--[\w-]{1,59})(?![\w./:-])")


def with_quotes_marked(lines: Iterable[Line]) -> Iterator[Line]:
    """The prose in a `<blockquote>`, and all below a mail's `From:`, becomes a quote too."""
    depth, is_mail = 0, False
    for line in lines:
        if line.kind != "prose":
            yield line
            continue
        words = CODE_SPAN.sub("", line.text)
        tags = words.lower()
        depth += tags.count("<blockquote")
        is_mail = is_mail or bool(_MAIL_HEADER.match(line.text) and _ADDRESS.search(words))
        yield line._replace(kind="quote") if depth or is_mail else line
        depth = max(depth - tags.count("</blockquote"), 0)
