"""Compiles, with libc++ and for errors only, the code that scripts/matrix does not build with it:
the exports, the C API, the program and the add-on. scripts/lint calls it.

usage: check_libcxx.py BUILD_FOLDER
"""

import json
import subprocess
import sys
from pathlib import Path

from tidy import ROOT, compiler_flags, sources_of

FOLDERS = [ROOT / folder for folder in ("src/export", "capi", "cli", "godot/native")]
CLANG = ["clang++-19", "-stdlib=libc++", "-fsyntax-only", "-Wno-deprecated-declarations"]


def main() -> int:
    status = 0
    for entry in json.loads((Path(sys.argv[1]) / "compile_commands.json").read_text()):
        source = sources_of(Path(entry["file"]))[0]
        if source.suffix == ".cpp" and any(source.is_relative_to(folder) for folder in FOLDERS):
            command = [*CLANG, *compiler_flags(entry["command"]), entry["file"]]
            status |= subprocess.run(command, cwd=entry["directory"], check=False).returncode != 0
    return status


if __name__ == "__main__":
    sys.exit(main())
