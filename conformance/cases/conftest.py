"""`pytest conformance/cases` runs these cases, on the model unless it is given a target."""

import pytest


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    config.option.vcspec_target = config.option.vcspec_target or "reference"
