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
      name: Identify this version of the judge
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* build.rs judge.toml src problems solutions -type f -print0 | sort -z | xargs -0 cat | shasum -a 256)
        echo "digest=${digest%% *}" >> "$GITHUB_OUTPUT"

    # Restored and saved apart, so that a failing solution does not cost the caches.
    - id: binary
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/judge-tool
        key: judge-tool-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.binary.outputs.cache-hit != 'true'
      name: Build the judge
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH" --root "$RUNNER_TEMP/judge-tool"
    - if: steps.binary.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/judge-tool
        key: ${{ steps.binary.outputs.cache-primary-key }}

    - id: builds
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/judge-cache
        key: judge-builds-${{ runner.os }}-${{ inputs.cache-key }}-${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: judge-builds-${{ runner.os }}-${{ inputs.cache-key }}-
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
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/judge-cache
        key: ${{ steps.builds.outputs.cache-primary-key }}
