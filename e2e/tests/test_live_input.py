"""Bad settings, files and installations are named before anything starts."""

import re
import subprocess
import sys

import provision
import pytest
from click.testing import CliRunner
from live_support import TOKEN, write_kubeconfig

from vcspec.cli.clean import command as clean
from vcspec.errors import InputError, TargetError
from vcspec.targets.base import TargetSpec
from vcspec_e2e import targets
from vcspec_e2e.clusters.flags import has_controller
from vcspec_e2e.clusters.kind.target import chart_arguments
from vcspec_e2e.clusters.programs import CONTROL_PLANE
from vcspec_e2e.clusters.settings import KindSettings, LocalSettings, parse
from vcspec_e2e.kube import manifests
from vcspec_e2e.kube.kubeconfig import connect


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"manifest": ["x"]}, "did you mean 'manifests'?"),
        ({"keep": ["true"]}, "no such setting; it has binaries, manifests"),
        ({"tolerance": ["5"]}, "tolerance=5: '5' is not a duration"),
        ({"tolerance": ["0s"]}, "between 1s and 1h"),
        ({"tolerance": ["2s", "3s"]}, "given more than once"),
        ({"controller": [""]}, "needs a value"),
        ({"controller": ["'open"]}, "No closing quotation"),
        ({"jobs": ["cron"]}, "'batch' or 'volcano'"),
        ({"binaries": ["no-such-folder"]}, "does not point to a directory"),
    ],
)
def test_a_bad_setting_is_named(given, message):
    with pytest.raises(InputError, match=re.escape(message)):
        parse(LocalSettings, given)


def test_late_takes_the_place_of_a_targets_tolerance_even_if_it_is_shorter():
    assert [parse(KindSettings, {}, late).tolerance for late in (None, 1000)] == [15_000, 1000]
    with pytest.raises(InputError, match=r"--late: .* between 1s and 1h"):
        parse(LocalSettings, {}, 0)


@pytest.mark.parametrize(
    ("context", "message"), [("", "the current one is never assumed"), ("tset", "mean 'test'")]
)
def test_the_current_context_is_no_fallback(tmp_path, context, message):
    config = write_kubeconfig(tmp_path / "config", "")
    with pytest.raises(InputError, match=message), connect(context, config):
        pass


def test_a_context_without_a_server_is_not_sent_to_localhost(tmp_path):
    config = write_kubeconfig(tmp_path / "config", "")
    config.write_text(config.read_text().replace('"server": ""', '"other": ""'))
    with pytest.raises(InputError, match="names no http or https server"), connect("test", config):
        pass


@pytest.mark.parametrize("text", [f"users:\n- token: {TOKEN}: [", f"- {TOKEN}", TOKEN, ""])
def test_a_broken_kubeconfig_is_named_and_not_quoted(tmp_path, text):
    (config := tmp_path / "config").write_text(text)
    with pytest.raises(InputError, match=str(config)) as raised, connect("test", config):
        pass
    assert TOKEN not in str(raised.value)


def test_clean_takes_only_a_cluster():
    result = CliRunner().invoke(clean, ["local"])
    assert "write cluster:CONTEXT" in str(result.exception)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing\n", "holds no manifest"),
        ("# a list\n- a\n", "crd.yaml:2: not a Kubernetes object"),
        ("apiVersion: v1\nkind: Namespace\n", "crd.yaml:1: .* metadata.name is missing"),
    ],
)
def test_a_bad_manifest_is_named_with_its_line(tmp_path, text, message):
    (tmp_path / "crd.yaml").write_text(text)
    with pytest.raises(InputError, match=message):
        manifests.read([tmp_path])


def test_a_list_from_kubectl_is_read_with_its_crds_first(tmp_path):
    (tmp_path / "all.yaml").write_text(
        "kind: List\nitems:\n"
        "- {apiVersion: a/v1, kind: Queue, metadata: {name: q, resourceVersion: '7'}}\n"
        "- {apiVersion: b/v1, kind: CustomResourceDefinition, metadata: {name: c}}\n"
    )
    read = manifests.read([tmp_path / "all.yaml"])
    assert [manifest.body["metadata"] for manifest in read] == [{"name": "c"}, {"name": "q"}]


@pytest.mark.parametrize(
    ("arguments", "on"),
    [
        ([], True),
        (["--controllers=*,-gc-controller"], False),
        (["--controllers", "job-controller"], False),
        (["--controllers=+gc-controller,-job-controller"], True),
    ],
)
def test_the_collector_is_on_as_volcano_reads_its_flag(arguments, on):
    assert has_controller(arguments, "gc-controller") == on


@pytest.mark.parametrize("module", ["kubernetes", "socks"])
def test_without_the_extra_it_says_what_to_install(module):
    hiding = f"import sys; sys.modules['{module}'] = None; from vcspec.cli import main; main()"
    command = [sys.executable, "-c", hiding, "run", "--target", "local", "collector/ttl/zero"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 3
    assert "pip install '.[cluster]'" in done.stdout + done.stderr


def test_a_named_folder_of_binaries_is_the_only_place_looked_in(tmp_path):
    with pytest.raises(TargetError, match=f"etcd is not in {tmp_path}; install with `micromamba"):
        targets.local(TargetSpec("local", settings={"binaries": [str(tmp_path)]}))


def test_with_no_installer_provisioning_says_how(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(provision, "user_cache_path", lambda name: tmp_path / name)
    with pytest.raises(TargetError, match=r"no micromamba.*kubernetes-server=1\.34 etcd"):
        provision.provide(CONTROL_PLANE)


def test_kind_without_an_engine_says_so(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(TargetError, match=r"running container engine.*none of docker"):
        targets.kind(TargetSpec("kind"))
    (docker := tmp_path / "docker").write_text("#!/bin/sh\necho no daemon >&2; exit 1\n")
    docker.chmod(0o755)
    with pytest.raises(TargetError, match="`docker info` failed: no daemon"):
        targets.kind(TargetSpec("kind"))


def test_helm_gets_the_release_or_else_the_local_chart(tmp_path):
    release = chart_arguments(parse(KindSettings, {"volcano": ["v1.14.4"]}))
    assert release[release.index("--version") + 1] == "1.14.4"
    local = chart_arguments(parse(KindSettings, {"chart": [str(tmp_path)]}))
    assert local[1] == str(tmp_path)
    assert "--version" not in local


@pytest.mark.parametrize("release", ["1.9.0", "latest"])
def test_a_release_that_cannot_be_controlled_is_refused_before_there_is_a_cluster(release):
    with pytest.raises(InputError, match=r"1\.10\.0 or later"):
        targets.kind(TargetSpec("kind", settings={"volcano": [release]}))
