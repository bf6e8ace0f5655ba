// Stands in for the parts of the library that are not written yet. A real definition replaces its weak one.
#include "driver/pending.h"
#include "codegen/codegen.h"
#include "codegen/select.h"
#include "ir/interpret.h"
#include "ir/llvm/reader.h"
#include "ir/parse.h"
#include "ir/print.h"
#include "ir/verify.h"
#include "legalize/legalize.h"
#include "passes/passes.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
#define WEAK __attribute__((weak))
#define MISSING(arena)                                                                                                 \
    { fail_internally((arena)->failure, 0, "%s is not written yet", __func__); }

// clang-format off
WEAK void simplify_cfg(PassContext *c, Function *f) {}
WEAK void optimize_loops(PassContext *c, Function *f) {}
WEAK void legalize(PassContext *c, Function *f, unsigned a) MISSING(c->scratch)
WEAK void pack_constants(PassContext *c, Function *f, bool a) MISSING(c->scratch)
WEAK void finish_legalizing(PassContext *c, Function *f, bool a) MISSING(c->scratch)
WEAK MFunction *select_instructions(const Target *t, Function *f, Arena *a, RuleLog *l) MISSING(a)
WEAK void allocate_registers(MFunction *f) MISSING(f->arena)
WEAK void check_allocation(const MFunction *f) MISSING(f->arena)
WEAK void emit_function(const MFunction *f, bool l, Text *o, PoolUses *p) MISSING(f->arena)
WEAK void emit_module_end(const Target *t, const Module *m, const PoolUse *p, size_t n, Text *o) MISSING(o->arena)
WEAK void read_llvm(Module *m, const char *t, size_t n, const Machine *h, Arena *s) MISSING(s)
WEAK void parse_vir(Module *m, const char *t, size_t n, Arena *s) MISSING(s)
WEAK void print_module(Text *t, const Module *m, Arena *s) MISSING(s)
WEAK void print_module_with_lines(Text *t, const Module *m, Arena *s) MISSING(s)
WEAK void print_function(Text *t, const Function *f, Arena *s) MISSING(s)
WEAK void print_function_with_lines(Text *t, const Function *f, Arena *s) MISSING(s)
WEAK void print_lane(Text *t, Type y, uint64_t b) MISSING(t->arena)
WEAK void verify_function(const Function *f, Arena *s) MISSING(s)
WEAK void verify_module(const Module *m, Arena *s) MISSING(s)
WEAK void interpret(const Function *f, Execution *e, Arena *a) MISSING(a)
WEAK bool parse_lane(Type y, const char *t, size_t n, uint64_t *b) { return false; }
WEAK uint64_t buffer_address(const Buffer *b, uint32_t i) { return 0; }
