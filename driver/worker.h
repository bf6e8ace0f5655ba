// Takes one function through a pipeline, and on to assembly or machine code. Each thread has a worker of its own.
#pragma once

#include "codegen/codegen.h"
#include "codegen/encode.h"
#include "driver/pipeline.h"
#include "ir/rule_log.h"

// What compiling one module leaves for the next of the same target.
struct TargetMemory {
    const char *target_name;
    Pipeline default_pipeline;
    Memo memo; // of the caller's thread
};

// What is asked for; workers share it.
typedef struct {
    lw_module *module;
    Pipeline pipeline;
    bool emits;   // code; else the product is the function after the passes
    bool encodes; // that code; else it is assembly
    bool wants_lines;
} Request;

typedef struct {
    const Function *function; // until the worker's next one
    Text assembly;            // this and the rest, until the worker's `products` are reset
    PoolUses pool;
    EncodedFunction encoded;
} Product;

typedef struct {
    const Request *request;
    Failure failure;
    Arena function, scratch, products, lasting;
    const Target *target; // of the present function
    Instances instances;
    Memo own_memo, *memo;
    RuleLog log;
    bool is_logging;
    uint64_t clock; // when the running step began
} Worker;

void worker_init(Worker *worker, const Request *request);
void worker_release(Worker *worker);
// False if it failed, and then the worker's Failure says why.
bool make_product(Worker *worker, const Function *function, Product *product);

// Whether the work calls back to the user or keeps counts, which only one thread may do.
bool must_be_serial(const Request *request);
