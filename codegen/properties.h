// The section `.note.gnu.property`.
#pragma once

#include "codegen/target.h"
#include "ir/module.h"

enum { PROPERTY_NOTE_WORDS = 8, PROPERTY_NOTE_ALIGNMENT = 8 };

// False if the module needs no such note.
bool write_property_note(const Target *target, const Module *module, uint32_t words[PROPERTY_NOTE_WORDS]);
