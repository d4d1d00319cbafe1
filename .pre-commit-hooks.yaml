# pre-commit installs every program of this module, strip among them, but into a folder that is on
# PATH only while these hooks run. They call pubcheck alone, so binutils' strip is never hidden from a build.
- id: pubcheck
  name: pubcheck
  description: Check what the next commit would hold for leaks, broken data and broken links.
  entry: pubcheck --staged
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0

- id: pubcheck-release
  name: pubcheck release
  description: Before a push, check the files and git's history, and recompute the published numbers.
  entry: pubcheck release
  language: golang
  pass_filenames: false
  always_run: true
  stages: [pre-push, manual]
  minimum_pre_commit_version: 3.2.0
