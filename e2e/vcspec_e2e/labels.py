"""How vcspec marks what is its own in a cluster."""

RUN = "vcspec/run"  # on every object, with the id of the run
CASE = "vcspec/case"  # on a made-up node, as label and as taint
FINALIZER = "vcspec.test/hold"
PREFIX = "vcspec-"  # of every name outside our namespaces

# On a namespace of the local control plane, these switch the policies there.
DEFAULT_TTL = "vcspec/default-ttl"
NO_POLICY = "vcspec/no-policy"
REFUSE_BIND = "refuse-bind.vcspec/"  # followed by the pod's name
