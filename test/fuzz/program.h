// What a fuzzed program is: a function `@pSEED(%in: ptr, %out: ptr)`, whose other symbols start with the same name.
// It reads `in`, and reads and writes `out`. Each has BUFFER_SIZE bytes, and a page that faults after it.
#pragma once

enum { BUFFER_SIZE = 16384, OUTPUT_FILL = 0xa5 };
