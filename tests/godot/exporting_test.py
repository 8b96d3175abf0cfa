"""What runs from the editor runs exported, in every export mode, or the export fails and says why.

The game in game/ prints a state hash for each way in which it reads the project's files.
"""

import re
import shutil
import unittest

import run
from project import GODOT, PLUGIN, Project

MAIN = '[application]\nrun/main_scene="res://main.tscn"\n'
PNGS = ["embedded", "preset", "binary", "level_2", "café #2", "unused"]
RAWS = ["from_base", "override", "joined_7"]
UNNAMED = "res://maps/unnamed.ecotone"
SAVES = ["res://maps/first.ecotone", "res://maps/second.map", "res://campaign/1.ecotone", UNNAMED]
NEVER_SHIPPED = ["res://art/unused.png", "res://other.toml", "res://drafts/draft.toml"]
SCENES = 'export_files=PackedStringArray("res://main.tscn", "res://binary.scn")'


class Exporting(unittest.TestCase):
    project: Project
    worlds: list[str]

    @classmethod
    def setUpClass(cls) -> None:
        project = cls.project = Project(cls)
        shutil.copytree(run.TESTS / "game", project.root, dirs_exist_ok=True)
        (project.root / ".gdignore").unlink()
        builder = shutil.move(project.root / "builder.gd", project.root.parent)
        for folder in ["art", "maps", "campaign"]:
            (project.root / folder).mkdir()
        for index, name in enumerate([f"{png}.png" for png in PNGS] + [f"{raw}.r16" for raw in RAWS]):
            shutil.copy(run.TESTS / f"recipes/ramp{name[-4:]}", project.root / "art" / name)
            # Without its sidecar an image would still load, with other values.
            project.write(f"art/{name}.json", f'{{"min": 0, "max": {index + 2}}}')
        project.write("rules/built_in.txt", 'extends = "base.txt"\n[world]\nseed = 5\n')
        project.write("other.toml", '[package]\nname = "another tool"\n')
        project.write("drafts/.gdignore", "")
        project.write("drafts/draft.toml", 'extends = "living"\n')
        project.configure([PLUGIN], MAIN)
        run.edit(GODOT, project.root, project.home, "--import")
        run.edit(GODOT, project.root, project.home, "--script", str(builder), "--", *SAVES)
        status, output = project.godot()
        cls.worlds = re.findall(r"^world \w+ \w{16}$", output, re.MULTILINE)
        assert status == 0 and len(cls.worlds) == 14 and not run.complaints(output), output

    def setUp(self) -> None:
        self.project.configure([PLUGIN], MAIN)
        self.project.keep_library_for("single")

    def check_runs(self, *settings: str, has_unnamed_map: bool) -> None:
        status, output = self.project.export(*settings)
        self.assertEqual((status, run.complaints(output)), (0, []), output)
        stored = re.findall(r"Storing File: (.*)", output)
        self.assertEqual([path for path in stored if stored.count(path) > 1], [])
        self.assertNotIn("autoload", self.project.read("project.godot"))
        status, output = self.project.play_exported("--", UNNAMED, *NEVER_SHIPPED)
        self.assertEqual((status, run.complaints(output)), (0, []), output)
        self.assertEqual(re.findall(r"^world .*", output, re.MULTILINE), self.worlds)
        shipped = re.findall(r"^has (.*) true", output, re.MULTILINE)
        self.assertEqual(shipped, [UNNAMED] if has_unnamed_map else [])

    def check_fails(self, reason: str, *settings: str, task: str = "--export-release") -> None:
        status, output = self.project.export(*settings, task=task)
        self.assertNotEqual(status, 0, output)
        self.assertRegex(output, f"ERROR: Ecotone: .*{reason}")

    def test_all_resources_from_a_new_checkout_with_the_plugin_off(self) -> None:
        self.project.configure([], MAIN)
        self.project.forget()
        self.check_runs(has_unnamed_map=True)

    def test_selected_scenes_with_the_plugin_off(self) -> None:
        self.project.configure([], MAIN)
        self.check_runs('export_filter="scenes"', SCENES, has_unnamed_map=False)

    def test_selected_resources(self) -> None:
        self.check_runs('export_filter="resources"', SCENES, has_unnamed_map=False)

    def test_a_dedicated_server_without_one_map(self) -> None:
        files = f'customized_files={{"res://": "strip", "{UNNAMED}": "remove"}}'
        server = ['export_filter="customized"', "dedicated_server=true", files]
        self.check_runs(*server, has_unnamed_map=False)

    def test_a_filter_excludes_a_map_but_not_what_a_recipe_needs(self) -> None:
        filters = 'exclude_filter="*/unnamed.*, rules/buildings.toml, art/from_base.*"'
        self.check_runs(filters, 'include_filter="*.json"', has_unnamed_map=False)

    def test_a_file_outside_the_project_fails_it(self) -> None:
        self.project.write("../shared.toml", 'extends = "living"\n')
        self.project.write("outside.toml", 'extends = "../shared.toml"\n')
        self.addCleanup((self.project.root / "outside.toml").unlink)
        self.check_fails(r"outside\.toml' names 'res://\.\./shared\.toml'")

    def test_excluding_the_library_fails_it(self) -> None:
        self.check_fails(r"excludes '.*ecotone\.gdextension'", 'exclude_filter="*.gdextension"')

    def test_a_platform_without_a_library_fails_it(self) -> None:
        self.project.keep_library_for("editor")
        self.check_fails(r"no native library for Linux \(x86_64\)")

    def test_a_pack_for_such_a_platform_fails_too(self) -> None:
        advice = r"no native library for Web.*turn on Extensions Support"
        self.check_fails(advice, 'platform="Web"', task="--export-pack")


if __name__ == "__main__":
    run.find_template(GODOT)
    unittest.main()
