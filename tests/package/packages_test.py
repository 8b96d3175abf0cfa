"""Uses the packages in ECOTONE_PACKAGES, which are for ECOTONE_PLATFORMS.

scripts/test-packages makes them, and runs this.
"""

import configparser
import hashlib
import os
import re
import shlex
import shutil
import subprocess
import sys
import unittest
from dataclasses import dataclass
from pathlib import Path

from user import HERE, SOURCE, User

C_EXAMPLE = SOURCE / "examples/c/fortress.c"
CHOSEN = os.environ["ECOTONE_PLATFORMS"].split()
# Hides them from CMake, as on a machine that lacks them.
WITHOUT_DEPENDENCIES = [
    f"-DCMAKE_DISABLE_FIND_PACKAGE_{name}=ON"
    for name in "fmt hwy tomlplusplus zstd ZLIB PNG JPEG TIFF OpenEXR TinyGLTF pugixml".split()
]


@dataclass
class Platform:
    name: str
    tools: str
    runner: tuple
    runtimes: str
    # docs/platforms.md promises these.
    glibc: tuple = (2, 28)


GLIBC = r"lib(c|m|dl|pthread)\.so\.\d|ld-linux-.*"
DEBIAN = Platform("debian", "x86_64-linux-gnu-{}", (), GLIBC + r"|lib(gcc_s|stdc\+\+)\.so\.\d", (2, 35))
WINDOWS = Platform("windows-x86_64", "x86_64-w64-mingw32-{}", ("wine",), r"(KERNEL32|msvcrt)\.dll")
IN_ZIPS = [
    Platform("linux-x86_64", "x86_64-linux-gnu-{}", (), GLIBC),
    Platform("linux-arm64", "aarch64-linux-gnu-{}", ("qemu-aarch64",), GLIBC),
    WINDOWS,
]
PLATFORMS = [platform for platform in IN_ZIPS if platform.name in CHOSEN]
RUNTIME_HOLDERS = {"mingw-w64" if name.startswith("windows") else "LLVM" for name in set(CHOSEN) - {"debian"}}
PROGRAM_HOLDERS = ["Arseny Kapoulkine", "Sean Barrett", "Public Software Group", "Open Font License"]


def needs(*platforms):
    return unittest.skipUnless(set(platforms) <= set(CHOSEN), f"ECOTONE_PLATFORMS lacks one of {platforms}")


def declared_functions(folder):
    header = "".join(file.read_text("utf-8") for file in (folder / "include").iterdir())
    return set(re.findall(r"^ECOTONE_API [^(;]*?(\w+)\(", header, re.MULTILINE))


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

    def check_needs_only_runtimes(self, platform, file):
        headers = self.call(platform.tools.format("objdump"), "-p", file)
        needed = re.findall(r"(?:NEEDED|DLL Name:) +(\S+)", headers)
        self.assertTrue(needed)
        for name in needed:
            self.assertRegex(name, f"^({platform.runtimes})$")
        self.assertNotIn(str(SOURCE), "".join(re.findall("R(?:UN)?PATH.*", headers)))
        for family, newest in [("GLIBC", platform.glibc), ("GLIBCXX", (3, 4, 30))]:
            for version in re.findall(rf" {family}_([\d.]+)", headers):
                self.assertLessEqual(tuple(map(int, version.split("."))), newest, family)

    def check_licences(self, folder, *holders):
        self.assertEqual((folder / "LICENSE").read_text(), (SOURCE / "LICENSE").read_text())
        notices = (folder / "THIRD_PARTY.txt").read_text("utf-8")
        in_the_core = ["Victor Zverovich", "Yann Collet", "the OpenEXR Project", "Niels Lohmann"]
        for holder in [*in_the_core, *holders]:
            self.assertIn(holder, notices)

    def compile(self, platform, *arguments):
        compiler = platform.tools.format("gcc-posix" if platform.runner == ("wine",) else "gcc")
        self.call(compiler, *arguments, "-o", "program.exe")
        return [*platform.runner, "./program.exe"]


