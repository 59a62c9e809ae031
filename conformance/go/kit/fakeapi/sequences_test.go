package fakeapi_test

// Each step ends with all that it must lead to, in parts: the answer, each watch event, and the
// dependants that exist. v1, v2 and so on are resource versions in the order of their writing.
// In a request, <v1> stands for such a version and <web> for the UID of web.

const (
	unschedulable = `"conditions":[{"type":"PodScheduled","status":"False","reason":"Unschedulable"}]`
	otherKind     = `"conditions":[{"type":"Mine","status":"True"}]`
)

var (
	submitWeb = verb("submit_pod", "web", `{}`, "ADDED web v1")
	bindWeb   = bind(`"uid":"<web>"`, "201", "MODIFIED web v2 node=n1 PodScheduled=True")
	createJob = verb("create_job", "job", `{}`, "ADDED job v1")
)

func bind(metadata string, want ...string) step {
	return send("POST web/binding", `{"metadata":{"name":"web",`+metadata+`},"target":{"name":"n1"}}`, want...)
}

func putStatus(metadata, status string, want ...string) step {
	return send("PUT web/status", `{"metadata":{"name":"web",`+metadata+`},"status":{"phase":"Pending",`+status+`}}`, want...)
}

func deleteJob(policy string, want ...string) step {
	return send("DELETE job", `{"propagationPolicy":"`+policy+`"}`, want...)
}

var (
	onlyPods = []kind{pods}
	bothJobs = []kind{batchJobs, customJobs}
)

