#pragma once
#include "ir/pass.h"
void dag_combine(PassContext *context, Function *function, bool legal_only);
void promote_slots(PassContext *context, Function *function);
void simplify_cfg(PassContext *context, Function *function);
void optimize_loops(PassContext *context, Function *function);
