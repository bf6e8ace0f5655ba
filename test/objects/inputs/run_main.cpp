// Loads the module on the standard input, calls its `main`, and destroys it; several times over.
#include <lanewise/load.h>

#include <dlfcn.h>
#include <iostream>
#include <iterator>
#include <string>

static void *resolve(void *, const char *name) { return dlsym(RTLD_DEFAULT, name); }

int main(int, char **arguments) {
    std::string text(std::istreambuf_iterator<char>(std::cin), {});
    lw_context *context = lw_context_create(nullptr);
    const lw_target *target;
    lw_module *module;
    lw_context_set_handler(context, [](void *, const lw_diagnostic *said) { std::cerr << said->message << '\n'; }, nullptr);
    if (lw_target_find(context, arguments[1], &target) || lw_module_create(context, target, "guest", &module)) return 100;
    if (lw_module_read(module, LW_FORMAT_LLVM, text.data(), text.size())) return 101;
    int status = 0;
    for (int round = 0; round < 3 && !status; round++) {
        lw_code *code;
        status = lw_module_load(module, nullptr, resolve, nullptr, &code) ? 102 : 0;
        if (status) break;
        status = reinterpret_cast<int (*)()>(lw_code_symbol(code, "main"))();
        lw_code_destroy(code);
    }
    lw_module_destroy(module);
    lw_context_destroy(context);
    return status;
}
