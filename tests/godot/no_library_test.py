"""On a platform with no native library the editor shows one message, and nothing is lost."""

import re
import shutil
import tempfile
import unittest

import run
from project import GODOT, PLUGIN, Project

SCENE = "tests/released/0.1/scene.tscn"
DRIVER = "res://addons/driver/plugin.cfg"
MESSAGE = "native library is missing"
# Godot logs these each time that it tries to load the extension.
FROM_GODOT = re.compile(
    r"ERROR: (No GDExtension library found|GDExtension dynamic library not found"
    r'|Error loading extension|Condition "!FileAccess::exists\(path\)")'
)
# Godot 4.6 aborts if its main thread stalls for a few milliseconds just after starting the thread that
# regenerates script documentation, which is then joined before its handle is stored. A missing library
# makes the editor start that thread when every script is loaded, so that it ends at once.
GODOT_THREAD_RACE = "instance of 'std::system_error'\n  what():  Invalid argument"
# A game's own script, which names a native class and has an exported list of nodes.
SCRIPT = """extends Node

@export var worlds: Array[EcotoneWorld]


func size_of(world: EcotoneWorld) -> Vector2i:
	var grid: EcotoneGrid = world.get_grid()
	var size := grid.get_size()
	return size
"""
NODE = """
[node name="Game" type="Node" parent="." unique_id=1 node_paths=PackedStringArray("worlds")]
script = ExtResource("game")
worlds = [NodePath("../World")]
"""
PLAYER = """extends Node


func _ready() -> void:
	var root: Node = load("res://tests/released/0.1/scene.tscn").instantiate()
	add_child(root)
	await get_tree().process_frame
	var world: EcotoneWorld = root.get_node("World")
	world.step(10)
	print("hash ", world.get_state_hash())
	get_tree().quit()
"""
PLAYER_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://player.gd" id="1"]
[node name="Player" type="Node"]
script = ExtResource("1")
"""
MAIN = '[application]\nrun/main_scene="res://player.tscn"\n'
AUTOLOAD = '[autoload]\nGame="*res://game.gd"\n'


def ours(output: str) -> list[str]:
    return [line for line in run.complaints(output) if not FROM_GODOT.match(line)]


def released_hash() -> str:
    return re.findall(r'"World": "(\w+)"', (run.TESTS / "headless/released_test.gd").read_text())[0]


def contents(scene: str) -> list[str]:
    """The scene's lines, without the references to files, which the editor may order and number."""
    return [line for line in scene.splitlines() if line and not line.startswith("[ext_resource")]


class NoLibrary(unittest.TestCase):
    def setUp(self) -> None:
        project = self.project = Project(type(self))
        shutil.copytree(run.TESTS / "released", project.root / "tests/released")
        shutil.copytree(run.TESTS / "no_library", project.root / "addons/driver")
        project.write("game.gd", SCRIPT)
        project.write("player.gd", PLAYER)
        project.write("player.tscn", PLAYER_SCENE)
        # Godot stored the erased cells of the tile map's preview, and drops them when it loads.
        scene = re.sub(r'tile_map_data = \S*/////\S*\n', "", project.read(SCENE))
        scene = scene.replace("\n[connection", NODE + "\n[connection", 1)
        script = '[ext_resource type="Script" path="res://game.gd" id="game"]\n'
        self.scene = scene.replace("[ext_resource", script + "[ext_resource", 1)
        project.keep_library_for("template")

    def run_editor(self) -> tuple[int, str]:
        """If Godot's own race aborts it, tries once more from the same files."""
        project = self.project
        editor = ["xvfb-run", "-a", GODOT, "--editor", "--path", str(project.root)]
        editor += ["--audio-driver", "Dummy", "--rendering-method", "gl_compatibility"]
        editor += ["--", f"res://{SCENE}"]
        with tempfile.TemporaryDirectory() as before:
            shutil.copytree(project.root, before, dirs_exist_ok=True)
            status, output = run.launch(editor, project.home, 300)
            if GODOT_THREAD_RACE not in output:
                return status, output
            shutil.rmtree(project.root)
            shutil.copytree(before, project.root)
        return run.launch(editor, project.home, 300)

    def open_and_save(self) -> list[str]:
        """Checks that the editor loses nothing, and returns what was logged beside Godot's lines."""
        project = self.project
        project.write(SCENE, self.scene)
        plugins = re.findall(r"res://[\w/]*plugin\.cfg", project.read("project.godot"))
        status, output = self.run_editor()
        self.assertEqual(status, 0, output)
        saved = contents(project.read(SCENE))
        saved.remove('editor_description = "saved"')
        self.assertEqual(saved, contents(self.scene), output)
        self.assertCountEqual(re.findall(r"res://[\w/]*plugin\.cfg", project.read("project.godot")), plugins)
        self.assertRegex(output, f"node warning: .*{MESSAGE}")
        return ours(output)

    def check_one_message(self, logged: list[str]) -> None:
        self.assertEqual(len(logged), 1, logged)
        self.assertIn(MESSAGE, logged[0])

    def check_plays(self, status: int, output: str) -> None:
        self.assertEqual((status, run.complaints(output)), (0, []), output)
        self.assertIn(f"hash {released_hash()}", output)

    def test_editing_exporting_and_then_getting_a_library(self) -> None:
        project = self.project
        project.configure([DRIVER, PLUGIN], MAIN)
        self.check_one_message(self.open_and_save())

        status, output = project.export()
        self.assertEqual(status, 0, output)
        self.check_one_message(ours(output))
        self.check_plays(*project.play_exported())
        status, output = project.godot()
        self.assertRegex(output, f"ERROR: Ecotone's {MESSAGE}")
        self.assertNotIn("SCRIPT ERROR", output)

        project.keep_library_for("single")
        run.edit(GODOT, project.root, project.home, "--import")
        self.assertEqual(list(project.root.glob("addons/ecotone/no_library/*.gd*")), [])
        self.check_plays(*project.godot())

        # Now Godot knows the add-on's classes from the start, but not the stand-ins.
        project.keep_library_for("template")
        self.check_one_message(self.open_and_save())

    def test_an_export_from_a_new_checkout_with_the_plugin_off(self) -> None:
        self.project.configure([], MAIN + AUTOLOAD)
        status, output = self.project.export()
        self.assertEqual(status, 0, output)
        self.check_plays(*self.project.play_exported())

    def test_a_copy_of_the_project_with_its_stand_ins_works_where_there_is_a_library(self) -> None:
        project = self.project
        project.configure([PLUGIN], MAIN)
        project.keep_library_for("single")
        libraries = project.root / "addons/ecotone/bin"
        libraries.rename(project.root.parent / "bin")
        for _first_and_second_run in range(2):
            self.check_one_message(ours(project.godot("--import")[1]))
        (project.root.parent / "bin").rename(libraries)
        project.forget()
        status, output = project.export()
        self.assertEqual((status, run.complaints(output)), (0, []), output)
        self.check_plays(*project.play_exported())

    def test_with_an_autoload_that_uses_the_add_on(self) -> None:
        self.project.configure([DRIVER, PLUGIN], AUTOLOAD)
        # Godot compiles autoloads before it starts any plugin, so the first run logs their errors.
        self.open_and_save()
        self.check_one_message(self.open_and_save())

    def test_with_the_plugin_off(self) -> None:
        self.project.configure([DRIVER])
        self.check_one_message(self.open_and_save())


if __name__ == "__main__":
    run.find_template(GODOT)
    unittest.main()
