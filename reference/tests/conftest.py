import freezegun

# The Kubernetes client, which the e2e tests import, loads its models when freezegun looks at it,
# and then crashes. pytest would report a test as lasting for decades.
freezegun.configure(extend_ignore_list=["kubernetes.", "_pytest.timing"])
