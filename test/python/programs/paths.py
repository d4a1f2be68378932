"""Runs functions whose files have relative, missing and odd names."""
import os
import sys

sys.dont_write_bytecode = True
from spin import spin


class Text(str):
    pass


def run(name, path):
    source = f"def {name}():\n    spin(0.05)\n"
    exec(compile(source, path, "exec"), globals())
    function = globals()[name]
    function.__code__ = function.__code__.replace(co_filename=path)
    function()


run("relative", "süß.py")
run("missing", "elsewhere/gone.py")
run("odd_bytes", os.fsdecode(b"\xff.py"))
run("subclassed", Text("<subclass>"))
