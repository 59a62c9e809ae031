import shutil
import subprocess

import pytest
from click.testing import CliRunner
from commandline import run

from vcspec.cli import main
from vcspec.targets.gobuild import DRIVERS
from vcspec.targets.gokit import stamp


def kit(*arguments):
    return CliRunner().invoke(main, ["kit", *map(str, arguments)], catch_exceptions=False)


def test_without_go_the_message_says_what_to_install(tmp_path):
    ran = run(
        tmp_path, "--target", "kubernetes-1.34", env={"PATH": "", "VCSPEC_CACHE": str(tmp_path)}
    )
    assert ran.status == 3
    assert "Install Go 1.25 or later" in ran.output


def test_a_failed_build_shows_its_output_and_caches_nothing(tmp_path):
    (tmp_path / "go").write_text("#!/bin/sh\necho 'no such module'\nexit 1\n")
    (tmp_path / "go").chmod(0o755)
    env = {"PATH": str(tmp_path), "VCSPEC_CACHE": str(tmp_path / "cache")}
    ran = run(tmp_path, "--target", "kubernetes-1.34", env=env)
    assert ran.status == 3
    assert "no such module" in ran.output
    assert not list((tmp_path / "cache").glob("kubernetes-1.34-*"))


def test_the_kit_is_written_only_to_a_new_folder_of_a_go_module(tmp_path):
    assert "not inside a Go module" in kit(tmp_path / "driver").output
    (tmp_path / "go.mod").write_text("module example.test/fork\n")
    assert kit(tmp_path / "driver").exit_code == 0
    assert kit(tmp_path / "driver").exit_code == 2


def test_an_update_renews_the_kit_and_keeps_what_is_the_users(tmp_path):
    (tmp_path / "go.mod").write_text("module example.test/fork\n")
    folder = tmp_path / "driver"
    assert kit(folder, "--update").exit_code == 2
    kit(folder)
    fresh = {path: path.read_text() for path in folder.rglob("*.go")}
    assert all("SPDX-License-Identifier: Apache-2.0" in text for text in fresh.values())
    assert all(f"Written by vcspec kit {stamp()}" in text for text in fresh.values())
    own = {folder / "main.go": "// edited", folder / "kit" / "own.go": "// added"}
    retired = {
        folder / "kit" / "old.go": "// Written by vcspec kit",
        folder / "scheduler_cluster.go": "",
    }
    for path, text in (own | retired | {folder / "kit" / "serve.go": "// older"}).items():
        path.write_text(text)
    (folder / "admission.go").unlink()
    del fresh[folder / "admission.go"]
    assert kit(folder, "--update").exit_code == 0
    assert {path: path.read_text() for path in folder.rglob("*.go")} == fresh | own


@pytest.mark.go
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
