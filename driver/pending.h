#pragma once
#include "ir/pass.h"
void simplify_cfg(PassContext *context, Function *function);
