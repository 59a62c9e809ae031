"""The entry points through which vcspec finds the live targets."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from vcspec.target_api import Target, TargetError, TargetSpec
from vcspec_e2e.settings import (
    ClusterSettings,
    KindSettings,
    LocalSettings,
    LocalVolcanoSettings,
    parse,
)


@contextmanager
def _starting() -> Iterator[ExitStack]:
    """Undoes a start that fails half-way. A target that did start takes the stack over."""
    for module in ("kubernetes", "cryptography", "socks", "pytest_kubernetes"):
        if find_spec(module) is None:
            raise TargetError(
                f"live targets need the 'cluster' extra ({module} is missing): "
                "run pip install '.[cluster]' in a checkout of vcspec"
            )
    with ExitStack() as stack:
        yield stack


def local(spec: TargetSpec) -> Target:
    settings = parse(LocalSettings, spec.settings)
    with _starting() as stack:
        from vcspec_e2e.clusters.local.target import start

        return start(settings, spec.timeout, stack)


def local_volcano(spec: TargetSpec) -> Target:
    settings = parse(LocalVolcanoSettings, spec.settings)
    with _starting() as stack:
        from vcspec_e2e.clusters.local.volcano import start

        return start(settings, spec.timeout, stack)


def cluster(spec: TargetSpec) -> Target:
    settings = parse(ClusterSettings, spec.settings)
    with _starting() as stack:
        from vcspec_e2e.clusters.existing.target import attach

        return attach(spec.name, spec.name.partition(":")[2], settings, spec.timeout, stack)


def kind(spec: TargetSpec) -> Target:
    settings = parse(KindSettings, spec.settings)
    with _starting() as stack:
        from vcspec_e2e.clusters.kind.target import create

        return create(settings, spec.timeout, stack)


def clean(spec: TargetSpec) -> list[str]:
    """Removes what any run left in a cluster, and names it."""
    settings = parse(ClusterSettings, spec.settings)
    with _starting():
        from vcspec_e2e.clusters.sweep import sweep
        from vcspec_e2e.kube.kubeconfig import connect

        with connect(spec.name.partition(":")[2], settings.kubeconfig) as api:
            return sweep(api, run=None)
