// usage: host debugger|map|jitdump|plain throw|spin|stop < guest.vir
#include <lanewise/load.h>

#include <cstdio>
#include <cstdlib>
#include <cxxabi.h>
#include <iostream>
#include <iterator>
#include <string>
#include <unistd.h>

static std::string action;
static int destroyed;

extern "C" __attribute__((noinline)) int callback(int x) {
    if (action == "throw") throw x;
    return x;
}

static void destructor(void *) { destroyed++; }

static void *resolve(void *, const char *name) {
    return name == std::string("__cxa_atexit") ? (void *)abi::__cxa_atexit : name == std::string("destructor") ? (void *)destructor : nullptr;
}

int main(int, char **argv) {
    std::string option = argv[1], text(std::istreambuf_iterator<char>(std::cin), {});
    action = argv[2];
    lw_context *context = lw_context_create(nullptr);
    lw_context_set_handler(context, [](void *, const lw_diagnostic *diagnostic) { puts(diagnostic->message); }, nullptr);
    lw_context_set_option(context, LW_TELL_DEBUGGER, option == "debugger");
    lw_context_set_option(context, LW_PERF_MAP, option == "map");
    lw_context_set_option(context, LW_PERF_JITDUMP, option == "jitdump");
    const lw_target *target;
    lw_module *module;
    lw_code *code;
    if (lw_target_find(context, nullptr, &target) || lw_module_create(context, target, "guest.vir", &module) ||
        lw_module_read(module, LW_FORMAT_VIR, text.data(), text.size()) || lw_module_load(module, nullptr, resolve, nullptr, &code))
        _exit(1);
    lw_module_destroy(module);
    lw_context_destroy(context);
    try {
        ((int (*)(int (*)(int), int))lw_code_symbol(code, "outer"))(callback, action == "spin" ? 100000000 : 3);
    } catch (int x) {
        printf("caught %d\n", x);
    }
    lw_code_destroy(code);
    printf("destroyed %d in %d\n", destroyed, getpid());
}
