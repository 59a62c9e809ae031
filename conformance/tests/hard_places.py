"""The moments at which implementations go wrong, and which a generator must therefore reach."""

from vcspec_reference.rules.outages import Outages, name_of


def has_namesake(name, others):
    return any(other != name and name_of(other) == name_of(name) for other in others)


def called(m):
    reads, deletes = m.changed("reads"), m.changed("deletes")
    return {*(("get", name) for name in reads), *(("delete", name) for name in deletes)}


def marked(m):
    return {m.state["conditions"].get(pod) for pod in m.changed("conditions")}


# Each takes a moment, and what is broken at it.
ALL = {
    "queue": {
        "window edge": lambda m, _: (
            m.verb == "advance" and m.before["backoff"] and m.time % 1000 in (0, 999)
        ),
        "event in flight": lambda m, _: (
            m.verb == "fail"
            and m.arguments["rejectors"]
            and m.arguments["pod"] in m.before["in_flight"]
            and m.arguments["pod"] not in m.state["parked"]
        ),
        "gate refusal": lambda m, _: m.changed("refusals"),
        "same-name replacement": lambda m, _: (
            m.verb == "add" and has_namesake(m.arguments["pod"], m.before["held"])
        ),
        "early pop": lambda m, _: m.result.get("pod") in m.before["backoff"],
        "blocked pop served": lambda m, _: (
            m.state["waiting"] < m.before["waiting"] and m.changed("held")
        ),
        "sweep": lambda m, _: (
            m.verb == "advance" and len(m.state["parked"]) < len(m.before["parked"])
        ),
    },
    "collector": {
        "deadline edge": lambda m, _: m.verb == "advance" and called(m) and m.time % 1000 == 0,
        "stale cache": lambda m, outages: outages.frozen and called(m) and not m.changed("deletes"),
        "API error": lambda m, outages: called(m) & outages.refused,
        "stalled call": lambda m, outages: called(m) & outages.stalled,
        "same-name replacement": lambda m, _: (
            m.verb == "create_job" and has_namesake(m.arguments["job"], m.before["objects"])
        ),
        "restart": lambda m, _: m.verb == "start" and called(m),
    },
    "scheduler": {
        "no room": lambda m, _: "Unschedulable" in marked(m),
        "refused call": lambda m, _: "SchedulerError" in marked(m),
        "conflict": lambda m, _: any(
            details["urgency"] == "100" and pod not in m.before["pods"]
            for pod, details in m.state["pods"].items()
        ),
        "update in flight": lambda m, _: (
            m.verb == "edit_pod" and m.arguments["pod"] in m.before["in_flight"]
        ),
        "node back under its pods": lambda m, _: (
            m.verb == "add_node" and name_of(m.arguments["node"]) in m.before["nodes"].values()
        ),
        "restart": lambda m, _: m.verb == "start" and m.before["nodes"],
    },
    "admission": {
        "accepted": lambda m, _: m.result.get("outcome") == "accepted",
        "refused": lambda m, _: m.result.get("outcome") == "refused",
    },
}


def reached_in(transcript):
    outages = Outages(transcript.given.running)
    for moment in transcript.history:
        outages.follow(moment.verb, moment.arguments)
        yield from (
            name for name, is_at in ALL[transcript.subject].items() if is_at(moment, outages)
        )
