// Tells what kind of file some bytes are.
#pragma once

#include "lanewise/lanewise.h"
#include "support/failure.h"

// Fails, naming the cause and the cure, if the bytes are not UTF-8 text.
void require_text(Failure *failure, const char *text, size_t size);
// Fails likewise if the text is in some other language, such as C. `text[size]` must be a zero byte.
lw_format detect_format(Failure *failure, lw_format stated, const char *text);
