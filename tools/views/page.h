// One HTML page, which needs no other file, with the source, each pass and the assembly side by side.
#pragma once

#include "tools/common/files.h"
#include "tools/views/listing.h"

// `assembly` has comments that name source lines; it may be NULL.
void write_page(Text *out, const Input *source, const Histories *histories, const char *assembly);
