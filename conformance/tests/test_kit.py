"""`vcspec kit` writes a driver into a user's module, and renews it without losing their work."""

import shutil
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner
from commandline import run

from vcspec.cli import main
from vcspec.resources import FIXTURES, GO
from vcspec.targets import gofork
from vcspec.targets.gobuild import DRIVERS

pytestmark = pytest.mark.go

RELEASED = Path(__file__).parent / "stored" / "0.1.0" / "kit"
EDITS = {
    "code": lambda text: text + b"\nvar mine = 1\n",
    "licence": lambda text: text.replace(b"The vcspec Authors", b"Us"),
    "stamp-line": lambda text: text.replace(b"). --update", b"). Ask Ann. --update"),
    "no-header": lambda text: text.partition(b"\n\n")[2],
    "build-tag": lambda text: b"//go:build mine\n\n" + text,
    "latin-1": lambda text: text + b"// caf\xe9\n",
    "crlf": lambda text: (text + b"// mine\n").replace(b"\n", b"\r\n"),
    "emptied": lambda text: b"",
}


def kit(*arguments):
    return CliRunner().invoke(main, ["kit", *map(str, arguments)], catch_exceptions=False)


def update(folder):
    """What it says of each file."""
    done = kit(folder, "--update")
    assert done.exit_code == 0
    lines = (line.split()[:2] for line in done.output.splitlines()[:-1])
    return {str(Path(path.rstrip(":")).relative_to(folder)): fate for fate, path in lines}


def contents(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def edit(path, change=EDITS["code"]):
    path.write_bytes(change(path.read_bytes()))
    return path.read_bytes()


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "go.mod").write_text("module a.test/fork\n")
    assert kit(tmp_path / "volcano").exit_code == 0
    return tmp_path / "volcano"


@pytest.fixture
def next_kit(folder, tmp_path, monkeypatch):
    """The sources of a later vcspec, for the test to change."""
    later = Path(shutil.copytree(GO, tmp_path / "later/conformance/go"))
    (tmp_path / "later/fixtures").symlink_to(FIXTURES)
    monkeypatch.setattr(gofork, "GO", later)
    return later / "kit"


def test_the_kit_is_written_only_to_a_new_folder_of_a_go_module(tmp_path):
    assert "not inside a Go module" in kit(tmp_path / "driver").output
    (tmp_path / "go.mod").write_text("module example.test/fork\n")
    assert kit(tmp_path / "driver", "--update").exit_code == 2
    assert kit(tmp_path / "driver").exit_code == 0
    assert kit(tmp_path / "driver").exit_code == 2


def test_each_file_has_the_licence(folder):
    texts = [text for path, text in contents(folder).items() if path.name != ".gitignore"]
    assert all(b"SPDX-License-Identifier: Apache-2.0" in text for text in texts)


def test_an_update_says_what_it_changed_and_gives_what_a_new_kit_has(folder, next_kit):
    edit(next_kit / "serve.go")
    (next_kit / "faults.go").rename(next_kit / "errors.go")
    said = update(folder)
    assert said == {"kit/serve.go": "renewed", "kit/faults.go": "removed", "kit/errors.go": "added"}
    updated = contents(folder)
    shutil.rmtree(folder)
    kit(folder)
    assert updated == contents(folder)


@pytest.mark.parametrize("change", EDITS.values(), ids=EDITS)
def test_an_edited_file_stays_and_its_new_version_goes_beside_it(folder, next_kit, change):
    mine = {
        path: edit(path, change) for path in (folder / "kit/serve.go", folder / "kit/faults.go")
    }
    (next_kit / "serve.go").write_text("package kit // later\n")
    (next_kit / "faults.go").unlink()
    said = update(folder)
    assert (said["kit/serve.go"], said["kit/serve.go.new"]) == ("kept", "added")
    assert mine.items() <= contents(folder).items()
    assert (folder / "kit/serve.go.new").read_text().endswith("// later\n")


def test_a_merge_is_not_lost_half_way_nor_asked_for_again(folder, next_kit):
    edit(folder / "kit/serve.go")
    edit(next_kit / "serve.go")
    update(folder)
    merged = edit(folder / "kit/serve.go.new")
    update(folder)
    assert (folder / "kit/serve.go.new").read_bytes() == merged
    (folder / "kit/serve.go.new").replace(folder / "kit/serve.go")
    assert update(folder) == {"kit/serve.go": "kept"}


