import pkgutil
import subprocess
import sys
from importlib.metadata import packages_distributions, requires

from packaging.requirements import Requirement

import rlradio.cli.commands

# An entry of None in sys.modules makes Python act as though a library were not installed.
_WITHOUT = "import sys; sys.modules.update(dict.fromkeys({!r}))\n"


def run_without_extras(code):
    extras = {Requirement(line).name for line in requires("rlradio") if "extra ==" in line}
    modules = [name for name, owners in packages_distributions().items() if extras & set(owners)]
    assert {"tqdm", "scipy"} <= set(modules)
    command = [sys.executable, "-c", _WITHOUT.format(modules) + code]
    return subprocess.run(command, capture_output=True, text=True)


def test_listeners_and_participants_need_no_extra():
    commands = [each.name for each in pkgutil.iter_modules(rlradio.cli.commands.__path__)]
    done = run_without_extras(
        "".join(f"import rlradio.cli.commands.{name}\n" for name in commands)
        + "import rlradio.gui.run, rlradio.research.logs, rlradio.research.study.participation\n"
        "from rlradio.research.progress import counted, steps\n"
        "with steps('Checking', 'tracks') as advance: advance(1, 2)\n"
        "print(*counted('ab', 'Reading'))"
    )
    assert done.stdout == "a b\n", done.stderr
