#!/usr/bin/env python3
"""Runs a folder of *_test.gd files in the real engine, in a copy of the Godot project."""

import argparse
import filecmp
import os
import re
import shutil
import signal
import subprocess
import sys
from pathlib import Path

TESTS = Path(__file__).resolve().parent
SOURCE = TESTS.parent.parent
SUITES = ["headless", "no_threads", "rendered", "editor", "exported"]
SKIPPED = 77
# The harness judges the errors between these lines, where a test may expect some.
BEGIN, END = "== tests begin", "== tests end"
# From preload/thread_log.cpp.
THREAD = "== a thread starts"
COMPLAINT = re.compile(r"^(SCRIPT |SHADER |USER )?(ERROR|WARNING):|[Ll]eaked|handle_crash")
# A virtual display has no refresh rate to wait for.
HARMLESS = re.compile(r"Could not set V-Sync mode")


def launch(command: list[str], home: Path, seconds: int) -> tuple[int, str]:
    """Runs the engine with settings and saves of its own; ends it and its children if it hangs."""
    folders = {f"XDG_{kind.upper()}_HOME": str(home / kind) for kind in ("data", "config", "cache")}
    with subprocess.Popen(
        command,
        env=os.environ | folders,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        errors="replace",
        start_new_session=True,
    ) as process:
        try:
            output = process.communicate(timeout=seconds)[0]
        except (subprocess.TimeoutExpired, KeyboardInterrupt):
            if sys.platform == "win32":
                subprocess.run(["taskkill", "/F", "/T", "/PID", str(process.pid)], check=False)
            else:
                os.killpg(process.pid, signal.SIGKILL)
            output = process.communicate()[0] + f"\nERROR: stopped, with a limit of {seconds} s\n"
    return process.returncode, re.sub(r"\x1b\[[0-9;]*m", "", output)


def complaints(output: str) -> list[str]:
    return [
        line for line in output.splitlines() if COMPLAINT.search(line) and not HARMLESS.search(line)
    ]


def project_files() -> dict[Path, Path]:
    """The copy's files, each with its original."""
    roots = {
        "addons": SOURCE / "godot/addons",
        "demo": SOURCE / "godot/demo",
        "tests": TESTS,
    }
    pages = {Path("docs", page.name): page for page in (SOURCE / "docs").glob("*.md")}
    return pages | {
        name / file.relative_to(root): file
        for name, root in roots.items()
        for file in root.rglob("*")
        if file.is_file()
    }


def import_key(files: dict[Path, Path]) -> str:
    """Changes when the editor has to look at the project again."""
    lines = []
    for path, file in sorted(files.items()):
        if path.suffix == ".gd":
            names = re.findall(r"^(?:class_name|extends) .*", file.read_text("utf-8"), re.MULTILINE)
            lines.append(f"{path} {names}")
        elif path.suffix in (".toml", ".png", ".svg"):
            lines.append(f"{path} {file.stat().st_mtime_ns}")
    return "\n".join(lines)


