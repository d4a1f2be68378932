#include "tools/tracecc/gcc/tail_calls.h"

#include "tools/tracecc/gcc/trivial.h"

namespace
{

/* Finding tail calls */

/* This includes the hooks of inlined functions, and the marker that follows a hook. */
bool is_exit_hook(const gimple *statement)
{
    const gasm *marker = dyn_cast<const gasm *>(statement);

    return marker != NULL ? strstr(gimple_asm_string(marker), "# tprof ") != NULL
                          : calls_builtin(statement, BUILT_IN_PROFILE_FUNC_EXIT);
}

bool does_nothing(const gimple *statement)
{
    return is_gimple_debug(statement) || gimple_clobber_p(statement) ||
           gimple_code(statement) == GIMPLE_LABEL || gimple_code(statement) == GIMPLE_PREDICT ||
           gimple_nop_p(statement) || is_exit_hook(statement);
}

/* Returns the block's only way on without an exception, or NULL. */
edge way_on(basic_block block)
{
    edge only = NULL;

    for (unsigned i = 0; i < EDGE_COUNT(block->succs); i++) {
        edge step = EDGE_SUCC(block, i);

        if (step->flags & EDGE_EH)
            continue;
        if (only != NULL || (step->flags & (EDGE_ABNORMAL | EDGE_DFS_BACK)))
            return NULL;
        only = step;
    }
    return only;
}

/* Follows `*value` through an assignment. GCC also makes a loop of a recursion such as
 * `return n + sum(n - 1)`, so such a call may be followed by sums and products. */
bool passes_on(const gimple *statement, bool is_recursion, tree *value)
{
    if (!is_gimple_assign(statement) || gimple_vuse(statement) != NULL_TREE)
        return false;

    tree_code code = gimple_assign_rhs_code(statement);
    tree result = gimple_assign_lhs(statement);
    bool accumulates = is_recursion && (code == PLUS_EXPR || code == MULT_EXPR) &&
                       (!FLOAT_TYPE_P(TREE_TYPE(result)) || flag_associative_math);

    if (gimple_assign_rhs1(statement) == *value ||
        (accumulates && gimple_assign_rhs2(statement) == *value))
        *value = result;
    return accumulates || code == SSA_NAME || CONVERT_EXPR_CODE_P(code);
}

/* Goes on from `at` while nothing happens but hooks and copies of `*value`. Returns the statement
 * that does more, or NULL at a branch. */
gimple *next_work(gimple_stmt_iterator at, bool is_recursion, tree *value)
{
    for (;;) {
        for (; !gsi_end_p(at); gsi_next(&at))
            if (!does_nothing(gsi_stmt(at)) && !passes_on(gsi_stmt(at), is_recursion, value))
                return gsi_stmt(at);

        edge step = way_on(gsi_bb(at));

        if (step == NULL || step->dest == EXIT_BLOCK_PTR_FOR_FN(cfun))
            return NULL;
        for (gphi_iterator phi = gsi_start_phis(step->dest); !gsi_end_p(phi); gsi_next(&phi))
            if (PHI_ARG_DEF_FROM_EDGE(phi.phi(), step) == *value)
                *value = gimple_phi_result(phi.phi());
        at = gsi_start_bb(step->dest);
    }
}

/* Whether an exception from the call passes through with nothing but the exit hook. */
bool has_no_handler(gimple *call)
{
    basic_block block = gimple_bb(call);
    tree no_value = NULL_TREE;

    for (unsigned i = 0; stmt_ends_bb_p(call) && i < EDGE_COUNT(block->succs); i++) {
        edge step = EDGE_SUCC(block, i);

        if (!(step->flags & EDGE_EH))
            continue;

        gimple *work = next_work(gsi_start_bb(step->dest), false, &no_value);

        return work != NULL && gimple_code(work) == GIMPLE_RESX &&
               (lookup_stmt_eh_lp(work) == 0 ||
                (lookup_stmt_eh_lp(work) > 0 && has_no_handler(work)));
    }
    return true;
}

bool is_tail_call(gimple *call)
{
    gimple_stmt_iterator after = gsi_for_stmt(call);
    tree value = gimple_call_lhs(call), callee = gimple_call_fndecl(call);

    gsi_next(&after);

    gimple *work = next_work(
        after, callee != NULL_TREE && recursive_call_p(current_function_decl, callee), &value);
    greturn *end = work != NULL ? dyn_cast<greturn *>(work) : NULL;

    return end != NULL &&
           (gimple_return_retval(end) == NULL_TREE || gimple_return_retval(end) == value) &&
           has_no_handler(call);
}

/* Returns the function that is called, or the table from which its address is read, or NULL. */
symtab_node *target_of(const gimple *call)
{
    tree callee = gimple_call_fndecl(call), pointer = gimple_call_fn(call);

    if (callee == NULL_TREE && pointer != NULL_TREE && TREE_CODE(pointer) == SSA_NAME &&
        gimple_assign_load_p(SSA_NAME_DEF_STMT(pointer)))
        callee = get_base_address(gimple_assign_rhs1(SSA_NAME_DEF_STMT(pointer)));
    if (callee == NULL_TREE ||
        !(TREE_CODE(callee) == FUNCTION_DECL || (VAR_P(callee) && is_global_var(callee))))
        return NULL;

    symtab_node *node = symtab_node::get(callee);

    return node != NULL ? node->ultimate_alias_target() : NULL;
}

struct tail_call {
    gimple *call;
    cgraph_node *caller;
    symtab_node *target;
};

void find_tail_calls(cgraph_node *caller, vec<tail_call> *found)
{
    basic_block block;

    mark_dfs_back_edges();
    FOR_EACH_BB_FN(block, cfun)
    for (gimple_stmt_iterator at = gsi_start_bb(block); !gsi_end_p(at); gsi_next(&at)) {
        gimple *call = gsi_stmt(at);
        symtab_node *target = is_gimple_call(call) ? target_of(call) : NULL;

        if (target != NULL && target->definition && !is_exit_hook(call) && is_tail_call(call))
            found->safe_push({call, caller, target});
    }
}

/* Moving the hooks */

/* Other paths may share the way from the call to its return, so the call gets a copy of that. */
void move_hooks_before(gimple *call)
{
    gimple_stmt_iterator place = gsi_for_stmt(call), at = place;
    basic_block block = gimple_bb(call);

    initialize_original_copy_tables();
    for (;;) {
        while (!gsi_end_p(at)) {
            gimple *statement = gsi_stmt(at);

            if (is_exit_hook(statement)) {
                gimple *copy = gimple_copy(statement);

                gimple_set_vuse(copy, NULL_TREE);
                gimple_set_vdef(copy, NULL_TREE);
                gsi_insert_before(&place, copy, GSI_SAME_STMT);
                unlink_stmt_vdef(statement);
                gsi_remove(&at, true);
                release_defs(statement);
            } else {
                gsi_next(&at);
            }
        }

        basic_block next = way_on(block)->dest;

        if (next == EXIT_BLOCK_PTR_FOR_FN(cfun))
            break;
        block = single_pred_p(next) ? next : transform_duplicate(block, next);
        free_dominance_info(CDI_DOMINATORS);
        mark_virtual_operands_for_renaming(cfun);
        update_ssa(TODO_update_ssa);
        at = gsi_start_bb(block);
    }
    free_original_copy_tables();
    /* An exception from the call must not end the function a second time. */
    calculate_dominance_info(CDI_DOMINATORS);
    if (lookup_stmt_eh_lp(call) > 0 && remove_stmt_from_eh_lp(call))
        gimple_purge_dead_eh_edges(gimple_bb(call));
    mark_virtual_operands_for_renaming(cfun);
    update_ssa(TODO_update_ssa);
    free_dominance_info(CDI_DOMINATORS);
    cgraph_edge::rebuild_edges();
}

/* The pass */

/* Numbers the symbols by their `order`, and puts each cycle of tail calls into one component. A
 * table leads to each function that it holds. */
graph *find_cycles(const vec<tail_call> &calls)
{
    graph *jumps = new_graph(symtab->order);
    auto_bitmap tables;

    for (const tail_call &call : calls) {
        ipa_ref *held;

        add_edge(jumps, call.caller->order, call.target->order);
        if (is_a<varpool_node *>(call.target) && bitmap_set_bit(tables, call.target->order))
            for (unsigned i = 0; call.target->iterate_reference(i, held); i++)
                add_edge(jumps, call.target->order, held->referred->ultimate_alias_target()->order);
    }
    graphds_scc(jumps, NULL);
    return jumps;
}

const pass_data tail_call_data = {
    SIMPLE_IPA_PASS, "tprof_tail_calls", OPTGROUP_NONE, TV_NONE, 0, 0, 0, 0, 0,
};

struct tail_call_pass : plugin_pass<simple_ipa_opt_pass> {
    tail_call_pass() : plugin_pass(tail_call_data)
    {
    }

    unsigned execute(function *) override
    {
        auto_vec<tail_call> calls;
        cgraph_node *node;

        FOR_EACH_FUNCTION_WITH_GIMPLE_BODY(node)
        {
            function *body = DECL_STRUCT_FUNCTION(node->decl);

            if (seen_error() || body == NULL || !gimple_in_ssa_p(body) ||
                !opt_for_fn(node->decl, optimize) ||
                !opt_for_fn(node->decl, flag_optimize_sibling_calls))
                continue;
            push_cfun(body);
            find_tail_calls(node, &calls);
            pop_cfun();
        }
        if (calls.is_empty())
            return 0;

        graph *jumps = find_cycles(calls);

        for (const tail_call &call : calls)
            if (jumps->vertices[call.caller->order].component ==
                jumps->vertices[call.target->order].component) {
                push_cfun(DECL_STRUCT_FUNCTION(call.caller->decl));
                move_hooks_before(call.call);
                pop_cfun();
            }
        free_graph(jumps);
        return 0;
    }
};

} // namespace

opt_pass *new_tail_call_pass()
{
    return new tail_call_pass;
}
