import argparse
import re
import shutil
import sys
from importlib.resources import files

from rlradio.cli.text import say
from rlradio.errors import RadioError

ENTRY = """\
[Desktop Entry]
Type=Application
Name=RLradio
GenericName=Internet Radio
Comment=A radio with a Next button
Exec={command}
Icon=rlradio
Categories=AudioVideo;Audio;Player;
Keywords=radio;music;stream;
StartupWMClass=rlradio
Actions=next;

[Desktop Action next]
Name=Next
Exec={command} next
"""


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--remove", action="store_true", help="take it out again")
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    from platformdirs import user_data_path

    if sys.platform in ("win32", "darwin"):
        raise RadioError("Launcher entries are for Linux. Make a shortcut to the rlradio command.")
    entry = user_data_path() / "applications/rlradio.desktop"
    icon = user_data_path() / "icons/hicolor/scalable/apps/rlradio.svg"
    if args.remove:
        entry.unlink(missing_ok=True)
        icon.unlink(missing_ok=True)
        return
    for file in (entry, icon):
        file.parent.mkdir(parents=True, exist_ok=True)
    shutil.copyfile(str(files("rlradio") / "gui/icon.svg"), icon)
    entry.write_text(ENTRY.format(command=f"{_quoted(sys.executable)} -m rlradio"), "utf-8")
    say(f"RLradio is in the desktop's menu: {entry}")


def _quoted(argument: str) -> str:
    """As the Desktop Entry specification wants it: escaped for Exec, then again as a string."""
    escaped = re.sub(r'(["`$\\])', r"\\\1", argument)
    return '"' + escaped.replace("\\", "\\\\").replace("%", "%%") + '"'