def copy_project(project: Path, files: dict[Path, Path]) -> None:
    for copy in [file for file in project.rglob("*") if file.is_file()]:
        path = copy.relative_to(project)
        original = path.with_suffix("") if path.suffix in (".uid", ".import") else path
        if path.parts[0] != ".godot" and original not in files:
            copy.unlink()
    for path, file in files.items():
        copy = project / path
        if not copy.exists() or not filecmp.cmp(file, copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(file, copy)
    plugins = '"res://addons/ecotone/plugin.cfg"'
    settings = (SOURCE / "godot/project.godot").read_text("utf-8")
    settings = settings.replace(plugins, plugins + ', "res://tests/harness/plugin.cfg"')
    settings += '\n[application]\nrun/main_scene="res://tests/harness/runner.tscn"\n'
    (project / "project.godot").write_text(settings, "utf-8")
    list_extension(project)


def list_extension(project: Path) -> None:
    """Godot aborts at the end of an import in which it first meets an extension."""
    (project / ".godot").mkdir(exist_ok=True)
    extension = "res://addons/ecotone/ecotone.gdextension\n"
    (project / ".godot/extension_list.cfg").write_text(extension, "utf-8")


def edit(godot: str, project: Path, home: Path, *task: str) -> None:
    """Has the editor do one thing to the project, without a complaint."""
    status, output = launch([godot, "--headless", "--path", str(project), *task], home, 300)
    if status != 0 or complaints(output):
        sys.exit(f"{output}\nFailed, with status {status}: {task[0]}")


def prepare(godot: str, project: Path, home: Path) -> None:
    files = project_files()
    copy_project(project, files)
    stamp, key = project / ".godot/import_key", import_key(files)
    if stamp.exists() and stamp.read_text("utf-8") == key:
        return
    edit(godot, project, home, "--import")
    stamp.write_text(key, "utf-8")


def find_template(godot: str) -> Path:
    """The release template that GODOT_TEMPLATE names, or that scripts/install-godot unpacks."""
    folder = Path(shutil.which(godot) or godot).resolve().parent
    unpacked = folder.parent / "root/usr/bin/godot-template-release"
    template = Path(os.environ.get("GODOT_TEMPLATE", unpacked))
    if not template.exists():
        advice = "name Godot's release template for Linux in GODOT_TEMPLATE."
        if os.environ.get("CI"):
            sys.exit(f"Failed: CI does not skip exported games; {advice}")
        print(f"Skipped: {advice}")
        sys.exit(SKIPPED)
    return template


def export_preset(godot: str) -> str:
    preset = (TESTS / "harness/export_presets.cfg").read_text("utf-8")
    return preset.replace("@TEMPLATE@", str(find_template(godot)))


def export_game(godot: str, project: Path, home: Path) -> Path:
    (project / "export_presets.cfg").write_text(export_preset(godot), "utf-8")
    game = project.parent / "game/game"
    shutil.rmtree(game.parent, ignore_errors=True)
    game.parent.mkdir()
    edit(godot, project, home, "--export-release", "Linux", str(game))
    return game


def engine_command(options: argparse.Namespace, project: Path, home: Path) -> list[str]:
    command = [options.godot, "--path", str(project)]
    if options.suite == "exported":
        command = [str(export_game(options.godot, project, home))]
    if options.suite == "no_threads":
        # The next run removes the file.
        (project / "override.cfg").write_text("[ecotone]\nuse_threads=false\n", "utf-8")
        log = options.build.resolve() / "tests/godot/libthread_log.so"
        command = ["env", f"LD_PRELOAD={log}", *command]
    if options.suite in ("headless", "exported", "no_threads"):
        command += ["--headless"]
    else:
        command = ["xvfb-run", "-a", "-s", "-screen 0 1600x900x24", *command]
        command += ["--audio-driver", "Dummy", "--rendering-method", options.renderer]
    if options.suite == "editor":
        command += ["--editor"]
    return [
        *command,
        "--",
        f"--suite={options.suite}",
        f"--only={options.only}",
        f"--without={options.without}",
        f"--build={options.build.resolve()}",
    ]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--only", default="", help="run tests whose file.method has this text")
    parser.add_argument("--without", default="", help="leave out those that have this text")
    parser.add_argument("--renderer", default="gl_compatibility")
    parser.add_argument("--godot", default=os.environ.get("GODOT", "godot"))
    parser.add_argument("--build", type=Path, default=SOURCE / "build/dev")
    parser.add_argument("--timeout", type=int, default=1000, help="in seconds")
    options = parser.parse_args()

    work = options.build.resolve() / "tests/godot"
    prepare(options.godot, work / "project", work / "home")
    command = engine_command(options, work / "project", work / "home")
    status, output = launch(command, work / "home", options.timeout)
    before, _, rest = output.partition(BEGIN)
    during, ended, after = rest.partition(END)
    if status != 0 or not ended or complaints(before + after):
        print(f"{output}\nFailed, with status {status}.", *complaints(before + after), sep="\n")
        return 1
    # The engine starts some of its own as it opens, which shows that they are logged.
    if options.suite == "no_threads" and (THREAD not in before or THREAD in during):
        print(f"{output}\nFailed: a test started a thread, or threads were not logged.")
        return 1
    print(*(line for line in output.splitlines() if line.startswith(("ok ", "note "))), sep="\n")
    return 0


if __name__ == "__main__":
    sys.exit(main())
