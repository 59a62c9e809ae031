import os
import subprocess

import pytest
from commandline import run

from vcspec.errors import TargetError
from vcspec.targets import gobuild

# It writes a program that says which machine it is for, and counts its builds.
FAKE_GO = """#!/bin/sh
[ "$1" = env ] && echo '{"GOHOSTOS": "here", "GOHOSTARCH": "this"}' && exit
echo >> "$0.builds"
while [ "$1" != -o ]; do shift; done
case "$2" in */) program="$2/tool";; *) program="$2";; esac
mkdir -p "${program%/*}"
printf '#!/bin/sh\\necho %s\\n' "$GOOS $GOARCH $GOAMD64" > "$program"
chmod +x "$program"
[ -z "$FAIL" ] || { echo "$FAIL"; exit 1; }
"""
DAMAGE = {
    "truncated": lambda path: os.truncate(path, 12),
    "emptied": lambda path: os.truncate(path, 0),
    "zeroed": lambda path: path.write_bytes(bytes(path.stat().st_size)),
    "not-executable": lambda path: path.chmod(0o644),
    "deleted": lambda path: path.unlink(),
}
BUILDS = {
    "driver": lambda: gobuild.driver("volcano"),
    "tools": lambda: gobuild.tools("volcano") / "tool",
}


@pytest.fixture
def builds(tmp_path, monkeypatch):
    (tmp_path / "go").write_text(FAKE_GO)
    (tmp_path / "go").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setenv("VCSPEC_CACHE", str(tmp_path / "cache"))
    return lambda: len((tmp_path / "go.builds").read_text())


def says(program):
    return subprocess.check_output([program], text=True).strip()


def test_without_go_the_message_says_what_to_install(tmp_path):
    ran = run(
        tmp_path, "--target", "kubernetes-1.34", env={"PATH": "", "VCSPEC_CACHE": str(tmp_path)}
    )
    assert ran.status == 3
    assert "Install Go 1.25 or later" in ran.output


def test_a_failed_build_shows_its_output_and_caches_nothing(builds, tmp_path, monkeypatch):
    monkeypatch.setenv("FAIL", "no such module")
    with pytest.raises(TargetError, match="no such module"):
        gobuild.driver("volcano")
    assert [path for path in (tmp_path / "cache").iterdir() if path.suffix != ".lock"] == []


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_a_damaged_program_is_built_again_and_a_sound_one_is_not(builds, build, damage):
    sound = says(build())
    damage(build())
    assert builds() == 1
    assert says(build()) == says(build()) == sound
    assert builds() == 2


@pytest.mark.parametrize("build", BUILDS.values(), ids=BUILDS)
def test_programs_are_built_for_this_machine_whatever_go_is_told(builds, build, monkeypatch):
    for name, value in {"GOOS": "plan9", "GOARCH": "mips", "GOAMD64": "v4"}.items():
        monkeypatch.setenv(name, value)
    assert says(build()) == "here this v1"


def test_machines_that_share_a_cache_each_get_their_own_driver(builds, monkeypatch):
    ours = gobuild.driver("volcano")
    monkeypatch.setattr("platform.machine", lambda: "another")
    assert gobuild.driver("volcano") != ours
