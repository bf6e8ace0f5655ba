// The table for programs, in JSON, and the reference page for people, in Markdown.
#include "tools/intrin/emit.h"

static void write_json_string(Text *out, const char *key, const char *value) {
    text_format(out, "\"%s\": \"", key);
    for (; *value; value++) {
        if (*value == '"' || *value == '\\') text_char(out, '\\');
        if ((unsigned char)*value < ' ')
            text_format(out, "\\u%04x", *value);
        else
            text_char(out, *value);
    }
    text_char(out, '"');
}

static void write_optional(Text *out, const char *key, const char *value) {
    if (!value || !*value) return;
    text_string(out, ", ");
    write_json_string(out, key, value);
}

static void note_type(const Library *library, Type type, Interner *seen, Text *types) {
    const char *name = public_type(library, type);
    if (!type.kind || type.role == ROLE_IMMEDIATE || !is_first(seen, name)) return;
    text_format(
        types, "%s\n    \"%s\": {\"kind\": \"%s\", \"bits\": %u, \"lanes\": %u, \"members\": %u, \"ir\": \"%s\"}",
        types->length ? "," : "", name, kind_name(type), type.bits, type.lanes, type.members, ir_type_name(type));
}

static void write_row(const Library *library, const Intrinsic *intrinsic, Text *out) {
    text_format(out, "%s\n    {\"name\": \"%s\"", out->length ? "," : "", intrinsic->name);
    write_optional(out, "overload", intrinsic->overload);
    write_optional(out, "guard", intrinsic->guard);
    write_optional(out, "node", intrinsic->node);
    write_optional(out, "result", public_type(library, intrinsic->result));
    text_string(out, ", \"parameters\": [");
    for (unsigned i = 0; i < intrinsic->count; i++) {
        const Parameter *parameter = &intrinsic->parameters[i];
        text_format(out, "%s{\"name\": \"%s\"", i ? ", " : "", parameter->name);
        write_optional(out, "type", public_type(library, parameter->type));
        if (parameter->type.role == ROLE_IMMEDIATE)
            text_format(out, ", \"min\": %lld, \"max\": %lld, \"step\": %lld", (long long)parameter->low,
                        (long long)parameter->high, (long long)parameter->step);
        if (parameter->doubles) text_string(out, ", \"power_of_two\": true");
        text_char(out, '}');
    }
    text_string(out, "]}");
}

void emit_table(const Library *library, Text *out) {
    Text types = new_text(), rows = new_text();
    Interner seen = {0};
    for (uint32_t i = 0; i < library->written.count; i++) {
        const Intrinsic *intrinsic = library->written.items[i];
        if (!intrinsic->is_chosen) continue;
        note_type(library, intrinsic->result, &seen, &types);
        for (unsigned k = 0; k < intrinsic->count; k++)
            note_type(library, intrinsic->parameters[k].type, &seen, &types);
        write_row(library, intrinsic, &rows);
    }
    text_string(out, "{\n  ");
    write_json_string(out, "header", library->header.text);
    text_format(out, ",\n  \"types\": {%s\n  },\n  \"intrinsics\": [%s\n  ]\n}\n", text_finish(&types),
                text_finish(&rows));
}

static void introduce_entry(const Intrinsic *first, Text *out) {
    const Entry *entry = first->entry;
    text_format(out, "\n## `%s`\n\n", entry->prototype.name);
    if (entry->summary.text) text_format(out, "%s\n\n", entry->summary.text);
    if (*first->guard) text_format(out, "Only if `%s`.\n\n", first->guard);
    if (first->node) text_format(out, "The target node `%s`.\n\n", entry->node.text);
    if (entry->body.text) text_format(out, "```\n%s\n%s\n```\n\n", entry->define.text, entry->body.text);
    text_string(out, "| Prototype | Notes |\n|---|---|\n");
}

void emit_reference(const Library *library, Text *out) {
    text_format(out, "# %s\n", library->header.text);
    if (library->summary.text) text_format(out, "\n%s\n", library->summary.text);
    const Entry *entry = NULL;
    for (uint32_t i = 0; i < library->written.count; i++) {
        const Intrinsic *intrinsic = library->written.items[i];
        if (!intrinsic->is_chosen) continue;
        if (intrinsic->entry != entry) introduce_entry(intrinsic, out);
        entry = intrinsic->entry;
        text_format(out, "| `%s %s(%s)` |", public_type(library, intrinsic->result), intrinsic->name,
                    parameter_list(library, intrinsic, ""));
        for (const Parameter *each = intrinsic->parameters; each < intrinsic->parameters + intrinsic->count; each++)
            if (each->type.role == ROLE_IMMEDIATE) text_format(out, " `%s` is %s.", each->name, describe_range(each));
        if (intrinsic->overload) text_format(out, " Also `%s`.", intrinsic->overload);
        text_string(out, " |\n");
    }
}
