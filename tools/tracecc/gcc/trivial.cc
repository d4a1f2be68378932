#include "tools/tracecc/gcc/trivial.h"

bool calls_builtin(const gimple *statement, built_in_function which)
{
    /* gimple_call_builtin_p would reject the calls that -finstrument-functions makes. */
    tree callee = is_gimple_call(statement) ? gimple_call_fndecl(statement) : NULL_TREE;

    return callee != NULL_TREE && fndecl_built_in_p(callee, which);
}

bool is_own_hook(const gimple *statement)
{
    if (!calls_builtin(statement, BUILT_IN_PROFILE_FUNC_ENTER) &&
        !calls_builtin(statement, BUILT_IN_PROFILE_FUNC_EXIT))
        return false;
    tree address = gimple_call_arg(statement, 0);

    return TREE_CODE(address) == ADDR_EXPR && TREE_OPERAND(address, 0) == current_function_decl;
}

namespace
{

/* A loop nest of up to this many rounds, known at compile time, is as good as straight code. */
const unsigned SHORT_LOOP = 4;
const unsigned SHORT_LOOP_IF_INLINE = 16;
/* Straight code of more instructions is recorded, unless it is declared inline. */
const int LONG_BODY = 100;

/* The DECL_UIDs of the functions that were found trivial. */
bitmap trivial_functions;
bitmap_obstack trivial_functions_memory;

/* Calls */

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

    return node != NULL && trivial_functions != NULL &&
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
    /* Examples are __errno_location, and the helpers behind ** and complex arithmetic. */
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

} // namespace

bool is_long_or_calls_work(function *fun)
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

bool may_loop_long(function *fun)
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

void note_trivial(tree decl)
{
    if (trivial_functions == NULL) {
        bitmap_obstack_initialize(&trivial_functions_memory);
        trivial_functions = BITMAP_ALLOC(&trivial_functions_memory);
    }
    bitmap_set_bit(trivial_functions, DECL_UID(decl));
}
