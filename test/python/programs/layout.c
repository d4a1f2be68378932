/* Compares tprof's layout for a version of Python with that version's headers. */
#if __has_include(<Python.h>)
#define Py_BUILD_CORE 1
#include <Python.h>
#include <frameobject.h>
#if PY_MINOR_VERSION >= 11
#include <internal/pycore_frame.h>
#endif

#include "libtrace/sampler/python/layouts.h"

#include <stddef.h>

#define SAME(ours, theirs)                                                                         \
    (differences += (size_t)(ours) != (size_t)(theirs) && fputs(#ours " differs\n", stderr) >= 0)
#define AT(ours, type, member) SAME(ours, offsetof(type, member))

static int differences;

static void compare_objects(const struct python_layout *layout)
{
    AT(OBJECT_TYPE, PyObject, ob_type);
    AT(OBJECT_LENGTH, PyVarObject, ob_size);
    AT(OBJECT_LENGTH, PyASCIIObject, length);
    AT(TYPE_NAME, PyTypeObject, tp_name);
    AT(TYPE_BASIC_SIZE, PyTypeObject, tp_basicsize);
    AT(TYPE_FLAGS, PyTypeObject, tp_flags);
    AT(BYTES_CONTENT, PyBytesObject, ob_sval);
    AT(STR_STATE, PyASCIIObject, state);
    SAME(TYPE_IS_BYTES, Py_TPFLAGS_BYTES_SUBCLASS);
    SAME(TYPE_IS_STR, Py_TPFLAGS_UNICODE_SUBCLASS);
    SAME(layout->str.ascii_size, sizeof(PyASCIIObject));
    AT(layout->str.compact_size, PyUnicodeObject, data);
    AT(layout->thread.id, PyThreadState, thread_id);
    AT(layout->code.file, PyCodeObject, co_filename);
    AT(layout->code.first_line, PyCodeObject, co_firstlineno);
#if PY_MINOR_VERSION == 9
    AT(layout->code.line_table, PyCodeObject, co_lnotab);
#else
    AT(layout->code.line_table, PyCodeObject, co_linetable);
#endif
}

static void compare_frames(const struct python_layout *layout)
{
#if PY_MINOR_VERSION < 11
    SAME(layout->code.size, sizeof(PyCodeObject));
    AT(layout->code.name, PyCodeObject, co_name);
    AT(layout->thread.frame, PyThreadState, frame);
    AT(layout->frame.previous, PyFrameObject, f_back);
    AT(layout->frame.code, PyFrameObject, f_code);
    AT(layout->frame.instruction, PyFrameObject, f_lasti);
#else
    AT(layout->code.size, PyCodeObject, co_code_adaptive);
    AT(layout->code.name, PyCodeObject, co_qualname);
    AT(layout->code.first_traceable, PyCodeObject, _co_firsttraceable);
    AT(layout->frame.previous, _PyInterpreterFrame, previous);
    AT(layout->frame.owner, _PyInterpreterFrame, owner);
    SAME(OWNED_BY_GENERATOR, FRAME_OWNED_BY_GENERATOR);
#endif
#if PY_MINOR_VERSION == 11 || PY_MINOR_VERSION == 12
    AT(layout->thread.cframe, PyThreadState, cframe);
    AT(layout->thread.frame, _PyCFrame, current_frame);
    AT(layout->thread.previous_cframe, _PyCFrame, previous);
    AT(layout->frame.code, _PyInterpreterFrame, f_code);
    AT(layout->frame.instruction, _PyInterpreterFrame, prev_instr);
#elif PY_MINOR_VERSION == 13
    AT(layout->thread.frame, PyThreadState, current_frame);
    AT(layout->frame.code, _PyInterpreterFrame, f_executable);
    AT(layout->frame.instruction, _PyInterpreterFrame, instr_ptr);
#endif
#if PY_MINOR_VERSION >= 12
    SAME(OWNED_BY_C_STACK, FRAME_OWNED_BY_CSTACK);
#endif
}

int main(void)
{
    compare_objects(python_layout_of(PY_MINOR_VERSION));
    compare_frames(python_layout_of(PY_MINOR_VERSION));
    return differences;
}
#endif
