"""Uses the packages in ECOTONE_PACKAGES. scripts/test-packages makes them, and runs this."""

import configparser
import os
import re
import shlex
import shutil
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

from user import HERE, SOURCE, User

C_EXAMPLE = SOURCE / "examples/c/fortress.c"
LINUX_RUNTIMES = r"lib(c|m|gcc_s|stdc\+\+)\.so\.\d|ld-linux-.*"
# Hides them from CMake, as on a machine that lacks them.
WITHOUT_DEPENDENCIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in "fmt hwy tomlplusplus zstd ZLIB PNG tinyexr TinyGLTF pugixml".split()
]


@dataclass
class Platform:
    name: str
    tools: str
    runner: tuple
    runtimes: str


PLATFORMS = [
    Platform("linux-x86_64", "x86_64-linux-gnu-{}", (), LINUX_RUNTIMES),
    Platform("linux-arm64", "aarch64-linux-gnu-{}", ("qemu-aarch64",), LINUX_RUNTIMES),
    Platform("windows-x86_64", "x86_64-w64-mingw32-{}", ("wine",), r"(KERNEL32|msvcrt)\.dll"),
]


def package(pattern):
    (found,) = Path(os.environ["ECOTONE_PACKAGES"]).glob(pattern)
    return found


class PackageUser(User):
    def exports(self, platform, library):
        if library.suffix == ".dll":
            headers = self.call(platform.tools.format("objdump"), "-p", library)
            names = headers.partition("[Ordinal/Name Pointer] Table\n")[2].partition("\n\n")[0]
        else:
            names = self.call(platform.tools.format("nm"), "-D", "--defined-only", library)
        return {line.split()[-1] for line in names.splitlines()}

    def check_needs_only_runtimes(self, platform, file, *others):
        headers = self.call(platform.tools.format("objdump"), "-p", file)
        needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
        self.assertTrue(needed)
        for name in set(needed) - set(others):
            self.assertRegex(name, f"^({platform.runtimes})$")
        self.assertNotIn(str(SOURCE), "".join(re.findall("R(?:UN)?PATH.*", headers)))
        # docs/building.md promises these.
        for family, newest in [("GLIBC", (2, 35)), ("GLIBCXX", (3, 4, 30))]:
            for version in re.findall(rf" {family}_([\d.]+)", headers):
                self.assertLessEqual(tuple(map(int, version.split("."))), newest, family)

    def check_licences(self, folder, *holders):
        self.assertEqual((folder / "LICENSE").read_text(), (SOURCE / "LICENSE").read_text())
        notices = (folder / "THIRD_PARTY.txt").read_text("utf-8")
        in_the_core = ["Victor Zverovich", "Yann Collet", "Industrial Light & Magic", "Niels Lohmann"]
        for holder in [*in_the_core, *holders]:
            self.assertIn(holder, notices)

    def compile(self, platform, *arguments):
        compiler = platform.tools.format("gcc-posix" if platform.runner == ("wine",) else "gcc")
        self.call(compiler, *arguments, "-o", "program.exe")
        return [*platform.runner, "./program.exe"]


class Installed(PackageUser):
    def check_package(self, prefix):
        self.check_installed(prefix, *WITHOUT_DEPENDENCIES)
        holders = ["Arseny Kapoulkine", "Sean Barrett", "Public Software Group", "Open Font License"]
        self.check_licences(prefix / "share/doc/ecotone", *holders)
        self.check_needs_only_runtimes(PLATFORMS[0], prefix / "bin/ecotone", "libcgif.so.0")
        self.assertIn(f"libcgif.so.0 => {prefix}/", self.call("ldd", prefix / "bin/ecotone"))
        self.check_needs_only_runtimes(PLATFORMS[0], prefix / "lib/libecotone_c.so")

        folders = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
        flags = self.call("pkg-config", "--cflags", "--libs", "ecotone_c", env=os.environ | folders)
        program = self.compile(PLATFORMS[0], C_EXAMPLE, *shlex.split(flags))
        self.assertIn("farmland", self.call(*program, env=os.environ | folders))

    def test_the_tarball(self):
        self.call("tar", "-xf", package("*.tar.gz"))
        (prefix,) = self.home.iterdir()
        self.check_package(prefix)

    def test_the_deb(self):
        self.call("apt-get", "--simulate", "install", package("*.deb"), quiet=False)
        root = self.home / "root"
        (root / "var/lib/dpkg").mkdir(parents=True)
        # This root has no C library of its own, and dpkg wants ldconfig on the PATH.
        dpkg = ["dpkg", f"--root={root}", "--log=dpkg.log", "--force-depends,not-root,bad-path"]
        self.call(*dpkg, "--install", package("*.deb"), quiet=False)
        self.check_package(root / "usr")
        self.call(*dpkg, "--remove", "ecotone", quiet=False)
        self.assertFalse((root / "usr").exists())


