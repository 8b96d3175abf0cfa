"""Installs the build in ECOTONE_BUILD, which links the system's libraries, and uses it."""

import os
import unittest

from user import User


class Install(User):
    def test_it_works_after_a_move(self):
        self.call("cmake", "--install", os.environ["ECOTONE_BUILD"], "--prefix", "installed")
        self.check_installed((self.home / "installed").rename(self.home / "moved"))


if __name__ == "__main__":
    unittest.main()
