# Checks this repository, its history included, and recomputes its figures.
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
      - name: Fetch the earlier versions of files in Git LFS
        env:
          GH_TOKEN: ${{ github.token }}
        run: git -c 'credential.helper=!gh auth git-credential' lfs fetch --all
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - name: Install pubcheck
        # These are written out, since a pull request from a fork gets no repository variables.
        env:
          SOURCE: "{source}" # the git URL of pubcheck
          REF: "{ref}" # a tag or commit of it makes every run use the same version
        run: |
          git init --quiet "$RUNNER_TEMP/pubcheck"
          cd "$RUNNER_TEMP/pubcheck"
          git fetch --quiet --depth 1 -- "${SOURCE:?write the git URL of pubcheck after SOURCE in this workflow}" "$REF"
          git checkout --quiet FETCH_HEAD
          go install ./cmd/pubcheck
      - run: pubcheck release --format github
