#!/usr/bin/env python3
"""Exports the tests for the web, and runs a suite in Chromium. docs/platforms.md says what it needs."""

import argparse
import functools
import http.server
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

import run

PRESET = """[preset.0]
name="Web"
platform="Web"
runnable=true
export_filter="all_resources"
include_filter="*.txt"
exclude_filter=""
script_export_mode=0

[preset.0.options]
custom_template/debug={template}
variant/extensions_support=true
variant/thread_support=false
"""
CONSOLE = re.compile(r':CONSOLE[:(]\d+\)?\] "(.*?)(", source: .*)?$')


class QuietFiles(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def export(options, work):
    project, site = work / "project", work / "site"
    run.prepare(options.godot, project, work / "home")
    shutil.copytree(options.libraries, project / "addons/ecotone/bin/web")
    preset = PRESET.format(template=json.dumps(str(options.template.resolve())))
    (project / "export_presets.cfg").write_text(preset, "utf-8")
    site.mkdir()
    page = site / "index.html"
    run.edit(options.godot, project, work / "home", "--export-debug", "Web", str(page))
    words = ["--", f"--suite={options.suite}", f"--only={options.only}", f"--without={options.without}"]
    # Software rendering would take most of the time.
    arguments = json.dumps(["--disable-render-loop", *words])
    page.write_text(page.read_text("utf-8").replace('"args":[]', f'"args":{arguments}'), "utf-8")
    return site


def last_line(address, profile, seconds):
    """Prints the page's console, up to the harness's last line. Returns that, if it came."""
    command = [os.environ.get("CHROMIUM", "chromium"), f"--user-data-dir={profile}", "--headless"]
    command += ["--enable-logging=stderr", "--enable-unsafe-swiftshader", "--no-first-run"]
    command += ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    command += ["--no-sandbox"] if os.geteuid() == 0 else []
    with subprocess.Popen(
        [*command, address], stderr=subprocess.PIPE, text=True, errors="replace", start_new_session=True
    ) as browser:
        stop = functools.partial(os.killpg, browser.pid, signal.SIGKILL)
        timer = threading.Timer(seconds, stop)
        timer.start()
        try:
            for message in filter(None, map(CONSOLE.search, browser.stderr)):
                print(message[1], flush=True)
                if message[1].startswith((run.END, "Uncaught")):
                    return message[1]
            return ""
        finally:
            timer.cancel()
            stop()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("template", type=Path, help="such as Godot's web_dlink_nothreads_debug.zip")
    parser.add_argument("suite", choices=["exported", "no_threads"])
    parser.add_argument("--only", default="", help="run tests whose file.method has this text")
    parser.add_argument("--without", default="", help="leave out those that have this text")
    parser.add_argument("--godot", default=os.environ.get("GODOT", "godot"))
    parser.add_argument("--libraries", type=Path, default=run.SOURCE / "build/web/godot/bin/web")
    parser.add_argument("--timeout", type=int, default=1000, help="in seconds")
    options = parser.parse_args()

    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as work:
        files = functools.partial(QuietFiles, directory=export(options, Path(work)))
        server = http.server.ThreadingHTTPServer(("127.0.0.1", 0), files)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        ending = last_line(f"http://127.0.0.1:{server.server_port}/", f"{work}/profile", options.timeout)
    return 0 if re.fullmatch(rf"{run.END}: [1-9]\d* ran, 0 failed", ending) else 1


if __name__ == "__main__":
    sys.exit(main())
