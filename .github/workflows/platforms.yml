# Builds the packages, and checks them on the real systems that docs/platforms.md lists as emulated or
# never run. This workflow has not been run: only actionlint has checked it.
name: Platforms

on:
  workflow_dispatch:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

env:
  GODOT_RELEASE: 4.6.3-stable

defaults:
  run:
    shell: bash

jobs:
  package:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 120
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install --yes git ca-certificates curl bzip2
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build the packages
        run: |
          git config --global --add safe.directory "$PWD"
          scripts/package out/packages
      - uses: actions/upload-artifact@v4
        with:
          name: packages
          path: out/packages
      - name: Build the programs that check the hashes
        run: |
          source scripts/platforms.sh
          need_zig
          for preset in linux-x86_64 linux-arm64 windows-x86_64 macos-arm64 macos-x86_64; do
            build "$preset" ecotone_probe
            install -D -t "out/probes/$preset" "build/$preset"/ecotone_probe*
          done
      - uses: actions/upload-artifact@v4
        with:
          name: probes
          path: out/probes

  check:
    name: ${{ matrix.preset }}
    needs: package
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        include:
          - { preset: linux-x86_64, runner: ubuntu-24.04, godot: linux.x86_64 }
          - { preset: linux-arm64, runner: ubuntu-24.04-arm, godot: linux.arm64 }
          - { preset: windows-x86_64, runner: windows-2025, godot: win64.exe }
          - { preset: macos-arm64, runner: macos-15, godot: macos.universal }
          - { preset: macos-x86_64, runner: macos-15-intel, godot: macos.universal }
    env:
      PRESET: ${{ matrix.preset }}
      GODOT_BUILD: ${{ matrix.godot }}
      PYTHONUTF8: 1
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: actions/download-artifact@v4
        with:
          path: out

      - name: Compare the hashes, on every instruction set
        run: |
          cd "out/probes/$PRESET"
          chmod +x ecotone_probe*
          mkdir -p 'Späße 世界/tests'
          cp -R "$GITHUB_WORKSPACE/examples" 'Späße 世界'
          cp -R "$GITHUB_WORKSPACE"/tests/{determinism,image} 'Späße 世界/tests'
          targets=$(./ecotone_probe targets)
          for target in $targets; do
            echo "$target"
            ./ecotone_probe hashes "$target" 1 standard
            ./ecotone_probe hashes "$target" 3 flush
          done
          ./ecotone_probe write "$PRESET"
          ./ecotone_probe resume "$PRESET"
          [[ $PRESET != windows-* ]] || ./ecotone_probe locked

      - name: Unpack Godot, the add-on and the program
        if: ${{ !cancelled() }}
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          name=Godot_v${GODOT_RELEASE}_$GODOT_BUILD
          gh release download "$GODOT_RELEASE" --repo godotengine/godot-builds --pattern "$name.zip" --dir out
          unzip -q "out/$name.zip" -d out/godot
          case $PRESET in
            macos-*) godot=Godot.app/Contents/MacOS/Godot ;;
            windows-*) godot=${name%.exe}_console.exe ;;
            *) godot=$name ;;
          esac
          echo "GODOT=$GITHUB_WORKSPACE/out/godot/$godot" >>"$GITHUB_ENV"

          rm -r godot/addons
          unzip -q out/packages/ecotone-godot-*.zip -d godot
          mkdir out/program
          case $PRESET in
            windows-*) unzip -qj out/packages/ecotone-*-windows-x86_64.zip -d out/program ;;
            linux-x86_64) tar -xf out/packages/*.tar.gz -C out/program --strip-components=2 --wildcards '*/bin/ecotone' ;;
          esac

      - name: Run the add-on's headless tests
        if: ${{ !cancelled() }}
        run: |
          # One test compares with the program, which only two of these systems have.
          compgen -G 'out/program/ecotone*' || without=equal_the_command_lines
          python tests/godot/run.py headless --build out/program --without "${without:-}"
