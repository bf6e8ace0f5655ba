// Holds the input against the directives.
#ifndef LANEWISE_TOOLS_CHECK_CHECK_H
#define LANEWISE_TOOLS_CHECK_CHECK_H

#include "tools/check/directives.h"

// `forbidden` holds -NOT directives that apply between all matches. Reports the first failure under each label.
bool check_input(const Source *input, Directives directives, Directives forbidden, Variables *variables);

#endif
