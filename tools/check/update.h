// Rewrites the directives of a pattern file to say what the input is.
#pragma once

#include "tools/check/directives.h"

// Replaces the directives under each label that fail, or are missing, with a -NEXT for each line of the input from
// the label's to the end of its function. Saves the file if that changes it.
bool update_patterns(const Source *patterns, Span prefix, Directives directives, const Source *input,
                     Variables *variables);
