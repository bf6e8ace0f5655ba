// Holds the input against the directives.
#pragma once

#include "tools/check/directives.h"

// `forbidden` holds -NOT directives that apply between all matches. Reports the first failure under each label.
bool check_input(const Source *input, Directives directives, Directives forbidden, Variables *variables);
