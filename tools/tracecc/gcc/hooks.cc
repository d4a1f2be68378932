/* A GCC plugin, used with -finstrument-functions, that takes the hooks out of trivial functions
 * before they can stand in the way of inlining and vectorisation.
 *
 * GCC's early passes visit callees first. So each function is judged with its small callees
 * already inlined and its larger ones already judged, and loses its hooks before any caller looks
 * at it. Without optimisation those passes do not run, and the program keeps all its hooks. */
#include "common/format/patch_marker.h"
#include "tools/tracecc/gcc/tail_calls.h"
#include "tools/tracecc/gcc/trivial.h"

#include <plugin-version.h>

int plugin_is_GPL_compatible;

namespace
{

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
 * C lets calls use such a body, so it can become a static function. Returns false if the
 * function can have no hooks. */
bool ensure_address(tree decl)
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
 * inlined. For a static function that is long or calls others, inlined copies besides that one
 * would only slow the build. */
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

/* The recorder needs no return address as a hook's second argument. Computing it ties up a
 * register, and keeps loops from being vectorised. */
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

struct choose_hooks : plugin_pass<gimple_opt_pass> {
    choose_hooks() : plugin_pass(choose_hooks_data)
    {
    }

    unsigned execute(function *fun) override
    {
        auto_vec<gimple *> hooks;
        bool long_or_calling = is_long_or_calls_work(fun);
        bool trivial = !long_or_calling && !is_always_recorded(fun->decl) && !may_loop_long(fun);

        if (trivial)
            note_trivial(fun->decl);
        find_own_hooks(fun, &hooks);
        bool keep = !hooks.is_empty() && !trivial && ensure_address(fun->decl);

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

/* In C and C++, functions of system headers and those that the compiler writes never get hooks.
 * Nor do naked ones, which have no frame for a call. */
void exclude_foreign_function(void *function, void *)
{
    tree decl = static_cast<tree>(function);
    /* C's front end places a definition where a system header has declared the function. */
    location_t place = expansion_point_location(
        lang_GNU_C() ? DECL_STRUCT_FUNCTION(decl)->function_end_locus : DECL_SOURCE_LOCATION(decl));

    if (in_system_header_at(place) || is_in_mpi_header(place) || has_attribute(decl, "naked") ||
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
    register_pass_info tail_pass = {new_tail_call_pass(), "opt_local_passes", 1,
                                    PASS_POS_INSERT_AFTER};

    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &pass);
    register_callback(plugin->base_name, PLUGIN_PASS_MANAGER_SETUP, NULL, &tail_pass);
    register_callback(plugin->base_name, PLUGIN_PRE_GENERICIZE, exclude_foreign_function, NULL);
    register_callback(plugin->base_name, PLUGIN_START_UNIT, declare_hooks_nothrow, NULL);
    return 0;
}
