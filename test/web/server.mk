# What the tests of tprof serve need.
