"""Turns each C++ sample into a test in the Scene of scene.hpp, and writes them to the file named."""

import re
import sys
from pathlib import Path

sys.dont_write_bytecode = True
import pages  # noqa: E402

INCLUDE = re.compile(r"^#include .*", re.MULTILINE)
includes, tests = {"#include <cassert>", '#include "scene.hpp"'}, []
for sample in pages.samples_in("cpp"):
    includes.update(INCLUDE.findall(sample.text))
    name = re.sub(r"\W", "_", sample.place)
    tests.append(f"TEST_F(Scene, {name}) {{")
    tests += [f'write("{file}", R"~({text})~");' for file, text in pages.files_of(sample.page).items()]
    if sample.preset:
        tests.append(f'world = ecotone::World(ecotone::Recipe::preset("{sample.preset}"));')
    tests += [f'#line {sample.line} "{sample.page}"', INCLUDE.sub("", sample.text), "}"]
Path(sys.argv[1]).write_text("\n".join([*sorted(includes), *tests, ""]), "utf-8")
