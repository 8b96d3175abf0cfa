"""Builds without image import, and without the font. It reuses the objects in ECOTONE_BUILD."""

import json
import os
import re
import shlex
import subprocess
import sys
import unittest

from user import HERE, SOURCE, User

RELEASED = SOURCE / "tests/released/0.1"
CONFIGURE = ["cmake", "-GNinja", "--no-warn-unused-cli"]
WITHOUT_IMAGE_LIBRARIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in "PNG ZLIB JPEG TIFF OpenEXR nlohmann_json".split()
]


class Light(User):
    def refusal(self, *command):
        done = subprocess.run(command, cwd=self.home, capture_output=True, text=True)
        self.assertNotEqual(done.returncode, 0, command)
        return " ".join((done.stdout + done.stderr).split())

    def test_the_core_works_without_image_import(self):
        launcher = f"-DCMAKE_CXX_COMPILER_LAUNCHER={sys.executable};-B;{HERE / 'reuse_object.py'}"
        options = [launcher, *WITHOUT_IMAGE_LIBRARIES, *shlex.split(os.environ["ECOTONE_OPTIONS"])]
        self.call(*CONFIGURE, "-S", SOURCE, "-B", "build", "-DECOTONE_BUILD_IMPORT=OFF", *options)
        # The add-on's library would replace the one in the checkout.
        self.call("cmake", "--build", "build", "--target", "ecotone", "ecotone_c")
        self.call("cmake", "--install", "build", "--prefix", "installed")
        (library,) = self.home.glob("installed/**/libecotone_c.so")
        symbols = self.call("nm", "-D", "--undefined-only", library)
        self.assertIn("ZSTD_", symbols)
        self.assertNotRegex(symbols, r"png_|jpeg_|TIFF|WebP|Imf_|\b(uncompress|inflate)\b|import_image")

        game = [*CONFIGURE, "-S", HERE / "light_game", "-B", "game", *WITHOUT_IMAGE_LIBRARIES]
        self.call(*game, f"-DCMAKE_PREFIX_PATH={self.home}/installed")
        self.call("cmake", "--build", "game")
        self.assertRegex(
            self.call("game/light_game", SOURCE / "tests/godot/recipes/painted.toml"),
            r"painted\.toml:\d+:\d+: cannot import '.*ramp\.\w+': .*ECOTONE_BUILD_IMPORT=ON",
        )
        # Its recipe names an image, but the save holds the imported cells.
        runs = json.loads((RELEASED / "expected.json").read_text())
        (run,) = [run for run in runs if run["arguments"] == ["generate", "painted.ecotone"]]
        state = self.call("game/light_game", RELEASED / "painted.ecotone").strip()
        self.assertEqual(state, run["expected"]["state_hash"])
        self.assertIn("'import' needs ECOTONE_BUILD_IMPORT", self.refusal(*game, "-DCOMPONENTS=import"))

    def test_only_the_optional_targets_include_image_libraries(self):
        """This machine has their headers, so a build alone would not notice."""
        names = r"(png|zlib|jpeglib|tiffio|stb_image|half)\.h|webp/|Imf|Imath|nlohmann/"
        header = re.compile(rf"#\s*include\s*<({names})")
        users = {
            "/".join(file.relative_to(SOURCE).parts[:2])
            for folder in ("include", "src", "capi", "godot/native")
            for file in (SOURCE / folder).rglob("*.[ch]*")
            if header.search(file.read_text("utf-8"))
        }
        self.assertEqual(users, {"src/import", "src/export"})

    def test_only_a_game_that_links_exports_needs_the_font(self):
        game = [*CONFIGURE, "-S", HERE / "light_game", "-B", "game", f"-DECOTONE_SOURCE={SOURCE}"]
        self.call(*game, f"-DECOTONE_FONT={SOURCE / 'LICENSE'}")
        plan = self.call("ninja", "-C", "game", "-t", "commands", "all")
        self.assertRegex(plan, r"ecotone_import\.dir\S+ .*libecotone\.a")
        self.assertNotIn("ECOTONE_FONT", plan)
        advice = "set ECOTONE_FONT to the full path"
        self.assertIn(advice, self.refusal("cmake", "--build", "game", "--target", "ecotone_export_font"))
        self.assertIn("ECOTONE_FONT", self.call("ninja", "-C", "game", "-t", "commands", "ecotone_export"))
        self.assertIn(advice, self.refusal(*game, "-DECOTONE_INSTALL=ON"))


if __name__ == "__main__":
    unittest.main()
