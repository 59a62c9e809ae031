import re
import subprocess
import sys

from vcspec.cli import COMMANDS

from .examples import ROOT


def test_the_generated_sections_and_the_diagram_are_up_to_date():
    script = ROOT / "docs/website/generate.py"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_command_line_page_lists_exactly_the_commands():
    listed = re.findall(r"(?m)^\| `vcspec (\w+)", (ROOT / "docs/cli.md").read_text())
    assert sorted(listed) == sorted(COMMANDS)
