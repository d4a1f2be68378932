/* The headers of GCC that the plugin uses. */
#ifndef TPROF_TRACECC_GCC_GCC_H
#define TPROF_TRACECC_GCC_GCC_H

/* GCC's headers work in this order only. */
// clang-format off
#include <gcc-plugin.h>
#include <backend.h>
#include <tree.h>
#include <gimple.h>
#include <tree-pass.h>
#include <ssa.h>
#include <cgraph.h>
#include <context.h>
#include <attribs.h>
#include <builtins.h>
#include <calls.h>
#include <cfganal.h>
#include <cfgloop.h>
#include <diagnostic-core.h>
#include <gimple-iterator.h>
#include <graphds.h>
#include <ipa-utils.h>
#include <langhooks.h>
#include <tree-cfg.h>
#include <tracer.h>
#include <tree-eh.h>
#include <tree-inline.h>
#include <tree-into-ssa.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-niter.h>
#include <tree-scalar-evolution.h>
// clang-format on

/* A pass of the plugin. With these operators the plugin needs no C++ runtime, whose loading would
 * slow every compilation. */
template <class kind> struct plugin_pass : kind {
    explicit plugin_pass(const pass_data &data) : kind(data, g)
    {
    }

    static void *operator new(size_t size)
    {
        return xmalloc(size);
    }

    static void operator delete(void *memory)
    {
        free(memory);
    }
};

#endif
