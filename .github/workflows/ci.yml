name: CI

on:
  push:
    branches: [main]
  pull_request:

# A submission is a stranger's code, so the job holds no secret and cannot write.
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          # A pull request is checked out as a merge, whose first parent is the branch that it joins.
          fetch-depth: 2
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Replay, test, lint, verify, and compare the engines
        run: bash .ci/run
        env:
          PIP_EXTRA_INDEX_URL: https://download.pytorch.org/whl/cpu
          # A pull request verifies only the rows that it can have changed. Main verifies them all.
          VERIFY_SINCE: ${{ github.event_name == 'pull_request' && 'HEAD^1' || '' }}
