"""Tests of playout_program. They need `playout` on PATH. `make try-dist` tries a real wheel."""

import os
import shutil
import subprocess
import sys
import unittest
from pathlib import Path
from unittest import mock

import playout_program
from playout_program import find


class Find(unittest.TestCase):
    def test_a_named_program_comes_first_then_the_wheels_then_the_one_on_path(self):
        self.assertEqual(find(), shutil.which("playout"))
        with mock.patch.object(playout_program, "BUNDLED", __file__):
            self.assertEqual(find(), __file__)
            self.assertEqual(find(Path(sys.executable)), sys.executable)
            self.assertRaisesRegex(FileNotFoundError, "no-such-playout", find, "no-such-playout")

    def test_a_missing_program_has_advice(self):
        with mock.patch.dict(os.environ, PATH=os.path.dirname(__file__)):
            self.assertRaisesRegex(FileNotFoundError, "wheel.*on PATH", find)

    def test_the_command_passes_on_arguments_streams_and_status(self):
        command = [sys.executable, "-m", "playout_program", "maze"]
        solved = subprocess.run([*command, "solve", "-", "--json"], input=b"1 X\n", capture_output=True, check=True)
        self.assertIn(b'"status":"unique"', solved.stdout)
        refused = subprocess.run([*command, "gen", "--difficulty", "not so hard"], capture_output=True, check=False)
        self.assertEqual(refused.returncode, 2)
        self.assertIn(b"not so hard", refused.stderr)


if __name__ == "__main__":
    unittest.main()
