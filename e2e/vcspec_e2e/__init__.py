"""The conformance cases on live clusters."""
