"""Every modelled program, by name."""

from reviewbot.interpreter.shell.programs import Tool
from reviewbot.interpreter.shell.tools import awk, filing, finding, names, sed, text

TOOLS = {
    **dict.fromkeys(("awk", "gawk", "mawk"), Tool(awk.awk)),
    **dict.fromkeys(("chmod", "chown", "sleep", "sync"), Tool(lambda shell, argv: None)),
    **dict.fromkeys(("cp", "mv", "install", "rsync"), Tool(filing.copy, changes_files=True)),
    **dict.fromkeys(("egrep", "fgrep", "grep"), Tool(text.grep)),
    **dict.fromkeys(("head", "tail"), Tool(text.head)),
    **dict.fromkeys(("readlink", "realpath"), Tool(names.realpath)),
    "base64": Tool(text.base64),
    "basename": Tool(names.basename),
    "cat": Tool(text.cat),
    "cut": Tool(text.cut),
    "dirname": Tool(names.dirname),
    "envsubst": Tool(text.envsubst),
    "expr": Tool(names.expr),
    "find": Tool(finding.find),
    "ln": Tool(filing.link, changes_files=True),
    "mkdir": Tool(filing.mkdir),
    "mktemp": Tool(filing.mktemp),
    "paste": Tool(text.paste),
    "printenv": Tool(names.printenv),
    "rev": Tool(text.rev),
    "rm": Tool(filing.remove, changes_files=True),
    "sbcast": Tool(filing.copy),
    "sed": Tool(sed.sed, changes_files=True),
    "seq": Tool(names.seq),
    "sort": Tool(text.sort),
    "tar": Tool(filing.tar, changes_files=True),
    "tee": Tool(filing.tee, changes_files=True),
    "touch": Tool(filing.touch, changes_files=True),
    "tr": Tool(text.tr),
    "wc": Tool(text.wc),
    "xargs": Tool(finding.xargs),
}
