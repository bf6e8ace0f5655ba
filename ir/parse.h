// Reads the .vir text format; docs/ir.md describes it.
#pragma once

#include "ir/module.h"

// Adds the text's functions and data to the module. text[size] must be 0. Errors go to the module's arena's Failure.
// What is read needs no further verifying.
void parse_vir(Module *module, const char *text, size_t size, Arena *scratch);

// The bits of one lane, written as in the text: "-3", "0xff", "1.5", "nan", "true". False if `type` has no such value.
bool parse_lane(Type type, const char *text, size_t length, uint64_t *bits);
// "i32", "v8f32", "vxi16"; LANE_VOID if the text is no type.
Type parse_type_name(const char *text, size_t length);
