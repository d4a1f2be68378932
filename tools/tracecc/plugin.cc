/* A GCC plugin, used with -finstrument-functions, that takes the hooks out of trivial functions
 * before they can stand in the way of inlining and vectorisation.
 *
 * GCC's early passes visit callees first. So each function is judged with its small callees
 * already inlined and its larger ones already judged, and loses its hooks before any caller looks
 * at it. Without optimisation those passes do not run, and the program keeps all its hooks. */

/* GCC's headers work in this order only. */
// clang-format off
#include <gcc-plugin.h>
#include <plugin-version.h>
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

#include "libtrace/record/patch_marker.h"

int plugin_is_GPL_compatible;

namespace
{

/* A loop nest of up to so many rounds, known at compile time, is as good as straight code. */
const unsigned SHORT_LOOP = 4;
const unsigned SHORT_LOOP_IF_INLINE = 16;
/* Straight code of more instructions is recorded, unless it is declared inline. */
const int LONG_BODY = 100;

/* The DECL_UIDs of the functions that were found trivial. */
bitmap trivial_functions;
bitmap_obstack lasting_memory;

/* Calls */

bool calls_builtin(const gimple *statement, built_in_function which)
{
    /* gimple_call_builtin_p would reject the calls that -finstrument-functions makes. */
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;

    return callee != NULL_TREE && fndecl_built_in_p(callee, which);
}

/* False for the hooks of an inlined callee. */
bool is_own_hook(const gimple *statement)
{
    if (!calls_builtin(statement, BUILT_IN_PROFILE_FUNC_ENTER) &&
        !calls_builtin(statement, BUILT_IN_PROFILE_FUNC_EXIT))
        return false;
    tree address = gimple_call_arg(statement, 0);

    return TREE_CODE(address) == ADDR_EXPR && TREE_OPERAND(address, 0) == current_function_decl;
}

bool is_inline()
{
    return DECL_DECLARED_INLINE_P(current_function_decl);
}

bool manages_memory(tree callee)
{
    return DECL_IS_OPERATOR_NEW_P(callee) || DECL_IS_OPERATOR_DELETE_P(callee) ||
           fndecl_built_in_p(callee, BUILT_IN_MALLOC) || fndecl_built_in_p(callee, BUILT_IN_FREE);
}

bool is_quick_builtin(const gimple *call, tree callee)
{
    const unsigned HOST_WIDE_INT small_block = 256;

    if (!fndecl_built_in_p(callee, BUILT_IN_NORMAL))
        return fndecl_built_in_p(callee, BUILT_IN_MD);
    switch (DECL_FUNCTION_CODE(callee)) {
    case BUILT_IN_MEMCPY:
    case BUILT_IN_MEMMOVE:
    case BUILT_IN_MEMSET:
        return gimple_call_num_args(call) == 3 && tree_fits_uhwi_p(gimple_call_arg(call, 2)) &&
               tree_to_uhwi(gimple_call_arg(call, 2)) <= small_block;
    case BUILT_IN_MEMCMP:
    case BUILT_IN_STRCMP:
    case BUILT_IN_STRNCMP:
    case BUILT_IN_STRLEN:
        return true;
    default:
        return FLOAT_TYPE_P(TREE_TYPE(TREE_TYPE(callee))) || is_inexpensive_builtin(callee) ||
               strncmp(IDENTIFIER_POINTER(DECL_NAME(callee)), "__atomic_", 9) == 0;
    }
}

/* A helper that only begins or ends a phase should not stand between the phase and its caller. */
bool marks_phase(tree callee)
{
    const char *name = IDENTIFIER_POINTER(DECL_NAME(callee));

    return strcmp(name, "tprof_begin") == 0 || strcmp(name, "tprof_end") == 0;
}

bool is_known_trivial(tree callee)
{
    cgraph_node *node = cgraph_node::get(callee);

    return node != NULL &&
           bitmap_bit_p(trivial_functions, DECL_UID(node->ultimate_alias_target()->decl));
}

bool call_may_work(const gimple *call)
{
    if (gimple_call_internal_p(call) || is_own_hook(call))
        return false;
    tree callee = gimple_call_fndecl(call);

    /* Once an inline function is inlined, such calls often turn direct or vanish. */
    if (callee == NULL_TREE || manages_memory(callee))
        return !is_inline();
    if (DECL_NAME(callee) == NULL_TREE)
        return !is_known_trivial(callee);
    if (is_known_trivial(callee) || is_quick_builtin(call, callee) || marks_phase(callee))
        return false;
    /* As __errno_location is, and the helpers behind ** and complex arithmetic. */
    bool is_library_formula = (gimple_call_flags(call) & ECF_CONST) && DECL_EXTERNAL(callee) &&
                              strncmp(IDENTIFIER_POINTER(DECL_NAME(callee)), "_", 1) == 0;

    return !is_library_formula;
}

/* Marks what can be reached from `start` without an exception. */
void mark_reachable(basic_block start, bool forwards, bitmap marks)
{
    auto_vec<basic_block> pending;

    bitmap_set_bit(marks, start->index);
    pending.safe_push(start);
    while (!pending.is_empty()) {
        basic_block block = pending.pop();
        vec<edge, va_gc> *edges = forwards ? block->succs : block->preds;

        for (unsigned i = 0; i < vec_safe_length(edges); i++) {
            edge step = (*edges)[i];
            basic_block next = forwards ? step->dest : step->src;

            if (!(step->flags & EDGE_EH) && bitmap_set_bit(marks, next->index))
                pending.safe_push(next);
        }
    }
}

/* Looks at the paths that return, so a failed assertion or a clean-up does not count. */
bool statements_work(function *fun)
{
    auto_bitmap entered, returning;
    basic_block block;
    int size = 0;

    mark_reachable(ENTRY_BLOCK_PTR_FOR_FN(fun), true, entered);
    mark_reachable(EXIT_BLOCK_PTR_FOR_FN(fun), false, returning);
    if (!bitmap_bit_p(entered, EXIT_BLOCK))
        return true;
    FOR_EACH_BB_FN(block, fun)
    {
        if (!bitmap_bit_p(entered, block->index) || !bitmap_bit_p(returning, block->index))
            continue;
        for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
            if (is_gimple_call(gsi_stmt(at)) && call_may_work(gsi_stmt(at)))
                return true;
            size += estimate_num_insns(gsi_stmt(at), &eni_size_weights);
        }
    }
    return size > LONG_BODY && !is_inline();
}

