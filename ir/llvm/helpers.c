// Internal functions that stand in for a run-time library that is missing or forbidden. A module gets those it uses.
#include "ir/llvm/state.h"
#include "support/text.h"

// Goes backward if the target is the higher address, and by words if everything is a multiple of 4.
static const char copy_text[] = "internal void @lanewise.copy(ptr %to, ptr %from, %lanewise.size %count) {\n"
                                "  %target = ptrtoint ptr %to to %lanewise.size\n"
                                "  %source = ptrtoint ptr %from to %lanewise.size\n"
                                "  %both = or %lanewise.size %target, %source\n"
                                "  %all = or %lanewise.size %both, %count\n"
                                "  %odd = and %lanewise.size %all, 3\n"
                                "  %by_words = icmp eq %lanewise.size %odd, 0\n"
                                "  %unit = select i1 %by_words, %lanewise.size 4, %lanewise.size 1\n"
                                "  %back = sub %lanewise.size 0, %unit\n"
                                "  %last = add %lanewise.size %count, %back\n"
                                "  %down = icmp ugt ptr %to, %from\n"
                                "  %first = select i1 %down, %lanewise.size %last, %lanewise.size 0\n"
                                "  %step = select i1 %down, %lanewise.size %back, %lanewise.size %unit\n"
                                "  %empty = icmp eq %lanewise.size %count, 0\n"
                                "  br i1 %empty, label %done, label %start\n"
                                "start:\n"
                                "  br i1 %by_words, label %words, label %bytes\n"
                                "words:\n"
                                "  %w = phi %lanewise.size [%first, %start], [%w.next, %words]\n"
                                "  %w.from = getelementptr i8, ptr %from, %lanewise.size %w\n"
                                "  %w.to = getelementptr i8, ptr %to, %lanewise.size %w\n"
                                "  %word = load i32, ptr %w.from, align 4\n"
                                "  store i32 %word, ptr %w.to, align 4\n"
                                "  %w.next = add %lanewise.size %w, %step\n"
                                "  %w.more = icmp ult %lanewise.size %w.next, %count\n"
                                "  br i1 %w.more, label %words, label %done\n"
                                "bytes:\n"
                                "  %b = phi %lanewise.size [%first, %start], [%b.next, %bytes]\n"
                                "  %b.from = getelementptr i8, ptr %from, %lanewise.size %b\n"
                                "  %b.to = getelementptr i8, ptr %to, %lanewise.size %b\n"
                                "  %byte = load i8, ptr %b.from\n"
                                "  store i8 %byte, ptr %b.to\n"
                                "  %b.next = add %lanewise.size %b, %step\n"
                                "  %b.more = icmp ult %lanewise.size %b.next, %count\n"
                                "  br i1 %b.more, label %bytes, label %done\n"
                                "done:\n"
                                "  ret void\n"
                                "}";

// Stores bytes up to the first aligned address, then words, then the bytes that are left.
static const char fill_text[] = "internal void @lanewise.fill(ptr %to, i32 %value, %lanewise.size %count) {\n"
                                "entry:\n"
                                "  %byte = trunc i32 %value to i8\n"
                                "  %word = mul i32 %value, 16843009\n"
                                "  %end = getelementptr i8, ptr %to, %lanewise.size %count\n"
                                "  %last = getelementptr i8, ptr %end, i32 -4\n"
                                "  br label %test\n"
                                "test:\n"
                                "  %at = phi ptr [%to, %entry], [%b.next, %one_byte], [%w.next, %words]\n"
                                "  %more = icmp ne ptr %at, %end\n"
                                "  br i1 %more, label %choose, label %done\n"
                                "choose:\n"
                                "  %address = ptrtoint ptr %at to %lanewise.size\n"
                                "  %odd = and %lanewise.size %address, 3\n"
                                "  %aligned = icmp eq %lanewise.size %odd, 0\n"
                                "  %fits = icmp ule ptr %at, %last\n"
                                "  %by_words = and i1 %aligned, %fits\n"
                                "  br i1 %by_words, label %words, label %one_byte\n"
                                "words:\n"
                                "  %w = phi ptr [%at, %choose], [%w.next, %words]\n"
                                "  store i32 %word, ptr %w, align 4\n"
                                "  %w.next = getelementptr i8, ptr %w, i32 4\n"
                                "  %w.more = icmp ule ptr %w.next, %last\n"
                                "  br i1 %w.more, label %words, label %test\n"
                                "one_byte:\n"
                                "  store i8 %byte, ptr %at\n"
                                "  %b.next = getelementptr i8, ptr %at, i32 1\n"
                                "  br label %test\n"
                                "done:\n"
                                "  ret void\n"
                                "}";

