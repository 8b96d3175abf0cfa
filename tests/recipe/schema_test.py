"""Checks recipes against what `ecotone schema` prints, with a validator that we did not write."""

import json
import re
import subprocess
import sys
import tomllib
import unittest
from pathlib import Path

import jsonschema

SOURCE = Path(__file__).resolve().parents[2]
PRINTED = subprocess.run([sys.argv.pop(1), "schema"], check=True, capture_output=True).stdout
SCHEMA = json.loads(PRINTED)
VALIDATOR = jsonschema.validators.validator_for(SCHEMA)(SCHEMA)


def faults(text):
    return [error.message for error in VALIDATOR.iter_errors(tomllib.loads(text))]


class SchemaTest(unittest.TestCase):
    def test_the_program_prints_the_file_and_it_is_a_schema(self):
        self.assertTrue(
            PRINTED == (SOURCE / "schema/recipe.schema.json").read_bytes(),
            "regenerate it with: build/dev/ecotone schema > schema/recipe.schema.json",
        )
        VALIDATOR.check_schema(SCHEMA)

    def test_presets_examples_and_the_manual_are_valid(self):
        texts = [
            (file.name, file.read_text("utf-8"))
            for folder in ("presets", "examples", "godot/demo")
            for file in (SOURCE / folder).rglob("*.toml")
        ]
        for page in (SOURCE / "docs").glob("*.md"):
            samples = re.findall(r"^```toml.*?\n(.*?)^```", page.read_text("utf-8"), re.M | re.S)
            texts += [(page.name, sample) for sample in samples]
        recipes = [(name, text) for name, text in texts if "[[event]]" not in text]
        self.assertGreater(len(recipes), 12)
        for name, text in recipes:
            self.assertEqual(faults(text), [], name)

    def test_the_manual_has_a_row_for_every_key(self):
        text = "\n".join(page.read_text("utf-8") for page in (SOURCE / "docs").glob("*.md"))
        documented = set(re.findall(r"`(\w+)`", " ".join(re.findall(r"^\| (.*?) \|", text, re.M))))
        for name, section in SCHEMA["properties"].items():
            while section.get("additionalProperties"):
                section = section["additionalProperties"]
            keys = section.get("properties", {})
            self.assertEqual(set(keys) - documented, set(), name)

    def test_removals_and_other_spellings_are_valid(self):
        for line in (
            "biome.jungle = false",
            "sight = false",
            "extends = ['living', 'more.toml']",
            "noise.a = { gain = false, kind = false, octaves = 3.0 }",
            "world = { size = 'infinite', seed = '18446744073709551615' }",
            "biome.a = { color = 'A0B0C0ff', when = true, data = { any = [{ thing = 1 }] } }",
            "scatter.a.scale = 2",
            "class = { a = false, b = { c = false, d = { when = 'x', data = { e = 1 } } } }",
            "edge = { a = false, b.drainage = false, c.drainage = { height = 'h', flow = 3 } }",
            "variables = { a = 0, b = 'tick', c = { value = 'a', every = 5 }, d = false }",
        ):
            self.assertEqual(faults(line), [], line)

    def test_mistakes_are_not(self):
        for line in (
            "[biomes.a]",
            "extends = ['living', 3]",
            "noise.a.wavelenght = 3",
            "noise.a.octaves = 2.5",
            "noise.a.gain = true",
            "world.size = [3]",
            "world.size = 'endless'",
            "world.grid = 'hexagon'",
            "params.a = 'text'",
            "fields.a = [1]",
            "variables.a = [1]",
            "variables.a = { value = 1, evry = 5 }",
            "variables.a.every = 0",
            "biome.a.color = 'green'",
            "influence.a.spread = 0.95",
            "influence.a.range = 1",
            "influence.a.barriers = 'wall'",
            "class.a.when = 'x'",
            "class.a.b.cliff = true",
            "edge.a.drainage.hieght = 1",
            "input.a.colors = { sea = 1 }",
        ):
            self.assertNotEqual(faults(line), [], line)


if __name__ == "__main__":
    unittest.main()
