// Scalable types get their lane counts here, before any pass but `inline` sees them, unless the machine scales too.
#pragma once

#include "ir/module.h"
#include "ir/pass.h"

// How large the scalable types are on one machine.
typedef struct {
    unsigned lanes;  // of vxT; 0 where only the running program knows
    unsigned vscale; // vxNT has this many times N lanes
    bool stays_open; // those two are only the least, and vxT becomes a vxNT
} Scale;

enum { MAX_VSCALE = 1024 };

unsigned vector_register_bits(const Machine *machine);
// N, if the integer is plainly N times vscale; else 0.
unsigned vscale_multiple(const Function *function, const Node *node);
// False if that leaves none.
bool narrow_vscale_range(Module *module, uint64_t least, uint64_t most);
// The nearest to registers of `bits` that the module's range allows.
unsigned vscale_for(const Module *module, unsigned bits);
Scale scale_of(const Module *module, const Machine *machine);
// Fails at `line` if that is more than MAX_LANES.
Type fixed_type(Scale scale, Type type, Failure *failure, uint32_t line);
// Gives the node its fixed type, and makes a `width` or `vscale` a constant.
void fix_node(Scale scale, Node *node, Failure *failure);

// Does nothing without a target, or if the module has nothing scalable.
void fix_scalable_types(PassContext *context, Function *function);

static inline void note_type(Module *module, Type type) { module->has_scalable_types |= is_scalable(type); }
static inline bool counts_scalable_lanes(unsigned op) { return op == OP_WIDTH || op == OP_VSCALE; }