/* Loops */

bool has_known_rounds(class loop *loop, unsigned limit, unsigned *rounds)
{
    for (loop_exit *exit = loop->exits->next; exit->e != NULL; exit = exit->next) {
        tree_niter_desc count;

        if (number_of_iterations_exit(loop, exit->e, &count, false) &&
            tree_fits_uhwi_p(count.niter) && tree_to_uhwi(count.niter) <= limit) {
            *rounds = MAX(tree_to_uhwi(count.niter), 1);
            return true;
        }
    }
    return false;
}

bool are_short(class loop *first, unsigned limit)
{
    for (class loop *loop = first; loop != NULL; loop = loop->next) {
        unsigned rounds;

        if (!has_known_rounds(loop, limit, &rounds) || !are_short(loop->inner, limit / rounds))
            return false;
    }
    return true;
}

bool loops_work(function *fun)
{
    if (!mark_dfs_back_edges())
        return false;
    loop_optimizer_init(LOOPS_NORMAL | LOOPS_HAVE_RECORDED_EXITS);
    scev_initialize();
    /* A cycle of gotos with two ways in is no loop to GCC. */
    class loop *first = loops_for_fn(fun)->tree_root->inner;
    bool work = first == NULL || !are_short(first, is_inline() ? SHORT_LOOP_IF_INLINE : SHORT_LOOP);

    free_numbers_of_iterations_estimates(fun);
    scev_finalize();
    loop_optimizer_finalize();
    return work;
}

