"""renumber.py MINOR COPY [--library]: copies this interpreter or its library, and gives the copy
another minor version in Py_Version."""
import os
import subprocess
import sys
import sysconfig


def rows_of(*command):
    return [row.split() for row in subprocess.check_output(command, text=True).splitlines()]


minor, copy = int(sys.argv[1]), sys.argv[2]
original = sys.executable
if "--library" in sys.argv:
    name = sysconfig.get_config_var("INSTSONAME")
    original = subprocess.check_output(["gcc", "-print-file-name=" + name], text=True).strip()
address = next(int(row[0], 16) for row in rows_of("nm", "-D", original) if row[-1] == "Py_Version")
segments = [row for row in rows_of("readelf", "-lW", original) if row[:1] == ["LOAD"]]
offset, start = max((int(row[1], 16), int(row[2], 16)) for row in segments
                    if int(row[2], 16) <= address)
with open(original, "rb") as file:
    content = bytearray(file.read())
content[offset + address - start + 2] = minor
with open(copy, "wb") as file:
    file.write(content)
os.chmod(copy, 0o755)
