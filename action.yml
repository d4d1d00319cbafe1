name: pubcheck
description: Check that a repository may go public, and that its published numbers follow from its data.
branding: {icon: check-circle, color: green}

inputs:
  command:
    description: release (the checks, git's history and the numbers), check (the checks alone) or verify (the numbers alone).
    default: release
  path:
    description: The folder to examine.
    default: .
  args:
    description: More flags, separated by spaces or new lines, such as --strict or -o study.tar.zst. Quotes have no meaning.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-go@v6
      with:
        go-version: stable # go.mod would give exactly its oldest version, without later fixes
        cache: false # its key cannot come from a file outside the workspace
    - name: Build pubcheck
      shell: bash
      env:
        CGO_ENABLED: "0"
      # Only pubcheck is built: a strip on PATH would hide that of binutils from later steps.
      run: |
        go build -C "$GITHUB_ACTION_PATH" -trimpath -buildvcs=false -o "$RUNNER_TEMP/pubcheck-bin/" ./cmd/pubcheck
        echo "$RUNNER_TEMP/pubcheck-bin" >> "$GITHUB_PATH"
    - name: Fetch the earlier versions of files in Git LFS
      if: inputs.command == 'release' || contains(inputs.args, '--history')
      shell: bash
      # Checkout fetches those of one commit. If this fails, pubcheck names each version that it lacks.
      run: |
        if [ -d .git/lfs/objects ]; then git -c safe.directory="$GITHUB_WORKSPACE" lfs fetch --all || true; fi
    - name: Run pubcheck
      shell: bash
      # Inputs pass through the environment, so that the shell never reads them as code.
      env:
        COMMAND: ${{ inputs.command }}
        FOLDER: ${{ inputs.path }}
        FLAGS: ${{ inputs.args }}
      run: |
        set -f
        # In a container the checkout belongs to another user, and git would refuse it.
        n=${GIT_CONFIG_COUNT:-0}
        export "GIT_CONFIG_KEY_$n=safe.directory" "GIT_CONFIG_VALUE_$n=$GITHUB_WORKSPACE" GIT_CONFIG_COUNT=$((n + 1))
        case $COMMAND in
          release | verify) ;;
          check) COMMAND= ;;
          *) echo "::error::command must be release, check or verify"; exit 2 ;;
        esac
        # shellcheck disable=SC2086 # the flags are to be split into words
        pubcheck $COMMAND --format github $FLAGS -- "$FOLDER"
