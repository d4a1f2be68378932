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
#include <langhooks.h>
#include <tree-cfg.h>
#include <tree-inline.h>
#include <tree-ssa-loop.h>
#include <tree-ssa-loop-niter.h>
#include <tree-scalar-evolution.h>
// clang-format on

#endif