// Long division of the magnitudes. The quotient's bits enter the dividend from below as its own leave at the top.
static const char divide_text[] =
    "internal i128 @lanewise.divide.128(i128 %a, i128 %b, i1 %is_signed, i1 %wants_remainder) {\n"
    "entry:\n"
    "  %a.size = call i128 @llvm.abs.i128(i128 %a, i1 false)\n"
    "  %b.size = call i128 @llvm.abs.i128(i128 %b, i1 false)\n"
    "  %dividend = select i1 %is_signed, i128 %a.size, i128 %a\n"
    "  %divisor = select i1 %is_signed, i128 %b.size, i128 %b\n"
    "  br label %loop\n"
    "loop:\n"
    "  %left = phi i32 [128, %entry], [%left.next, %loop]\n"
    "  %bits = phi i128 [%dividend, %entry], [%quotient, %loop]\n"
    "  %rest = phi i128 [0, %entry], [%remainder, %loop]\n"
    "  %trial = call i128 @llvm.fshl.i128(i128 %rest, i128 %bits, i128 1)\n"
    "  %fits = icmp uge i128 %trial, %divisor\n"
    "  %less = sub i128 %trial, %divisor\n"
    "  %remainder = select i1 %fits, i128 %less, i128 %trial\n"
    "  %moved = shl i128 %bits, 1\n"
    "  %bit = zext i1 %fits to i128\n"
    "  %quotient = or i128 %moved, %bit\n"
    "  %left.next = sub i32 %left, 1\n"
    "  %more = icmp ne i32 %left.next, 0\n"
    "  br i1 %more, label %loop, label %done\n"
    "done:\n"
    "  %size = select i1 %wants_remainder, i128 %remainder, i128 %quotient\n"
    "  %signs = xor i128 %a, %b\n"
    "  %sign = select i1 %wants_remainder, i128 %a, i128 %signs\n"
    "  %is_below = icmp slt i128 %sign, 0\n"
    "  %negates = and i1 %is_signed, %is_below\n"
    "  %negated = sub i128 0, %size\n"
    "  %result = select i1 %negates, i128 %negated, i128 %size\n"
    "  ret i128 %result\n"
    "}";

static const struct {
    const char *name, *text;
} helpers[] = {
    [HELPER_COPY] = {"lanewise.copy", copy_text},
    [HELPER_FILL] = {"lanewise.fill", fill_text},
    [HELPER_DIVIDE] = {"lanewise.divide.128", divide_text},
};

// A wider division is the same text with its width for each "128".
static const char *spell_helper(Reader *reader, Helper helper, bool wants_name) {
    Helper model = helper < HELPER_DIVIDE ? helper : HELPER_DIVIDE;
    const char *rest = wants_name ? helpers[model].name : helpers[model].text;
    if (helper == model) return rest;
    Text text = {.arena = reader->arena};
    for (const char *width; (width = strstr(rest, "128")); rest = width + strlen("128"))
        text_format(&text, "%.*s%u", (int)(width - rest), rest, 128U << (helper - model));
    text_string(&text, rest);
    return text_finish(&text);
}

const char *ll_use_helper(Reader *reader, Helper helper) {
    if (!reader->helper_line[helper]) reader->helper_line[helper] = reader->builder.line;
    return spell_helper(reader, helper, true);
}

void ll_add_helpers(Reader *reader) {
    static const char size_name[] = "lanewise.size";
    *ll_named_type(reader, size_name, strlen(size_name)) =
        (NamedType){.type = plain_type(address_lane(reader)), .is_read = true};
    reader->default_attributes = reader->helper_attributes;
    for (unsigned i = 0; i < HELPER_COUNT; i++) {
        if (!reader->helper_line[i] || find_symbol(reader->module, spell_helper(reader, i, true))->function) continue;
        reader->statement = spell_helper(reader, i, false);
        ll_open_text(&reader->lexer, reader->statement, strlen(reader->statement));
        ll_read_function(reader, reader->helper_line[i]);
        arena_reset(reader->scratch);
    }
}
