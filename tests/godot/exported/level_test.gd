extends "../headless/level_test.gd"
## Again in an exported game, whose scenes and levels have been converted to binary files.
