"""When each Volcano Job in a set of manifests will be deleted, according to the reference model."""
