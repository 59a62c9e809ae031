name: kind

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
    inputs:
      volcano:
        description: The Volcano release to install
        default: "1.15.1"

permissions:
  contents: read

jobs:
  kind:
    runs-on: ubuntu-24.04
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: pip install tox
      # The runner has Docker, kind, helm and kubectl.
      - run: tox -e kind -- --set "volcano=$VOLCANO" --report junit:build/kind.xml
        env:
          VOLCANO: ${{ inputs.volcano || '1.15.1' }}
      - if: always()
        uses: actions/upload-artifact@v4
        with:
          name: kind
          path: |
            build/kind.xml
            build/kind-logs