@needs("debian")
class Installed(PackageUser):
    def check_package(self, prefix):
        self.check_installed(prefix, *WITHOUT_DEPENDENCIES)
        self.check_licences(prefix / "share/doc/ecotone", *PROGRAM_HOLDERS)
        self.check_needs_only_runtimes(DEBIAN, prefix / "bin/ecotone")
        self.check_needs_only_runtimes(DEBIAN, prefix / "lib/libecotone_c.so")

        folders = {"PKG_CONFIG_PATH": f"{prefix}/lib/pkgconfig", "LD_LIBRARY_PATH": f"{prefix}/lib"}
        flags = self.call("pkg-config", "--cflags", "--libs", "ecotone_c", env=os.environ | folders)
        program = self.compile(DEBIAN, C_EXAMPLE, *shlex.split(flags))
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


@needs("windows-x86_64", "debian")
class WindowsProgram(PackageUser):
    def setUp(self):
        super().setUp()
        self.call("unzip", "-q", package("ecotone-*-windows-x86_64.zip"))
        (self.top,) = self.home.iterdir()
        self.call("tar", "-xf", package("*.tar.gz"), "--strip-components=1")
        self.programs = {"windows": ["wine", self.top / "ecotone.exe"], "linux": [self.home / "bin/ecotone"]}

    def test_it_stands_alone_and_does_its_main_job(self):
        self.check_licences(self.top, "mingw-w64", *PROGRAM_HOLDERS)
        self.check_needs_only_runtimes(WINDOWS, self.top / "ecotone.exe")
        self.check_main_job(*self.programs["windows"])

    def results(self, system, commands):
        """What the commands print and write, in a folder of their own."""
        folder = self.home / system
        (folder / "Späße 世界").mkdir(parents=True)
        # As PowerShell's > writes it.
        recipe = '\ufeffextends = "frontier"\r\nworld.size = [64, 48] # Größe\r\n'
        (folder / "Späße 世界/карта.toml").write_bytes(recipe.encode("utf-16-le"))
        (folder / "ошибка.toml").write_text('extends = "living"\nfields.a = "größe"\n', "utf-8")
        for sample in ("plasma_dwaa.exr", "gdal_float_tiles.tif"):
            shutil.copy(SOURCE / "tests/image/samples" / sample, folder / f"高{sample}")
        inputs = 'input.a.file = "高plasma_dwaa.exr"\ninput.b.file = "高gdal_float_tiles.tif"\n'
        (folder / "real.toml").write_text(f"world.size = [24, 20]\n{inputs}[biome.only]\n", "utf-8")
        (folder / "война.toml").write_text("", "utf-8")
        (folder / "画.toml").write_text('world.size = [9, 9]\ninput.a.file = "ü.png"\n[biome.only]\n', "utf-8")
        found = {}
        for command in commands:
            words = [*self.programs[system], *shlex.split(command)]
            done = subprocess.run(words, cwd=folder, capture_output=True, timeout=600)
            # Progress lines depend on the time taken.
            errors = done.stderr.replace(b"\r\n", b"\n") if done.returncode else b""
            found[command] = (done.returncode, done.stdout, errors)
        files = [file for file in folder.rglob("*") if file.is_file()]
        return found | {str(file.relative_to(folder)): file.read_bytes() for file in files}

    def test_it_writes_the_bytes_of_linux_under_any_name(self):
        kinds = "gif png csv ecotone glb tmx tmj exr r16".split()
        outputs = " ".join(f"-o 地图.{kind}" for kind in kinds)
        commands = [
            f"simulate 'Späße 世界/карта.toml' --ticks 3 --json {outputs} --png16 ü.png --splat ß.png",
            "generate 地图.ecotone --layer biome -o é.png --json",
            "generate empire --seed 5 -o empire.png -o empire.glb --edges edges.csv --json",
            "explain 地图.ecotone --cell 10,12",
            "generate real.toml -o real.csv",
            "simulate 地图.ecotone --scenario война.toml --ticks 1 -o 地图.ecotone",
            "presets living",
            "generate 画.toml -o ü.png",
            "check ошибка.toml",
        ]
        windows, linux = (self.results(system, commands) for system in self.programs)
        self.assertEqual([linux[command][0] for command in commands], [0, 0, 0, 0, 0, 0, 0, 1, 1])
        self.assertIn(b"this command reads that file", linux[commands[-2]][2])
        self.assertIn('fields.a = "größe"'.encode(), linux[commands[-1]][2])
        self.assertEqual(set(windows), set(linux))
        self.assertEqual([name for name in linux if windows[name] != linux[name]], [])


