// The state that the parts of the interpreter share.
#pragma once

#include "ir/interpret.h"

// One lane. `bits` is one choice for those that are `unknown`.
typedef struct {
    uint64_t bits, unknown;
} Cell;

// Where a node's lanes are.
typedef struct {
    size_t offset;
    bool is_shared; // in Program.constants, and not in each frame
} Place;

typedef struct {
    Ref ref;
    Ref meaning;     // of a target node: the node that has just computed its value
    bool is_counted; // false inside a meaning
} Step;

typedef struct Frame Frame;

// A function made ready to run. Its nodes have no scalable type, and integers for pointers.
typedef struct {
    const Function *function;
    const uint32_t *uses; // of the nodes that the function came with
    Place *places;
    Cell *constants;
    size_t cell_count;
    ARRAY(Step) steps;
    uint32_t *first_step, *last_step; // by block; the last is one past
    Ref *next_result;                 // a list of live results, from each call
    Refs slot_addresses;              // the nodes
    uint64_t stack_bytes;             // of slots and byval parameters
    Frame *spare_frames;
} Program;

struct Frame {
    Program *program;
    Frame *caller; // or the next spare frame
    Cell *cells;
    uint8_t *stack; // the bytes, and then their unknown bits
    BlockId block;
    uint32_t step;
    uint32_t outer_region_count;
};

// An object in memory.
typedef struct {
    uint64_t address, size;
    uint8_t *bytes, *unknown; // of data, NULL until needed
    const Symbol *symbol;     // NULL for a buffer or slot
} Region;

typedef struct {
    const Module *module;
    Execution *execution;
    Arena *arena;
    Program **programs;         // by symbol
    uint64_t *symbol_addresses; // likewise
    ARRAY(Region) regions;      // by rising address, with the stack last
    uint32_t recent_region;
    Frame *frame;
    uint64_t stack_used;
    ARRAY(Cell) passed;  // the values on their way along an edge
    uint8_t *load_space; // for a load that reaches past its object
    uint64_t choices;    // how many were made
    uint32_t line;
} Interpreter;

#define FAIL(interpreter, ...) fail_at((interpreter)->arena->failure, (interpreter)->line, 0, __VA_ARGS__)

static inline Cell *cells_in(const Frame *frame, Ref ref) {
    Place place = frame->program->places[ref];
    return (place.is_shared ? frame->program->constants : frame->cells) + place.offset;
}
static inline Cell *cells_of(const Interpreter *interpreter, Ref ref) { return cells_in(interpreter->frame, ref); }
static inline const Node *running_node(const Interpreter *interpreter, Ref ref) {
    return node_at(interpreter->frame->program->function, ref);
}
static inline Cell unspecified_cell(Type type) { return (Cell){0, lane_ones(type)}; }
static inline uint64_t least_value(Cell cell) { return cell.bits & ~cell.unknown; }
static inline uint64_t most_value(Cell cell) { return cell.bits | cell.unknown; }

// The bits of a value that decides what happens next.
static inline uint64_t follow(const Interpreter *interpreter, Cell cell) {
    if (cell.unknown) interpreter->execution->followed_unspecified = true;
    return cell.bits;
}

// A lane of a mask in either form, as an i1.
static inline Cell truth_of(Type mask, Cell cell) {
    return (Cell){cell.bits != 0, cell.unknown || (cell.bits && cell.bits != lane_ones(mask))};
}

static inline Cell choose(Cell truth, Cell a, Cell b) {
    if (!truth.unknown) return truth.bits ? a : b;
    return (Cell){truth.bits ? a.bits : b.bits, a.unknown | b.unknown | (a.bits ^ b.bits)};
}

// Whether `lane` is below an unsigned `length`.
static inline Cell is_below(uint64_t lane, Cell length) {
    return (Cell){lane < length.bits, lane >= least_value(length) && lane < most_value(length)};
}

// A node's predicate, looked up once for all lanes.
typedef struct {
    const Cell *mask, *length, *otherwise;
    Type mask_type;
} Activity;

Activity activity_of(const Interpreter *interpreter, const Node *node);

static inline Cell is_active(const Activity *activity, unsigned lane) {
    Cell a = activity->mask ? truth_of(activity->mask_type, activity->mask[lane]) : (Cell){1, 0};
    Cell b = activity->length ? is_below(lane, *activity->length) : (Cell){1, 0};
    return (Cell){a.bits & b.bits, (a.unknown | b.unknown) & most_value(a) & most_value(b)};
}

static inline Cell inactive_cell(const Activity *activity, Type type, unsigned lane) {
    return activity->otherwise ? activity->otherwise[lane] : unspecified_cell(type);
}

// program.c
Program *prepare_program(Interpreter *interpreter, const Function *function);

// lanewise.c
Cell compute_lane(const Interpreter *interpreter, const Node *node, Type operand, const Cell in[3]);
void run_lanewise(const Interpreter *interpreter, const Node *node, Cell *out);
// Marks the bits of a computed NaN that are unspecified.
Cell computed_float(Type type, uint64_t bits);

// vectors.c: every other operation that has no effect.
void run_across_lanes(const Interpreter *interpreter, const Node *node, Cell *out);

// memory.c
typedef struct {
    uint8_t *bytes, *unknown;
} Span;

void lay_out_memory(Interpreter *interpreter);
// Returns its address.
uint64_t add_region(Interpreter *interpreter, Span span, uint64_t size, uint64_t alignment);
// NULL if no object starts at or before the address.
Region *region_before(Interpreter *interpreter, uint64_t address);
// Fails unless one object holds all of it.
Span find_span(Interpreter *interpreter, uint64_t address, uint64_t size, bool is_store);
void run_access(Interpreter *interpreter, const Node *node, Cell *out);
void run_atomic(Interpreter *interpreter, const Node *node, Cell *out);

// library.c: the C library's functions that are built in.
typedef struct {
    Type type;
    Cell cell;
} Scalar;

Scalar call_library(Interpreter *interpreter, const char *name, const Scalar *arguments, uint32_t count);
