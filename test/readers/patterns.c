// Fuzzes vcheck. The input is both the patterns and the text, so that many of the patterns match.
#include "test/readers/fuzzer.h"
#include "tools/check/check.h"

#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char *text = strndup((const char *)data, size);
    Source source;
    source_from_string(&source, "input", text);
    Span prefix = span_of("CHECK");
    Directives directives = {0};
    Variables variables = {0};
    if (directives_parse(&directives, &source, (Prefixes){&prefix, 1}))
        check_input(&source, directives, (Directives){0}, &variables);
    free(variables.items);
    free(directives.items);
    source_free(&source);
    free(text);
    return 0;
}
