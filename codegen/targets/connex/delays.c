// The array has no interlocks. A where comes at least one instruction after its flag, a store one after its register,
// and a cell shift takes one for each step. Nearby statements fill those delays if they can.
#include "codegen/targets/connex/output.h"

enum { WINDOW = 12, MOST_NOPS_IN_LINE = 2 };

// The statements are taken from `pending`, from `next` on, and end up in `done`.
typedef struct {
    Arena *arena;
    Statements done;
    Statement *pending;
    uint32_t next, count;
} Arranger;

static bool has(const Statement *statement, unsigned traits) { return statement->traits & traits; }

static bool overwrites(const Statement *a, const Statement *b) {
    for (unsigned class = 1; class < REG_CLASSES; class ++)
        if (a->writes[class] & (b->reads[class] | b->writes[class])) return true;
    return has(a, IS_CALL) || (has(a, SETS_FLAGS) && has(b, READS_CARRY));
}

static bool can_swap(const Statement *a, const Statement *b) {
    return !overwrites(a, b) && !overwrites(b, a) && !(a->traits & b->traits & (IS_ORDERED | USES_HIDDEN));
}

static bool can_pass(const Statement *statement, const Statement *start, const Statement *end) {
    for (; start < end; start++)
        if (!can_swap(statement, start)) return false;
    return true;
}

static bool is_free_to_move(const Statement *statement) {
    return !has(statement, READS_CARRY | OPENS_WHERE | CLOSES_WHERE | REACHES_ROW | IS_WAIT | IS_PINNED | IS_MASKED);
}

// The ones in between close up.
static void move_statement(Statement *from, Statement *to) {
    Statement moved = *from;
    if (from < to)
        memmove(from, from + 1, (size_t)(to - from) * sizeof moved);
    else
        memmove(to + 1, to, (size_t)(from - to) * sizeof moved);
    *to = moved;
}

static Statement *end_of(const Statements *statements) {
    return statements->count ? statements->items + statements->count : statements->items;
}

// The latest statement with one of these traits, if it is near; else NULL.
static Statement *latest(const Statements *statements, Statement *before, unsigned traits) {
    for (unsigned left = WINDOW; left && before > statements->items; left--)
        if (has(--before, traits)) return before;
    return NULL;
}

// Whether `earlier` computed the same thing from registers that have not changed since.
static bool repeats(const Statement *statement, const Statement *earlier, const Statement *end) {
    const char *value = strchr(statement->text, '='), *earlier_value = strchr(earlier->text, '=');
    if (!value || !earlier_value || strcmp(value, earlier_value) != 0) return false;
    for (; earlier < end; earlier++)
        if (earlier->writes[ARRAY_CLASS] & statement->reads[ARRAY_CLASS] || has(earlier, IS_CALL)) return false;
    return true;
}

// For a test that opens a where-block on the same condition as the last one. What stands between the two blocks moves
// out of the way, and the first one then stays open.
static bool reopen_where(Statements *done, const Statement *test) {
    Statement *end = end_of(done), *close = latest(done, end, CLOSES_WHERE);
    Statement *open = close ? latest(done, close, OPENS_WHERE) : NULL;
    if (!open || strcmp(open->text, test[1].text) != 0 || !repeats(test, open - 1, end)) return false;
    for (const Statement *between = close + 1; between < end; between++)
        if (!is_free_to_move(between) || !can_pass(between, open - 1, close)) return false;
    for (Statement *first = open - 1; close + 1 < end; close++) move_statement(close + 1, first++);
    done->count--;
    return true;
}

// Whether the flags or the product that this statement makes are already there.
static bool is_needless(const Statements *done, const Statement *statement, const Statement *next) {
    bool is_product = !strncmp(statement->text, "MULT_U", strlen("MULT_U"));
    if (!is_product && !has(next, READS_CARRY)) return false;
    Statement *end = end_of(done), *earlier = latest(done, end, is_product ? USES_HIDDEN : SETS_FLAGS);
    if (!earlier || has(earlier, IS_MASKED)) return false;
    if (is_product)
        return earlier == end - 1 && earlier > done->items && !strcmp(earlier[-1].text, statement->text) &&
               !(earlier->writes[ARRAY_CLASS] & statement->reads[ARRAY_CLASS]);
    if (!repeats(statement, earlier, end)) return false;
    earlier->traits |= IS_PINNED;
    return true;
}

