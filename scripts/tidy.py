"""Runs clang-tidy on files of a build. scripts/lint calls it.

Most of clang-tidy's time goes into library headers, so the files that the build compiles as one
unit are checked as one text.

usage: tidy.py BUILD_FOLDER FILE...
"""

import json
import os
import re
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-22", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
# Skips the bodies of templates that nothing uses, of which library headers are full.
TIDY += ["--extra-arg=-fdelayed-template-parsing", "--extra-arg=-Wno-delayed-template-parsing-in-cxx20"]
GCC_ONLY = re.compile(r" (-fno-reorder-blocks-and-partition|-Wno-subobject-linkage|--param=\S+)")


@dataclass
class Unit:
    flags: list[str]
    files: list[Path]


def compiler_flags(command: str) -> list[str]:
    """CMake ends each command with `-o OBJECT -c SOURCE`."""
    words = shlex.split(GCC_ONLY.sub("", command))
    return words[1 : words.index("-o")]


def sources_of(compiled: Path) -> list[Path]:
    if compiled.parent.name != "Unity":
        return [compiled.resolve()]
    return [Path(name).resolve() for name in re.findall(r'#include "(.*)"', compiled.read_text())]


def units(build: Path, chosen: set[Path]) -> list[Unit]:
    found: list[Unit] = []
    for entry in json.loads((build / "compile_commands.json").read_text()):
        if files := [file for file in sources_of(Path(entry["file"])) if file in chosen]:
            found.append(Unit(compiler_flags(entry["command"]), files))
    if unknown := chosen.difference(*(unit.files for unit in found)):
        sys.exit(f"{build} does not compile {' '.join(map(str, unknown))}")
    return sorted(found, key=lambda unit: -sum(file.stat().st_size for file in unit.files))


def tidy(file: Path, flags: list[str]) -> subprocess.CompletedProcess[str]:
    command = [*TIDY, str(file), "--", *flags]
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def tidy_together(unit: Unit) -> subprocess.CompletedProcess[str]:
    """Pastes the files together, since some checks heed only the main file."""
    lines: list[str] = []
    places: list[str] = []
    for file in unit.files:
        # A macro makes readability-duplicate-include start afresh.
        text = ["#define ECOTONE_NEXT_FILE", *file.read_text(encoding="utf-8").split("\n")]
        lines += text
        places += [f"{file}:{number}" for number in range(len(text))]
    with tempfile.TemporaryDirectory() as folder:
        joined = Path(folder) / "joined.cpp"
        joined.write_text("\n".join(lines), encoding="utf-8")
        result = tidy(joined, [f"-iquote{unit.files[0].parent}", *unit.flags])
    result.stdout = re.sub(
        rf"{re.escape(str(joined))}:(\d+)", lambda at: places[int(at[1]) - 1], result.stdout
    )
    return result


def check(unit: Unit) -> bool:
    result = tidy(unit.files[0], unit.flags) if len(unit.files) == 1 else tidy_together(unit)
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
    return result.returncode == 0


def main() -> int:
    build, *chosen = (Path(argument).resolve() for argument in sys.argv[1:])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, units(build, set(chosen))))) else 1


if __name__ == "__main__":
    sys.exit(main())
