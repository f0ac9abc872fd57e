name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read

jobs:
  build:
    strategy:
      matrix:
        include:
          - { os: ubuntu-latest, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-latest, target: aarch64-apple-darwin }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: windows-latest, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      NAME: judge-${{ github.ref_name }}-${{ matrix.target }}
      # So that the binary needs no Visual C++ runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.13"
      # On Linux this builds in a container with an old C library, so that the binary runs on older systems too.
      - uses: PyO3/maturin-action@v1
        with:
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --profile dist --out wheels
      - name: Install the wheel, and judge the examples with it
        run: |
          pip install --no-index wheels/*.whl
          judge
      - name: Pack the same binary with its manual and completions
        run: |
          mkdir -p "$NAME/completions" dist
          python -m zipfile --extract wheels/*.whl unpacked
          cp unpacked/*.data/scripts/judge* LICENSE README.md "$NAME"
          chmod +x "$NAME"/judge*
          judge man > "$NAME/judge.1"
          for shell in bash zsh fish powershell; do
            judge completions "$shell" > "$NAME/completions/judge.$shell"
          done
          cp wheels/*.whl dist
          tar czf "dist/$NAME.tar.gz" "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile --create "dist/$NAME.zip" "$NAME"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: |
          sha256sum judge* > SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --generate-notes judge* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
