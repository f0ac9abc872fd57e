name: judge
description: Judge competitive-programming solutions, with annotations and a step summary
inputs:
  args:
    description: The arguments of `judge`, split at spaces unless quoted; globs and variables are not expanded
    default: run
  working-directory:
    description: Where to run it
    default: .
  cache-key:
    description: Tells the build caches of parallel jobs apart, such as a shard's number
    default: all

runs:
  using: composite
  steps:
    - id: source
      name: Fetch the release's binary, or identify this version's source
      shell: bash
      env:
        REPOSITORY: ${{ github.action_repository }}
        REF: ${{ github.action_ref }}
      run: |
        cd "$GITHUB_ACTION_PATH"
        # What is built on one image may not start on another.
        echo "image=$RUNNER_OS-$RUNNER_ARCH-${ImageOS:-own}" >> "$GITHUB_OUTPUT"
        status=1
        if [[ $REF == v* ]]; then
          bash scripts/fetch-release "$GITHUB_SERVER_URL/$REPOSITORY" "$REF" "$RUNNER_TEMP/judge-tool/bin" && exit
          status=$?
        fi
        [ $status = 1 ] || exit $status
        digest=$(find Cargo.* build.rs judge.toml src problems solutions -type f -print0 | sort -z | xargs -0 cat | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"

    # Restored and saved apart, so that a failing solution does not cost the caches.
    - id: binary
      if: steps.source.outputs.digest
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/judge-tool
        key: judge-tool-${{ steps.source.outputs.image }}-${{ steps.source.outputs.digest }}
    - if: steps.source.outputs.digest && steps.binary.outputs.cache-hit != 'true'
      name: Build the judge
      shell: bash
      # From here, a rust-toolchain file that is meant for the solutions has no say.
      working-directory: ${{ runner.temp }}
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/judge-tool"
    - if: steps.source.outputs.digest && steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/judge-tool
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: builds
      uses: actions/cache/restore@v5
      with:
        path: ${{ runner.temp }}/judge-cache
        key: judge-builds-${{ steps.source.outputs.image }}-${{ inputs.cache-key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: judge-builds-${{ steps.source.outputs.image }}-${{ inputs.cache-key }}-
    - name: Judge
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        JUDGE_ARGS: ${{ inputs.args }}
        JUDGE_CACHE_DIR: ${{ runner.temp }}/judge-cache
      # xargs splits the arguments and runs nothing that is in them. An open quote fails the step.
      run: |
        xargs printf '%s\0' <<< "$JUDGE_ARGS" > "$RUNNER_TEMP/judge-args"
        args=()
        while IFS= read -r -d '' word; do args+=("$word"); done < "$RUNNER_TEMP/judge-args"
        "$RUNNER_TEMP/judge-tool/bin/judge" "${args[@]}"
    - if: ${{ !cancelled() && steps.builds.outputs.cache-hit != 'true' }}
      uses: actions/cache/save@v5
      with:
        path: ${{ runner.temp }}/judge-cache
        key: ${{ steps.builds.outputs.cache-primary-key }}
