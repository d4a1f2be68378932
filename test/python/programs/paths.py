"""Runs functions whose files have relative, missing and odd names."""
import os
import sys

sys.dont_write_bytecode = True
from spin import spin


class Text(str):
    pass


def run(name, path, exists):
    source = f"def {name}():\n    spin(0.05)\n"
    if exists:
        with open(path, "w") as file:
            file.write(source)
    exec(compile(source, path, "exec"), globals())
    function = globals()[name]
    function.__code__ = function.__code__.replace(co_filename=path)
    function()


run("relative", "süß.py", True)
run("missing", "elsewhere/gone.py", False)
run("odd_bytes", os.fsdecode(b"\xff.py"), True)
run("subclassed", Text("<subclass>"), False)
