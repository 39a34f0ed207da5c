name: Package

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: package-${{ github.ref }}
  cancel-in-progress: true

jobs:
  package:
    name: ${{ matrix.formats }}
    strategy:
      fail-fast: false
      matrix:
        include:
          # A program needs a C library as new as the one that built it, so the container is an old one.
          - { runner: ubuntu-latest, container: "ubuntu:22.04", formats: deb rpm }
          - { runner: macos-latest, formats: dmg }
          - { runner: windows-latest, formats: nsis msi }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      # Its user is root, so `cargo xtask` installs the rest without sudo. Building xtask itself takes a linker.
      - name: Give the container what a runner has
        if: matrix.container
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          apt-get install --yes --no-install-recommends build-essential ca-certificates curl git
          curl --proto '=https' --fail --silent --show-error --output /tmp/rustup.sh https://sh.rustup.rs
          sh /tmp/rustup.sh -y --no-modify-path --default-toolchain none
          echo "$HOME/.cargo/bin" >> "$GITHUB_PATH"
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
      - name: Make the installers
        run: cargo xtask package ${{ matrix.formats }}
      - name: Check which C library the programs need
        if: runner.os == 'Linux'
        run: src-tauri/packaging/check-glibc.sh target/release/midcall target/release/midcall-desktop target/release/midcall-wrap
      - uses: actions/upload-artifact@v4
        with:
          name: midcall-${{ runner.os }}
          if-no-files-found: error
          path: |
            target/package/*.deb
            target/package/*.rpm
            target/package/*.dmg
            target/package/*.exe
            target/package/*.msi

  use:
    name: Use the installed .deb
    needs: package
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/download-artifact@v4
        with:
          name: midcall-Linux
          path: target/package
      - name: Install it
        run: sudo apt-get update && sudo apt-get install --yes ./target/package/midcall_*.deb
      - name: Answer two questions in its window
        run: cargo xtask package --check
