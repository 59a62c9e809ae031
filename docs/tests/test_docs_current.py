import re
import subprocess
import sys

from vcspec.base.values import ACTIONS, RESOURCES
from vcspec.cli import COMMANDS
from vcspec.plugin import OPTIONS, REPEATED
from vcspec.requirements import requirements
from vcspec_reference.profiles import TRAITS

from .examples import ROOT


def test_the_generated_sections_and_the_diagram_are_up_to_date():
    script = ROOT / "docs/website/generate.py"
    done = subprocess.run([sys.executable, script, "--check"], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_command_line_page_lists_exactly_the_commands():
    listed = re.findall(r"(?m)^\| `vcspec (\w+)", (ROOT / "docs/cli.md").read_text())
    assert sorted(listed) == sorted(COMMANDS)


def test_every_part_of_an_event_name_is_explained():
    section = (
        (ROOT / "docs/protocol.md").read_text().partition("## Events")[2].partition("\n## ")[0]
    )
    assert [name for name in (*RESOURCES, *ACTIONS) if f"`{name}`" not in section] == []


def test_every_option_of_the_plugin_is_on_its_page():
    page = (ROOT / "docs/own-project.md").read_text()
    assert [name for name in [*OPTIONS, *REPEATED] if f"--vcspec-{name}" not in page] == []


def test_tox_takes_paths_from_where_it_was_typed(tmp_path):
    asked = ["config", "-c", ROOT, "-e", "verify", "-k", "change_dir", "commands", "--", "./queue"]
    (tmp_path / "queue").mkdir()
    shown = subprocess.check_output([sys.executable, "-m", "tox", *asked], cwd=tmp_path, text=True)
    assert shown.splitlines()[1:] == [f"change_dir = {tmp_path}", "commands = vcspec run ./queue"]


def test_every_requirement_has_a_title_of_its_own():
    pages = "".join(page.read_text() for page in sorted((ROOT / "docs/spec").glob("*.md")))
    titles = dict(re.findall(r"(?m)^### (\S+)\n\n\*\*(.+)\*\*$", pages))
    assert list(titles) == list(requirements())
    assert len(set(titles.values())) == len(titles)


def test_the_pages_for_troubleshooting_name_only_real_defects():
    page = (ROOT / "docs/pod-waiting.md").read_text()
    named = set(re.findall(r"`([a-z]+(?:-[a-z]+)+)`", page))
    assert named
    assert named <= TRAITS.keys()
