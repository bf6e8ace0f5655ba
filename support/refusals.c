#include "support/refusals.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static int compare_places(const void *first, const void *second) {
    const Refusal *a = first, *b = second;
    if (a->line != b->line) return a->line > b->line ? 1 : -1;
    return a->column != b->column ? (a->column > b->column) * 2 - 1 : strcmp(a->message, b->message);
}

void count_refusal(Refusals *refusals, Refusal refusal) {
    uint32_t id = intern(&refusals->messages, refusals->arena, refusal.message, strlen(refusal.message));
    refusal.message = interned(&refusals->messages, id)->bytes;
    if (id > refusals->causes.count) {
        PUSH(refusals->arena, refusals->causes, refusal);
        return;
    }
    Refusal *cause = &refusals->causes.items[id - 1];
    refusal.count = cause->count += refusal.count;
    if (refusal.line && (!cause->line || compare_places(&refusal, cause) < 0)) *cause = refusal;
}

void sort_refusals(Refusals *refusals) {
    if (refusals->causes.count) qsort(refusals->causes.items, refusals->causes.count, sizeof(Refusal), compare_places);
}

void refuse_and_go_on(Failure *failure, uint32_t line, uint32_t column, const char *format, ...) {
    char message[sizeof failure->message];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    if (!failure->refusals) fail_at(failure, line, column, "%s", message);
    count_refusal(failure->refusals, (Refusal){message, line, column, 1});
}
