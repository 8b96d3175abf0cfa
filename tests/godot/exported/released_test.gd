extends "../headless/released_test.gd"
## Again in an exported game, which needs the files that the scene's recipes name.
