// A pipeline is a list of passes with their options; docs/pipelines.md describes its YAML form.
#pragma once

#include "driver/registry.h"

typedef struct {
    ARRAY(Step) steps;
    bool strict;
} Pipeline;

struct lw_pipeline {
    Arena arena; // holds this struct too
    lw_context *context;
    Pipeline contents;
};

Pipeline default_pipeline(lw_context *context, const Target *target, Arena *arena);
bool step_needs_target(const Step *step);
