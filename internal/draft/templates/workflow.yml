# Checks this repository, its history included, and recomputes its figures.
# Set the repository variable PUBCHECK_SOURCE (Settings > Secrets and variables > Actions) to the git
# URL of pubcheck, and PUBCHECK_REF to a tag of it, so that every run uses the same version.
name: pubcheck

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  release:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # the whole history
          lfs: true
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install pubcheck
        env:
          SOURCE: ${{ vars.PUBCHECK_SOURCE }}
          REF: ${{ vars.PUBCHECK_REF }}
        run: |
          git clone --quiet --depth 1 ${REF:+--branch "$REF"} -- "${SOURCE:?set the repository variable PUBCHECK_SOURCE}" "$RUNNER_TEMP/pubcheck"
          go install -C "$RUNNER_TEMP/pubcheck" ./cmd/pubcheck
      - run: pubcheck release --format github
