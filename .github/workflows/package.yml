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
          # A program needs a C library as new as the one that built it, so the runner is an old one.
          - { runner: ubuntu-22.04, formats: deb rpm }
          - { runner: macos-latest, formats: dmg }
          - { runner: windows-latest, formats: nsis msi }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - name: Install Rust
        run: rustup toolchain install stable --profile minimal --no-self-update
      - name: Make the installers
        run: cargo xtask package ${{ matrix.formats }}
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
