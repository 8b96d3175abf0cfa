extends "../headless/safety_test.gd"
## Again in a release build, where GDScript leaves out checks that would stop a bad call.