var sequences = []sequence{
	{"a pod can be read until it is removed", onlyPods, []step{
		send("GET web", "", "404 NotFound"),
		submitWeb,
		send("GET web", "", "200 web v1"),
		send("GET web/status", "", "200 web v1"),
		verb("remove_pod", "web", `{"marked": true}`, "MODIFIED web v2 deleting", "DELETED web v3 deleting"),
		send("GET web", "", "404 NotFound"),
	}},
	{"a bound pod goes as an unbound one does", onlyPods, []step{
		submitWeb,
		bindWeb,
		verb("remove_pod", "web", `{"marked": true}`, "MODIFIED web v3 deleting node=n1 PodScheduled=True", "DELETED web v4 deleting node=n1 PodScheduled=True"),
	}},
	{"a list and a watch keep to their namespace", onlyPods, []step{
		submitWeb,
		verb("submit_pod", "default/stranger", `{}`),
		verb("submit_pod", "api", `{}`, "ADDED api v2"),
		send("GET", "", "200 api v2, web v1"),
	}},
	{"a watch begins after its version, or with what exists", onlyPods, []step{
		submitWeb,
		verb("edit_pod", "web", `{"labels":{"a":"1"}}`, "MODIFIED web v2 label:a=1"),
		verb("edit_pod", "web", `{"labels":{"a":"2"}}`, "MODIFIED web v3 label:a=2"),
		watchFrom("<v1>", "MODIFIED web v2 label:a=1", "MODIFIED web v3 label:a=2"),
		watchFrom("", "ADDED web v3 label:a=2"),
	}},
	{"a pod is bound once", onlyPods, []step{
		bind(`"uid":"<web>"`, "404 NotFound"),
		submitWeb,
		bindWeb,
		bind(`"uid":"<web>"`, "409 Conflict"),
	}},
	{"a bind with no UID takes whichever pod has the name", onlyPods, []step{
		submitWeb,
		bind(`"uid":""`, "201", "MODIFIED web v2 node=n1 PodScheduled=True"),
	}},
	{"a bind for another UID or an old version is refused", onlyPods, []step{
		submitWeb,
		bind(`"uid":"its-predecessor"`, "409 Conflict"),
		verb("edit_pod", "web", `{"labels":{"a":"1"}}`, "MODIFIED web v2 label:a=1"),
		bind(`"resourceVersion":"<v1>"`, "409 Conflict"),
		bind(`"resourceVersion":"<v2>"`, "201", "MODIFIED web v3 label:a=1 node=n1 PodScheduled=True"),
	}},
	{"a malformed bind is refused", onlyPods, []step{
		submitWeb,
		send("POST web/binding", `{"metadata":{"name":"api"},"target":{"name":"n1"}}`, "400 BadRequest"),
		send("POST web/binding", `{"metadata":{"name":"web"}}`, "500"),
		send("POST web/binding", `{"metadata":`, "400 BadRequest"),
	}},
	{"a gated pod is bound only once it is ungated", onlyPods, []step{
		verb("submit_pod", "web", `{"gated":true}`, "ADDED web v1 gated PodScheduled=False/SchedulingGated"),
		bind(`"uid":"<web>"`, "409 Conflict"),
		verb("edit_pod", "web", `{"ungate":true}`, "MODIFIED web v2 PodScheduled=False/SchedulingGated"),
		bind(`"uid":"<web>"`, "201", "MODIFIED web v3 node=n1 PodScheduled=True"),
	}},
	{"a bind brings its annotations and keeps other conditions", onlyPods, []step{
		submitWeb,
		putStatus(`"annotations":{"a":"1"}`, otherKind, "200 web v2 annotation:a=1 Mine=True", "MODIFIED web v2 annotation:a=1 Mine=True"),
		bind(`"annotations":{"b":"2"}`, "201", "MODIFIED web v3 annotation:a=1 annotation:b=2 node=n1 Mine=True PodScheduled=True"),
	}},
	{"a status update needs the current version, or none", onlyPods, []step{
		putStatus(`"uid":""`, otherKind, "404 NotFound"),
		submitWeb,
		putStatus(`"resourceVersion":"<v1>"`, unschedulable, "200 web v2 PodScheduled=False/Unschedulable", "MODIFIED web v2 PodScheduled=False/Unschedulable"),
		putStatus(`"resourceVersion":"<v1>"`, otherKind, "409 Conflict"),
		putStatus(`"uid":"its-predecessor"`, otherKind, "409 Conflict"),
		putStatus(`"uid":"<web>"`, otherKind, "200 web v3 Mine=True", "MODIFIED web v3 Mine=True"),
		send("PUT web/status", `{"metadata":{"name":"api"}}`, "400 BadRequest"),
	}},
	{"a status update can change labels, but not the spec", onlyPods, []step{
		submitWeb,
		send("PUT web/status", `{"metadata":{"name":"web","labels":{"a":"1"}},"spec":{"nodeName":"n1"},"status":{"phase":"Pending"}}`,
			"200 web v2 label:a=1", "MODIFIED web v2 label:a=1"),
		send("PATCH web/status", `{"metadata":{"labels":{"a":"2"}},"spec":{"nodeName":"n1"}}`, "200 web v3 label:a=2", "MODIFIED web v3 label:a=2"),
	}},
	{"a strategic patch merges conditions by type, and a merge patch replaces them", onlyPods, []step{
		submitWeb,
		send("PATCH web/status", `{"status":{`+otherKind+`}}`, "200 web v2 Mine=True", "MODIFIED web v2 Mine=True"),
		send("PATCH web/status", `{"status":{"$setElementOrder/conditions":[{"type":"Mine"},{"type":"PodScheduled"}],"nominatedNodeName":"n1",`+unschedulable+`}}`,
			"200 web v3 nominated=n1 Mine=True PodScheduled=False/Unschedulable", "MODIFIED web v3 nominated=n1 Mine=True PodScheduled=False/Unschedulable"),
		send("PATCH web/status application/merge-patch+json", `{"status":{"nominatedNodeName":null,`+otherKind+`}}`, "200 web v4 Mine=True", "MODIFIED web v4 Mine=True"),
	}},
	{"a patch that is stale, malformed or for another pod is refused", onlyPods, []step{
		send("PATCH web/status", `{}`, "404 NotFound"),
		submitWeb,
		bindWeb,
		send("PATCH web/status", `{"metadata":{"resourceVersion":"<v1>"},"status":{`+otherKind+`}}`, "409 Conflict"),
		send("PATCH web/status", `{"metadata":{"uid":"its-predecessor"},"status":{`+otherKind+`}}`, "422 Invalid"),
		send("PATCH web/status", `{"status":`, "400 BadRequest"),
		send("PATCH web/status text/plain", `{}`, "415 UnsupportedMediaType"),
		send("POST web/status", `{}`, "405 MethodNotAllowed"),
	}},
	{"a node goes in one event, as it last was", []kind{nodes}, []step{
		verb("add_node", "n1", `{"cpu":4}`, "ADDED n1 v1 cpu=4"),
		send("GET n1", "", "200 n1 v1 cpu=4"),
		verb("remove_node", "n1", `{}`, "DELETED n1 v2 cpu=4"),
		send("GET n1", "", "404 NotFound"),
	}},

	{"a Job is read with its version", bothJobs, []step{
		send("GET job", "", "404 NotFound"),
		createJob,
		verb("set_ttl", "job", `{"ttl":5}`, "MODIFIED job v2 ttl=5"),
		send("GET job", "", "200 job v2 ttl=5"),
		send("GET", "", "200 job v2 ttl=5"),
	}},
	{"a delete is held to its preconditions", bothJobs, []step{
		deleteJob("Background", "404 NotFound"),
		createJob,
		verb("set_ttl", "job", `{"ttl":5}`, "MODIFIED job v2 ttl=5"),
		send("DELETE job", `{"preconditions":{"uid":"its-predecessor"}}`, "409 Conflict"),
		send("DELETE job", `{"preconditions":{"resourceVersion":"<v1>"}}`, "409 Conflict"),
		send("DELETE job", `{"preconditions":`, "500"),
		send("DELETE job", `{"propagationPolicy":"Background","preconditions":{"uid":"<job>","resourceVersion":"<v2>"}}`, "200", "DELETED job v3 ttl=5"),
	}},
	{"a background delete is one event, and dependants follow", bothJobs, []step{
		createJob,
		verb("add_dependant", "job", `{"name":"free"}`, "free kept"),
		verb("add_dependant", "job", `{"name":"held","finalizer":true}`, "free kept", "held kept"),
		verb("delete_job", "job", `{}`, "DELETED job v2", "held terminating"),
		verb("remove_finalizer", "held", `{}`),
	}},
	{"a foreground delete marks even a Job with no dependants", bothJobs, []step{
		createJob,
		deleteJob("Foreground", "200 job v2 deleting foregroundDeletion", "MODIFIED job v2 deleting foregroundDeletion", "DELETED job v3 deleting foregroundDeletion"),
	}},
	{"a foreground delete waits for dependants", bothJobs, []step{
		createJob,
		verb("add_dependant", "job", `{"name":"held","finalizer":true}`, "held kept"),
		deleteJob("Foreground", "200 job v2 deleting foregroundDeletion", "MODIFIED job v2 deleting foregroundDeletion", "held terminating"),
		verb("remove_finalizer", "held", `{}`, "DELETED job v3 deleting foregroundDeletion"),
	}},
	{"an orphaning delete keeps dependants", bothJobs, []step{
		createJob,
		verb("add_dependant", "job", `{"name":"free"}`, "free kept"),
		deleteJob("Orphan", "200 job v2 deleting orphan", "MODIFIED job v2 deleting orphan", "DELETED job v3 deleting orphan", "free kept"),
	}},
	{"a delete with no policy orphans", []kind{batchJobs}, []step{
		createJob,
		send("DELETE job", "", "200 job v2 deleting orphan", "MODIFIED job v2 deleting orphan", "DELETED job v3 deleting orphan"),
	}},
	{"a delete with no policy is in the background", []kind{customJobs}, []step{
		createJob,
		send("DELETE job", "", "200", "DELETED job v2"),
	}},
}
