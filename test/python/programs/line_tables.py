"""line_tables.py [MODULE...]: prints a row for each line table of some odd code and of the modules.

A row has the format, the first line, the table's size and its bytes. Then come the end and the line
of each range of instructions, as Python gives them, with 0 for no line."""
import dis
import importlib.util
import sys
import warnings

warnings.simplefilter("ignore")
ODD_CODE = (
    "def far(a):\n    while a:\n" + "\n" * 5000 + "        a = f(a,\n" + "\n" * 300 + "a)\n"
    "def wide(a):\n    return " + "a + " * 200 + "a\n"
    "def guarded(a):\n    try:\n        with a as b:\n            yield b\n"
    "    except E as e:\n        pass\n    finally:\n        del a\n"
    "async def waits(a):\n    async for b in a:\n        if b:\n            await [c for c in b]\n"
)


def print_row(form, code, table, ranges):
    print(form, code.co_firstlineno, len(table), *table, *(n for pair in ranges for n in pair))


def print_tables(code):
    if sys.version_info >= (3, 10):
        print_row(min(sys.version_info[1], 11), code, code.co_linetable,
                  [(end, line or 0) for _, end, line in code.co_lines()])
    # Later versions still make the old table on request. It ignores instructions without a line.
    if sys.version_info < (3, 12):
        starts, lines = zip((0, code.co_firstlineno), *dis.findlinestarts(code))
        print_row(6, code, code.co_lnotab, zip(starts[1:] + (len(code.co_code),), lines))
    for constant in code.co_consts:
        if isinstance(constant, type(code)):
            print_tables(constant)


print_tables(compile(ODD_CODE, "<odd>", "exec"))
for module in sys.argv[1:]:
    print_tables(importlib.util.find_spec(module).loader.get_code(module))