/* The hooks */

bool has_attribute(tree decl, const char *name)
{
    return lookup_attribute(name, DECL_ATTRIBUTES(decl)) != NULL_TREE;
}

bool is_always_recorded(tree decl)
{
    return has_attribute(decl, "noinline") ||
           (DECL_NAME(decl) != NULL_TREE && MAIN_NAME_P(DECL_NAME(decl)) && TREE_PUBLIC(decl));
}

bool is_pointed_to(cgraph_node *node)
{
    ipa_ref *reference;

    for (unsigned i = 0; node->iterate_referring(i, reference); i++)
        if (reference->referring != node)
            return true;
    return false;
}

/* Hooks need their function's address, and a body that is here only to be inlined may have none.
 * C lets calls use such a body, so it can become a static function. False if nothing helps. */
bool secure_address(tree decl)
{
    cgraph_node *node = cgraph_node::get(decl);

    /* A device has no recorder. */
    if (node->offloadable)
        return false;
    if (!DECL_EXTERNAL(decl))
        return true;
    if (!lang_GNU_C() || has_attribute(decl, "gnu_inline") || is_pointed_to(node))
        return false;
    node->make_decl_local();
    node->externally_visible = false;
    node->resolution = LDPR_PREVAILING_DEF_IRONLY;
    return true;
}

/* Because its hooks take its address, a function is compiled on its own even if every call is
 * inlined. For a static function that passes work on, the second copy would only slow the build. */
void discourage_inlining(tree decl)
{
    if (!TREE_PUBLIC(decl) && !DECL_LAMBDA_FUNCTION_P(decl) && !DECL_DISREGARD_INLINE_LIMITS(decl))
        DECL_DECLARED_INLINE_P(decl) = 0;
}

void remove_statement(gimple *statement)
{
    gimple_stmt_iterator at = gsi_for_stmt(statement);

    unlink_stmt_vdef(statement);
    gsi_remove(&at, true);
    release_defs(statement);
}

/* The recorder does not read a hook's second argument. Computing it ties up a register, and keeps
 * loops from being vectorised. */
void drop_return_address(gimple *hook)
{
    tree address = gimple_call_arg(hook, 1);

    gimple_call_set_arg(hook, 1, null_pointer_node);
    update_stmt(hook);
    if (TREE_CODE(address) == SSA_NAME && has_zero_uses(address) &&
        calls_builtin(SSA_NAME_DEF_STMT(address), BUILT_IN_RETURN_ADDRESS))
        remove_statement(SSA_NAME_DEF_STMT(address));
}

void remove_hook(gimple *hook)
{
    basic_block block = gimple_bb(hook);

    remove_statement(hook);
    gimple_purge_dead_eh_edges(block);
    gimple_purge_dead_abnormal_call_edges(block);
}

#define TEXT_OF(...) #__VA_ARGS__
#define EXPANDED_TEXT_OF(...) TEXT_OF(__VA_ARGS__)

/* Lets the recorder patch this call. The marker's comment differs from function to function, so
 * GCC cannot merge the calls of two of them; nor can it turn the call into a jump. */
void mark_hook(gimple *hook)
{
#ifdef __x86_64__
    gimple_stmt_iterator at = gsi_for_stmt(hook);
    char text[80];

    if (stmt_ends_bb_p(hook))
        return;
    snprintf(text, sizeof text, ".byte " EXPANDED_TEXT_OF(PATCH_MARKER_BYTES) " # tprof %x %x",
             htab_hash_string(main_input_filename), DECL_UID(current_function_decl));
    gasm *marker = gimple_build_asm_vec(text, NULL, NULL, NULL, NULL);

    gimple_asm_set_volatile(marker, true);
    gimple_set_location(marker, gimple_location(hook));
    gsi_insert_after(&at, marker, GSI_SAME_STMT);
#else
    (void)hook;
#endif
}