class CZip(PackageUser):
    def test_the_example_makes_one_world_on_every_platform(self):
        self.call("unzip", "-q", package("ecotone-c-*.zip"))
        (top,) = self.home.iterdir()
        self.check_licences(top, "mingw-w64")
        header = "".join(file.read_text("utf-8") for file in (top / "include").iterdir())
        declared = set(re.findall(r"^ECOTONE_API [^(;]*?(\w+)\(", header, re.MULTILINE))
        outputs = set()
        for platform in PLATFORMS:
            with self.subTest(platform.name):
                folder = top / platform.name
                (library,) = [*folder.glob("*.so.*"), *folder.glob("*.dll")]
                self.assertEqual(self.exports(platform, library), declared)
                self.check_needs_only_runtimes(platform, library)
                flags = [f"-I{top}/include", f"-L{folder}", "-lecotone_c", "-Wl,-rpath,$ORIGIN"]
                shutil.copy(library, self.home)
                outputs.add(self.call(*self.compile(platform, C_EXAMPLE, *flags)))
        self.assertEqual(len(outputs), 1, outputs)
        self.assertIn("farmland", outputs.pop())


class GodotZip(PackageUser):
    def setUp(self):
        super().setUp()
        self.call("unzip", "-q", package("ecotone-godot-*.zip"))
        self.addon = self.home / "addons/ecotone"

    def read_settings(self, name):
        settings = configparser.ConfigParser()
        settings.read(self.addon / name)
        return settings

    def test_its_layout(self):
        self.assertEqual({path.name for path in self.home.iterdir()}, {"addons", "ECOTONE.md"})
        self.check_licences(self.addon, "mingw-w64")
        version = self.read_settings("plugin.cfg")["plugin"]["version"].strip('"')
        self.assertEqual(package("ecotone-godot-*.zip").name, f"ecotone-godot-{version}.zip")

    def test_each_library_stands_alone_and_loads(self):
        libraries = self.read_settings("ecotone.gdextension")["libraries"]
        for platform in PLATFORMS:
            with self.subTest(platform.name):
                tags = platform.name.replace("-", ".") + ".single"
                library = self.addon / libraries[tags].strip('"')
                self.assertEqual(self.exports(platform, library), {"ecotone_godot_init"})
                self.check_needs_only_runtimes(platform, library)
                flags = ["-std=c++20", "-fno-exceptions"]
                loader = self.compile(platform, *flags, HERE / "loader/load_add_on.cpp")
                self.call(*loader, library, quiet=False)

    def test_the_tutorial_in_a_new_project_and_as_an_exported_game(self):
        tutorial = [sys.executable, SOURCE / "tests/godot/tutorial.py", "--addon", self.addon]
        self.call(*tutorial)
        self.call(*tutorial, "--exported")


class Subproject(User):
    def publish(self):
        """A repository of the checkout as it is now, with its uncommitted changes."""
        self.call("git", "init", "-q", "--bare", "ecotone.git")
        git = ["git", f"--git-dir={self.home}/ecotone.git", f"--work-tree={SOURCE}"]
        git += ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        self.call(*git, "add", "--all", quiet=False)
        self.call(*git, "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "Release")
        self.call(*git, "tag", "release")
        return f"file://{self.home}/ecotone.git"

    def test_fetch_content_from_a_git_url_and_then_add_subdirectory(self):
        self.call("tar", "-xf", package("*.tar.gz"), "--strip-components=1")
        shutil.copytree(HERE / "game", self.home / "game")
        quick = ["-DCMAKE_CXX_COMPILER=clang++-19", "-DECOTONE_PRECOMPILE_HEADERS=ON"]
        for url in [self.publish(), ""]:
            self.call("cmake", "-GNinja", "-S", "game", "-B", "build", f"-DURL={url}", *quick)
            self.call("cmake", "--build", "build")
            self.check_fortress(self.home / "build/fortress", self.home / "bin/ecotone")
            self.call("cmake", "--install", "build", "--prefix", "installed")
            self.assertFalse((self.home / "installed").exists(), "it installs itself with the game")


if __name__ == "__main__":
    unittest.main()
