"""A real API server gives the answers that the Go kit's fake one is held to."""

import json
import os
import subprocess
from contextlib import ExitStack

import pytest

from vcspec.targets.gobuild import DRIVERS
from vcspec_e2e.clusters.local.plane import ControlPlane
from vcspec_e2e.kube import manifests

pytestmark = [pytest.mark.live, pytest.mark.go]

CUSTOM_JOBS = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: jobs.batch.volcano.sh}
spec:
  group: batch.volcano.sh
  scope: Namespaced
  names: {kind: Job, plural: jobs}
  versions:
    - name: v1alpha1
      served: true
      storage: true
      schema:
        openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
"""


@pytest.fixture
def kubeconfig(tmp_path):
    crd = tmp_path / "crd.yaml"
    crd.write_text(CUSTOM_JOBS)
    with ExitStack() as stack:
        plane = ControlPlane(None, None, 120, stack)
        manifests.apply(plane.api, manifests.read([crd]))
        plane.start_controllers()
        yield plane.kubeconfig


def test_every_sequence_goes_the_same_way_on_the_fake_and_on_a_real_server(kubeconfig):
    flags = ["-trimpath", "-vet=off", "-count=1", "-json", "-tags=realserver"]
    done = subprocess.run(
        ["go", "test", *flags, "vcspec/kit/fakeapi"],
        cwd=DRIVERS / "kubernetes-1.34",
        env=os.environ | {"GOWORK": "off", "VCSPEC_TEST_KUBECONFIG": str(kubeconfig)},
        capture_output=True,
        text=True,
    )
    records = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0, done.stderr + "".join(r.get("Output", "") for r in records)

    def passed(test):
        names = (r.get("Test", "") for r in records if r["Action"] == "pass")
        return {name.removeprefix(test) for name in names if name.startswith(f"{test}/")}

    assert passed("TestARealServer") == passed("TestTheFakeServer") != set()
    assert not [r["Test"] for r in records if r["Action"] == "skip"]
