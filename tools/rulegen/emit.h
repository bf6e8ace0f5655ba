// The generated files.
#pragma once

#include "tools/rulegen/program.h"

typedef struct {
    const char *text;
    unsigned reg, bits;
} RegisterName;

// What a target's folder adds to its rules.
typedef struct {
    const char *machine_name;
    Strings includes;
    const char *constants;              // the members of a C enum: registers and features
    ARRAY(RegisterName) register_names; // as assembly has them
    const char *definitions;            // of the Target and its levels
} TargetDescription;

// Reads target.yaml, and pipeline.yaml beside it. The definitions refer to functions that emit_source defines.
TargetDescription *read_target(const Program *program, const char *name, const char *root, const char *path);

// `target` may be NULL.
const char *emit_source(const Program *program, const char *name, const TargetDescription *target);
const char *emit_header(const Program *program, const char *name, const TargetDescription *target);
// For test/rules/suite.h.
const char *emit_shapes(const Program *program, const char *name, const TargetDescription *target);
// For test/coverage: a line for each rule that selects, then for each row in the order of the InstructionSet.
const char *emit_inventory(const Program *program);

bool has_rules(const Program *program, RuleKind kind);