void find_own_hooks(function *fun, vec<gimple *> *hooks)
{
    basic_block block;

    FOR_EACH_BB_FN(block, fun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at))
        if (is_own_hook(gsi_stmt(at)))
            hooks->safe_push(gsi_stmt(at));
}

const pass_data choose_hooks_data = {
    GIMPLE_PASS, "tprof", OPTGROUP_NONE, TV_NONE, PROP_cfg | PROP_ssa, 0, 0, 0, 0,
};

struct choose_hooks : gimple_opt_pass {
    choose_hooks() : gimple_opt_pass(choose_hooks_data, g)
    {
    }

    /* With these the plugin needs no C++ runtime, whose loading would slow every compilation. */
    static void *operator new(size_t size)
    {
        return xmalloc(size);
    }

    static void operator delete(void *memory)
    {
        free(memory);
    }

    unsigned execute(function *fun) override
    {
        auto_vec<gimple *> hooks;
        bool long_or_calling = statements_work(fun);
        bool trivial = !long_or_calling && !is_always_recorded(fun->decl) && !loops_work(fun);

        if (trivial)
            bitmap_set_bit(trivial_functions, DECL_UID(fun->decl));
        find_own_hooks(fun, &hooks);
        bool keep = !hooks.is_empty() && !trivial && secure_address(fun->decl);

        if (keep && long_or_calling)
            discourage_inlining(fun->decl);
        for (gimple *hook : hooks) {
            drop_return_address(hook);
            (keep ? mark_hook : remove_hook)(hook);
        }
        return hooks.is_empty() ? 0 : TODO_cleanup_cfg;
    }
};

/* MPI's wrappers pass their folders with -I, so its C++ bindings are no system headers to GCC. */
bool is_in_mpi_header(location_t place)
{
    const char *file = LOCATION_FILE(place);

    return file != NULL &&
           (strstr(file, "ompi/mpi/cxx/") != NULL || strcmp(lbasename(file), "mpicxx.h") == 0);
}

/* In C and C++, functions of system headers and those that the compiler writes never get hooks. */
void spare_foreign_function(void *function, void *)
{
    tree decl = static_cast<tree>(function);
    /* C's front end places a definition where a system header has declared the function. */
    location_t place = expansion_point_location(
        lang_GNU_C() ? DECL_STRUCT_FUNCTION(decl)->function_end_locus : DECL_SOURCE_LOCATION(decl));

    if (in_system_header_at(place) || is_in_mpi_header(place) ||
        (DECL_ARTIFICIAL(decl) && !DECL_LAMBDA_FUNCTION_P(decl)))
        DECL_NO_INSTRUMENT_FUNCTION_ENTRY_EXIT(decl) = 1;
}

/* Otherwise every function with hooks would need tables for unwinding through them. */
void declare_hooks_nothrow(void *, void *)
{
    for (built_in_function hook : {BUILT_IN_PROFILE_FUNC_ENTER, BUILT_IN_PROFILE_FUNC_EXIT})
        if (builtin_decl_explicit_p(hook))
            TREE_NOTHROW(builtin_decl_explicit(hook)) = 1;
}

} // namespace

int plugin_init(plugin_name_args *plugin, plugin_gcc_version *running)
{
    /* GCC's own check would also refuse a distribution's rebuild of the same release. */
    if (strcmp(running->basever, gcc_version.basever) != 0) {
        error("the plugin of tprof is for GCC %s", gcc_version.basever);
        return 1;
    }
    /* After the first propagation of constants, which settles loop bounds and dead branches. */
    register_pass_info pass = {new choose_hooks, "ccp", 1, PASS_POS_INSERT_AFTER};

    bitmap_obstack_initialize(&lasting_memory);
    trivial_functions = BITMAP_ALLOC(&lasting_memory);
    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &pass);
    register_callback(plugin->base_name, PLUGIN_PRE_GENERICIZE, spare_foreign_function, NULL);
    register_callback(plugin->base_name, PLUGIN_START_UNIT, declare_hooks_nothrow, NULL);
    return 0;
}
