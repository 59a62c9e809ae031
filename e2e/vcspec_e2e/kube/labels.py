"""How vcspec marks what is its own in a cluster."""

RUN = "vcspec/run"  # on every object, with the id of the run
CASE = "vcspec/case"  # on a made-up node, as label and as taint
SCHEDULER = "vcspec/scheduler"  # on pods and made-up nodes, with the scheduler that they are for
COLLECTOR = "vcspec/collector"  # on a Job whose case has a collector of its own, with its name
FINALIZER = "vcspec.test/hold"
PREFIX = "vcspec-"  # of every name outside our namespaces

# On a namespace of a cluster that we set up, these switch the admission layers there.
DEFAULT_TTL = "vcspec/default-ttl"
NO_POLICY = "vcspec/no-policy"
NO_WEBHOOK = "vcspec/no-webhook"
REFUSE = "refuse.vcspec/"  # followed by the name of the pod or Job