def test_the_users_own_files_stay_and_a_removed_subject_stays_out(folder, next_kit):
    edit(folder / "main.go")
    for name in ("scheduler_cluster.go", "kit/taken.go"):
        (folder / name).write_text("package mine\n")
    shutil.copy(folder / "collector.go", folder / "my_collector.go")
    shutil.copytree(folder / "kit", folder / "backup")
    (folder / "admission.go").unlink()
    (next_kit / "taken.go").write_text("package kit\n")
    before = contents(folder)
    update(folder)
    (folder / "kit/taken.go.new").unlink()
    assert contents(folder) == before


def test_a_checkout_with_crlf_is_no_edit(folder, next_kit):
    for path in folder.rglob("*.go"):
        edit(path, lambda text: text.replace(b"\n", b"\r\n"))
    edit(next_kit / "serve.go")
    assert update(folder) == {"kit/serve.go": "renewed"}


@pytest.mark.parametrize("module", ["a.test/fork", "z.test/fork"])
def test_gofmt_finds_nothing_to_change_wherever_the_modules_name_sorts(tmp_path, module):
    (tmp_path / "go.mod").write_text(f"module {module}\n")
    kit(tmp_path / "driver")
    written = contents(tmp_path / "driver")
    subprocess.run(["gofmt", "-s", "-w", tmp_path / "driver"], check=True)
    assert contents(tmp_path / "driver") == written


def test_a_fork_commits_few_files_and_a_fresh_clone_is_clean_without_the_rest(folder, tmp_path):
    def output(*command):
        return subprocess.run(command, cwd=tmp_path, check=True, capture_output=True).stdout.split()

    (tmp_path / "own.go").write_text("package fork\n")
    (folder / "_build/driver").write_text("built")
    written = contents(folder / "kit")
    output("git", "init")
    output("git", "add", "--all")
    committed = output("git", "ls-files", "volcano")
    assert len([*committed, "profile.yaml", "accepted.yaml", "upstream"]) <= 10
    output("git", "clean", "-dfx")
    output("go", "vet", "./...")
    output("go", "mod", "tidy")
    assert "require" not in (tmp_path / "go.mod").read_text()
    update(folder)
    assert contents(folder / "kit") == written


def test_edits_are_told_from_what_the_first_release_wrote(folder):
    shutil.copy(RELEASED / "collector.go", folder)
    for name in ("race_on.go", "race_off.go"):
        shutil.copy(RELEASED / name, folder / "kit/stress")
    mine = edit(folder / "kit/stress/race_on.go")
    assert update(folder) == {
        "collector.go": "renewed",
        "kit/stress/race_off.go": "renewed",
        "kit/stress/race_on.go": "kept",
        "kit/stress/race_on.go.new": "added",
    }
    assert (folder / "kit/stress/race_on.go").read_bytes() == mine


def test_the_kit_builds_into_a_driver_in_another_module(tmp_path):
    pinned = (DRIVERS / "volcano" / "go.mod").read_text().splitlines()
    lines = [line for line in pinned if "vcspec/" not in line]
    (tmp_path / "go.mod").write_text("\n".join(["module example.test/fork", *lines]))
    shutil.copy(DRIVERS / "volcano" / "go.sum", tmp_path)
    assert kit(tmp_path / "hack" / "vcspec").exit_code == 0
    subprocess.run(
        ["go", "build", "-trimpath", "-o", "driver", "./hack/vcspec"], cwd=tmp_path, check=True
    )
    ran = run(tmp_path, "queue/backoff", "--target", "exec:./driver")
    assert ran.status == 0
    assert "volcano.sh/volcano v1.15.1" in ran.report["target"]["version"]


@pytest.mark.parametrize(("name", "lines"), [("hack/vcspec", 1), ("hack/_vcspec", 0)])
def test_go_mod_gets_a_line_only_for_a_folder_that_go_would_look_into(tmp_path, name, lines):
    (tmp_path / "go.mod").write_text("module a.test/fork\n")
    assert (kit(tmp_path / name).exit_code, kit(tmp_path / name, "--update").exit_code) == (0, 0)
    assert (tmp_path / "go.mod").read_text().count("ignore") == lines