// Also marks what is under a mask, and what sets a flag for a later statement.
static void drop_repeats(Statements *statements) {
    Statements done = {statements->items, 0, statements->capacity};
    bool is_masked = false;
    for (uint32_t i = 0; i < statements->count; i++) {
        Statement statement = statements->items[i];
        const Statement *next = &statements->items[i + 1 < statements->count ? i + 1 : i];
        if (has(next, OPENS_WHERE) && reopen_where(&done, &statements->items[i])) {
            is_masked = true;
            i++;
            continue;
        }
        if (is_needless(&done, &statement, next)) continue;
        if (has(next, OPENS_WHERE | READS_CARRY) || has(&statement, USES_HIDDEN)) statement.traits |= IS_PINNED;
        if (is_masked) statement.traits |= IS_MASKED;
        is_masked = has(&statement, OPENS_WHERE) || (is_masked && !has(&statement, CLOSES_WHERE));
        done.items[done.count++] = statement;
    }
    *statements = done;
}

// How many more instructions must come before this statement.
static unsigned delay_before(const Statements *done, const Statement *statement) {
    if (has(statement, IS_WAIT)) return statement->wait;
    if (has(statement, OPENS_WHERE)) return 1;
    if (!has(statement, REACHES_ROW)) return 0;
    const Statement *last = latest(done, end_of(done), ON_ARRAY);
    return !last || last->writes[ARRAY_CLASS] & statement->reads[ARRAY_CLASS];
}

static bool can_fill(const Statement *filler, const Statement *waiting) {
    bool keeps_flags = has(waiting, OPENS_WHERE);
    return has(filler, ON_ARRAY) && is_free_to_move(filler) && !(keeps_flags && has(filler, SETS_FLAGS));
}

static bool fill_from_later(Arranger *arranger) {
    Statement *waiting = &arranger->pending[arranger->next];
    for (Statement *filler = waiting + 1; filler < arranger->pending + arranger->count && filler < waiting + WINDOW;
         filler++) {
        if (!can_fill(filler, waiting) || !can_pass(filler, waiting, filler)) continue;
        move_statement(filler, waiting);
        waiting->traits |= IS_PINNED;
        PUSH(arranger->arena, arranger->done, *waiting);
        arranger->next++;
        return true;
    }
    return false;
}

// What follows a filler's old place must not be a store, for which it may have been the delay.
static bool fill_from_earlier(Arranger *arranger) {
    const Statement *waiting = &arranger->pending[arranger->next];
    Statement *end = end_of(&arranger->done), *producer = latest(&arranger->done, end, ON_ARRAY);
    for (Statement *follower = producer; follower && end - follower < WINDOW;) {
        Statement *filler = latest(&arranger->done, follower, ON_ARRAY);
        if (filler && can_fill(filler, waiting) && !has(filler, SETS_FLAGS) && !has(follower, REACHES_ROW) &&
            !(filler->writes[ARRAY_CLASS] & waiting->reads[ARRAY_CLASS]) && can_pass(filler, filler + 1, end)) {
            filler->traits |= IS_PINNED;
            move_statement(filler, end - 1);
            return true;
        }
        follower = filler;
    }
    return false;
}

static void add_nops(Arranger *arranger, unsigned count, uint32_t line) {
    if (count > MOST_NOPS_IN_LINE) {
        Text text = {.arena = arranger->arena};
        text_format(&text, "lw::wait(%u)", count);
        PUSH(arranger->arena, arranger->done, (Statement){.text = text_finish(&text), .traits = IS_WAIT, .line = line});
        return;
    }
    while (count--)
        PUSH(arranger->arena, arranger->done, (Statement){.text = "NOP", .traits = ON_ARRAY | IS_PINNED, .line = line});
}

void arrange_statements(Statements *statements, Arena *arena) {
    drop_repeats(statements);
    Arranger arranger = {.arena = arena, .pending = statements->items, .count = statements->count};
    for (; arranger.next < arranger.count; arranger.next++) {
        unsigned delay = delay_before(&arranger.done, &arranger.pending[arranger.next]);
        while (delay && (fill_from_earlier(&arranger) || fill_from_later(&arranger))) delay--;
        const Statement *statement = &arranger.pending[arranger.next];
        add_nops(&arranger, delay, statement->line);
        if (!statement->wait) PUSH(arena, arranger.done, *statement);
    }
    *statements = arranger.done;
}
