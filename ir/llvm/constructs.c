#include "ir/llvm/constructs.h"

#define KIND(constant, ...) static const Construct rows_of_##constant[] = {__VA_ARGS__};
#include "ir/llvm/constructs.def"
#undef KIND

const ConstructRows ll_constructs[KIND_COUNT] = {
#define KIND(constant, ...) {rows_of_##constant, COUNT_OF(rows_of_##constant)},
#include "ir/llvm/constructs.def"
#undef KIND
};

const TreatmentInfo ll_treatments[TREATMENT_COUNT] = {
#define TREATMENT(constant, verdict, note) {verdict, note},
#include "ir/llvm/treatments.def"
#undef TREATMENT
};

// No name holds a zero byte, so the end of the row's stops this.
static size_t common_length(const char *listed, const char *name, size_t length) {
    size_t count = 0;
    while (count < length && listed[count] == name[count]) count++;
    return count;
}

static bool is_family_of(const Construct *row, size_t common) { return row->name[common] == '*'; }

const Construct *ll_find_construct(ConstructKind kind, const char *name, size_t length) {
    const Construct *rows = ll_constructs[kind].rows;
    size_t low = 0;
    for (size_t high = ll_constructs[kind].count; low < high;) {
        size_t middle = (low + high) / 2;
        const char *listed = rows[middle].name;
        size_t common = *listed == *name ? common_length(listed, name, length) : 0;
        if (common == length && (!listed[common] || listed[common] == '*')) return &rows[middle];
        bool is_before = common < length && (listed[common] < name[common] || listed[common] == '*');
        low = is_before ? middle + 1 : low;
        high = is_before ? high : middle;
    }
    // A family comes before its members, the closest one last. Only `*` itself has fewer than two letters.
    for (size_t common; low-- && (common = common_length(rows[low].name, name, length)) >= 2;)
        if (is_family_of(&rows[low], common)) return &rows[low];
    return is_family_of(rows, 0) ? rows : NULL;
}

void ll_refuse_construct(const Lexer *lexer, ConstructKind kind, const Construct *row, const Token *name) {
    static const char *const kinds[KIND_COUNT] = {[KIND_ATTRIBUTE] = "attribute or keyword",
                                                  [KIND_STRING] = "attribute",
                                                  [KIND_MODULE_FLAG] = "module flag",
                                                  [KIND_SPECIAL] = "special name",
                                                  [KIND_BUNDLE] = "operand bundle",
                                                  [KIND_INTRINSIC] = "intrinsic",
                                                  [KIND_SYSTEM] = "system"};
    if (row)
        ll_fail_at(lexer, name->start, "%s (%.*s) is not supported", ll_treatments[row->treatment].note,
                   shown_length(name), name->name);
    ll_fail_at(lexer, name->start, "the %s %.*s is not supported", kinds[kind], shown_length(name), name->name);
}

const Construct *ll_accept_construct(const Lexer *lexer, ConstructKind kind, const Token *name) {
    const Construct *row = ll_find_construct(kind, name->name, name->length);
    if (is_refused(row)) ll_refuse_construct(lexer, kind, row, name);
    return row;
}
