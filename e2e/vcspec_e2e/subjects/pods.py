"""The pods that we make, alone or in a Job."""

from vcspec_e2e.kube.resources import Object

NO_SCHEDULER = "vcspec-nobody"


def pod_spec(cpu: str = "10m", **fields: object) -> Object:
    """A pod that ends at once if it runs, and that the strictest Pod Security level admits."""
    container = {
        "name": "main",
        "image": "busybox:1.37",
        "command": ["true"],
        "resources": {"requests": {"cpu": cpu}},
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    return {
        "restartPolicy": "Never",
        "automountServiceAccountToken": False,
        "securityContext": {
            "runAsNonRoot": True,
            "runAsUser": 65534,
            "seccompProfile": {"type": "RuntimeDefault"},
        },
        "containers": [container],
        **fields,
    }
