"""Runs clang-tidy on files of a build. scripts/lint calls it.

Most of clang-tidy's time goes into library headers, again for each file. So the files of a folder
are checked as one text. Where that text does not compile, because two files have a private name
in common, it is halved; where it has findings, its files are checked singly to place them.

usage: tidy.py BUILD_FOLDER FILE...
"""

import json
import os
import shlex
import subprocess
import sys
import tempfile
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TIDY = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}"]
GCC_ONLY = {"-fno-reorder-blocks-and-partition"}


@dataclass
class Batch:
    flags: list[str]
    files: list[Path]


def compiler_flags(command: str) -> tuple[str, ...]:
    """CMake ends each command with `-o OBJECT -c SOURCE`."""
    words = shlex.split(command)
    return tuple(word for word in words[1 : words.index("-o")] if word not in GCC_ONLY)


def batches(build: Path, chosen: set[Path]) -> list[Batch]:
    groups: dict[tuple[tuple[str, ...], Path], list[Path]] = defaultdict(list)
    for entry in json.loads((build / "compile_commands.json").read_text()):
        file = Path(entry["file"]).resolve()
        if file not in chosen:
            continue
        # A Highway kernel includes itself once for each instruction set.
        alone = b"hwy/foreach_target.h" in file.read_bytes()
        groups[compiler_flags(entry["command"]), file if alone else file.parent].append(file)
    if unknown := chosen.difference(*groups.values()):
        sys.exit(f"{build} does not compile {' '.join(map(str, unknown))}")
    found = [Batch(list(flags), files) for (flags, _), files in groups.items()]
    return sorted(found, key=lambda batch: -sum(file.stat().st_size for file in batch.files))


def run(command: list[str]) -> subprocess.CompletedProcess[str]:
    return subprocess.run(
        command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, check=False
    )


def check_file(file: Path, flags: list[str]) -> bool:
    result = run([*TIDY, str(file), "--", *flags])
    if result.returncode != 0:
        print(result.stdout, end="", flush=True)
    return result.returncode == 0


def check(batch: Batch) -> bool:
    files, flags = batch.files, batch.flags
    if len(files) == 1:
        return check_file(files[0], flags)
    with tempfile.TemporaryDirectory() as folder:
        # Pasted, not included: some checks heed only the main file. A macro between the files
        # makes readability-duplicate-include start afresh.
        joined = Path(folder) / "joined.cpp"
        joined.write_bytes(b"\n#define ECOTONE_NEXT_FILE\n".join(f.read_bytes() for f in files))
        # One file's locals may hide another's private names. The build reports real shadowing.
        joined_flags = [f"-iquote{files[0].parent}", *flags, "-Wno-shadow"]
        if run(["clang++-19", "-fsyntax-only", "-w", str(joined), *joined_flags]).returncode != 0:
            return all([check(Batch(flags, files[0::2])), check(Batch(flags, files[1::2]))])
        if run([*TIDY, str(joined), "--", *joined_flags]).returncode == 0:
            return True
    return all([check_file(file, flags) for file in files])


def main() -> int:
    build, *chosen = (Path(argument).resolve() for argument in sys.argv[1:])
    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        return 0 if all(list(pool.map(check, batches(build, set(chosen))))) else 1


if __name__ == "__main__":
    sys.exit(main())
