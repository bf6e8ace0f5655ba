// What the tests of the builder share: each runs with a new context, and a module that has no target.
#pragma once

#include "test/driver/fixture.h"

extern Transcript diagnostics, printed;
extern lw_context *context;
extern lw_module *module;

int set_up(void **state);
int tear_down(void **state);

#define TEST(function) cmocka_unit_test_setup_teardown(function, set_up, tear_down)
