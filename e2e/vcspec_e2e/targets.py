"""The entry points through which vcspec finds the live targets."""

from collections.abc import Callable
from contextlib import ExitStack
from functools import partial
from importlib import import_module

from vcspec.target_api import Target, TargetError, TargetSpec

try:
    import_module("socks")  # which the client would miss only once it meets such a proxy
    from vcspec_e2e.clusters import settings
    from vcspec_e2e.clusters.existing.target import attach
    from vcspec_e2e.clusters.kind.target import create
    from vcspec_e2e.clusters.local import target, volcano
    from vcspec_e2e.clusters.settings import Settings
    from vcspec_e2e.clusters.sweep import sweep
    from vcspec_e2e.kube.kubeconfig import connect
except ModuleNotFoundError as error:
    raise TargetError(
        f"live targets need the 'cluster' extra ({error.name} is missing): "
        "run pip install '.[cluster]' in a checkout of vcspec"
    ) from None

Start = Callable[[TargetSpec, Settings, ExitStack], Target]


def _open(model: type[Settings], start: Start[Settings], spec: TargetSpec) -> Target:
    with ExitStack() as stack:  # undoes a start that fails; a target that starts takes it over
        return start(spec, settings.parse(model, spec.settings, spec.late), stack)


local = partial(_open, settings.LocalSettings, target.start)
local_volcano = partial(_open, settings.LocalVolcanoSettings, volcano.start)
cluster = partial(_open, settings.ClusterSettings, attach)
kind = partial(_open, settings.KindSettings, create)


def clean(spec: TargetSpec) -> list[str]:
    """Removes what any run left in a cluster, and names it."""
    kubeconfig = settings.parse(settings.ClusterSettings, spec.settings).kubeconfig
    with connect(spec.name.partition(":")[2], kubeconfig) as api:
        return sweep(api, run=None)
