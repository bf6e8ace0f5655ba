#include "codegen/state.h"

enum { UNVISITED = INT32_MAX };

static Held held_after(StateEffect effect, Held before) {
    return effect.result ? effect.result : effect.is_clobbered ? NOTHING_KNOWN : effect.wanted ? effect.wanted : before;
}

Held follow_state(const State *state, const Insts *insts, Held held) {
    for (uint32_t i = 0; i < insts->count; i++)
        held = held_after(state->effect_of(state, &insts->items[i], held), held);
    return held;
}

static Held set_on_edge(const State *state, BlockId from, const MEdge *edge) {
    if (!state->before_loop || dominates(state->function->cfg, edge->target, from)) return NOTHING_KNOWN;
    return state->before_loop[edge->target];
}

// Returns whether that changed what another block starts with.
static bool follow_block(const State *state, BlockId id, Held *on_entry) {
    const MBlock *block = &state->function->blocks.items[id];
    Held on_exit = follow_state(state, &block->insts, on_entry[id]);
    bool has_changed = false;
    FOR_EACH (const MEdge, edge, block->edges) {
        Held held = set_on_edge(state, id, edge), *entry = &on_entry[edge->target];
        if (!held) held = follow_state(state, &edge->moves, on_exit);
        if (*entry != UNVISITED && *entry != held) held = NOTHING_KNOWN;
        has_changed |= *entry != held;
        *entry = held;
    }
    return has_changed;
}

// What each block starts with. That changes at most twice, and only then is the block followed again.
static Held *solve(const State *state) {
    const Cfg *cfg = state->function->cfg;
    Held *on_entry = NEW_ARRAY(state->function->arena, Held, cfg->block_count),
         *followed = NEW_ARRAY(state->function->arena, Held, cfg->block_count);
    for (BlockId id = 0; id < cfg->block_count; id++) on_entry[id] = followed[id] = UNVISITED;
    on_entry[0] = NOTHING_KNOWN;
    for (bool has_changed = true; has_changed;) {
        has_changed = false;
        for (const BlockId *id = cfg->order; id < cfg->order + cfg->reachable_count; id++) {
            if (followed[*id] == on_entry[*id]) continue;
            followed[*id] = on_entry[*id];
            has_changed |= follow_block(state, *id, on_entry);
        }
    }
    return on_entry;
}

// A list that needs no set is not copied.
static Held add_sets(const State *state, Insts *insts, Held held) {
    Insts code = {0};
    uint32_t copied = 0;
    for (uint32_t i = 0; i < insts->count; i++) {
        StateEffect effect = state->effect_of(state, &insts->items[i], held);
        if (effect.wanted && effect.wanted != held) {
            while (copied < i) PUSH(state->function->arena, code, insts->items[copied++]);
            state->add_set(state, &code, effect.wanted, held, insts->items[i].line);
        }
        held = held_after(effect, held);
    }
    if (!code.count) return held;
    while (copied < insts->count) PUSH(state->function->arena, code, insts->items[copied++]);
    *insts = code;
    return held;
}

void set_state(const State *state) {
    const Cfg *cfg = state->function->cfg;
    const Held *on_entry = solve(state);
    for (const BlockId *id = cfg->order; id < cfg->order + cfg->reachable_count; id++) {
        MBlock *block = &state->function->blocks.items[*id];
        Held on_exit = add_sets(state, &block->insts, on_entry[*id]);
        FOR_EACH (MEdge, edge, block->edges) {
            Held held = add_sets(state, &edge->moves, on_exit), wanted = set_on_edge(state, *id, edge);
            if (wanted && wanted != held) state->add_set(state, &edge->moves, wanted, held, 0);
        }
    }
}