@needs("macos")
class MacLibraries(PackageUser):
    """They cannot run here, so this reads what macOS checks before it loads a library."""

    def check_library(self, library, exports):
        self.assertEqual(set(self.call("llvm-lipo-19", "-archs", library).split()), {"arm64", "x86_64"})
        for processor in ("arm64", "x86_64"):
            self.call("llvm-lipo-19", library, "-thin", processor, "-output", "half")

            def dump(part):
                return self.call("llvm-objdump-19", "--macho", part, "half")

            exported = re.findall(r"^0x\w+ +_(\S+)", dump("--exports-trie"), re.MULTILINE)
            self.assertEqual(set(exported), exports)
            used = re.findall(r"^\t(\S+)", dump("--dylibs-used"), re.MULTILINE)
            self.assertEqual(used, [f"@rpath/{library.name}", "/usr/lib/libSystem.B.dylib"])
            commands = dump("--private-headers")
            self.assertIn("minos 11.0", commands)
            self.assertIn("sectname __unwind_info", commands)
            start = int(re.search(r"LC_CODE_SIGNATURE\s+cmdsize \d+\s+dataoff (\d+)", commands)[1])
            content = (self.home / "half").read_bytes()
            pages = [content[at : min(at + 4096, start)] for at in range(0, start, 4096)]
            hashes = b"".join(hashlib.sha256(page).digest() for page in pages)
            self.assertTrue(hashes in content[start:], "the signature is not that of the content")

    def test_the_add_on(self):
        self.call("unzip", "-q", package("ecotone-godot-*.zip"))
        self.check_library(self.home / "addons/ecotone/bin/macos/libecotone.dylib", {"ecotone_godot_init"})

    def test_the_c_library(self):
        self.call("unzip", "-q", package("ecotone-c-*.zip"))
        (top,) = self.home.iterdir()
        self.check_library(top / "macos/libecotone_c.dylib", declared_functions(top))


@unittest.skipUnless(PLATFORMS, "ECOTONE_PLATFORMS has none that the zips are for")
class CZip(PackageUser):
    def test_the_example_makes_one_world_on_every_platform(self):
        self.call("unzip", "-q", package("ecotone-c-*.zip"))
        (top,) = self.home.iterdir()
        self.check_licences(top, *RUNTIME_HOLDERS)
        outputs = set()
        for platform in PLATFORMS:
            with self.subTest(platform.name):
                folder = top / platform.name
                (library,) = [*folder.glob("*.so.*"), *folder.glob("*.dll")]
                self.assertEqual(self.exports(platform, library), declared_functions(top))
                self.check_needs_only_runtimes(platform, library)
                listing = "-p" if platform is WINDOWS else "-T"
                imports = self.call(platform.tools.format("objdump"), listing, library)
                self.assertRegex(imports, r"\bmemset\b", "it has a slow copy of the system's function")
                flags = [f"-I{top}/include", f"-L{folder}", "-lecotone_c", "-Wl,-rpath,$ORIGIN"]
                shutil.copy(library, self.home)
                outputs.add(self.call(*self.compile(platform, C_EXAMPLE, *flags)))
        self.assertEqual(len(outputs), 1, outputs)
        self.assertIn("farmland", outputs.pop())


@unittest.skipUnless(PLATFORMS, "ECOTONE_PLATFORMS has none that the zips are for")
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
        self.check_licences(self.addon, *RUNTIME_HOLDERS)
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

    @needs("web")
    def test_the_web_library_shares_no_cpp_with_godot(self):
        """Godot's copies of the C++ runtime abort where the add-on's would throw."""
        libraries = self.read_settings("ecotone.gdextension")["libraries"]
        (file,) = [file.strip('"') for tags, file in libraries.items() if tags.startswith("web.")]
        script = "const module = new WebAssembly.Module(fs.readFileSync(process.argv[1]));"
        script += "WebAssembly.Module.imports(module).map((each) => each.name).join(' ')"
        imports = self.call("node", "--print", script, self.addon / file).split()
        self.assertIn("malloc", imports)
        self.assertEqual([name for name in imports if re.match("_Z|__cpp_|__cxa_(?!atexit)", name)], [])

    @needs("linux-x86_64")
    def test_the_tutorial_in_a_new_project_and_as_an_exported_game(self):
        tutorial = [sys.executable, SOURCE / "tests/godot/tutorial.py", "--addon", self.addon]
        self.call(*tutorial)
        self.call(*tutorial, "--exported")


@needs("debian")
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
