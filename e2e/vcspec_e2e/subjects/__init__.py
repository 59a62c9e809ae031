"""Each subject's verbs on a cluster, and how they are judged in real time."""
