#include "tools/rulegen/forms.h"

#include "codegen/mir.h"
#include "tools/rulegen/table.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

enum { TERM_VALUE_BITS = 19 };

// `declaration` has the byte 1 wherever its own name goes.
static const char *define(Forms *forms, const char *declaration) {
    uint32_t count = forms->definitions.entries.count;
    uint32_t id = intern(&forms->definitions, &arena, declaration, (uint32_t)strlen(declaration));
    const char *name = format("form_%u", id);
    if (id <= count) return name;
    text_string(&forms->out, "static const ");
    for (const char *c = declaration; *c; c++) {
        if (*c == '\1')
            text_string(&forms->out, name);
        else
            text_char(&forms->out, *c);
    }
    text_string(&forms->out, ";\n");
    return name;
}

static const char *term_of(const Forms *forms, Atom atom, Location at) {
    const char *text = atom.text;
    if (*text == FORM_OPERAND) return format("{TERM_OPERAND, %u, %u, %u}", atom.role, text[2], text[1] - 1);
    if (*text == FORM_TARGET) return "{TERM_TARGET, 0, 0, 0}";
    unsigned word = name_id(&forms->program->table->words, text);
    if (word) return format("{TERM_WORD, %u, 0, %u}", atom.role, word);
    FOR_EACH (const RegisterName, name, forms->target->register_names)
        if (equal(name->text, text)) return format("{TERM_REGISTER, 0, %u, %u}", floor_log2(name->bits / 4), name->reg);
    if (isdigit((unsigned char)*text) && (equal(text + 1, "f") || equal(text + 1, "b")))
        return format("{%s, 0, 0, %c}", text[1] == 'f' ? "TERM_FORWARD" : "TERM_BACKWARD", *text);
    char *end;
    long number = strtol(text, &end, 0);
    if (*end && !equal(end, ".0")) error_at(at, "'%s' is no register, number or word of the table", text);
    if (!fits_signed(number, TERM_VALUE_BITS)) error_at(at, "write this number as an operand: {%s}", text);
    return format("{TERM_NUMBER, %u, 0, %ld}", atom.role, number);
}

// The line's shape; or 0 if only a row with any operands takes it.
static unsigned require_row(const Table *table, const TemplateLine *line, const char *shape, Location at) {
    bool is_known = false, takes_any = false;
    FOR_EACH (const TableName, mnemonic, table->mnemonics) {
        if (fnmatch(line->mnemonic, mnemonic->text, 0)) continue;
        is_known = true;
        FOR_EACH (const TableRow, row, mnemonic->rows) {
            if (row->shape && row->shape == shape_id(table, shape)) return row->shape;
            takes_any |= !row->shape;
        }
    }
    if (takes_any) return 0;
    if (!is_known) error_at(at, "the table of instructions has no '%s'", line->mnemonic);
    error_at(at, "no row of '%s' has operands like '%s'", line->mnemonic, shape);
}

// All its fields but the opposite.
static const char *line_fields(Forms *forms, const TemplateLine *line, Location at) {
    const Table *table = forms->program->table;
    Atoms split = split_atoms(line->spelling);
    unsigned shape = line->mnemonic ? require_row(table, line, split.shape, at) : 0, count = 0;
    Text terms = new_text();
    FOR_EACH (const Atom, atom, split.atoms) {
        if (line->mnemonic && !shape && *atom->text != FORM_OPERAND) continue;
        text_format(&terms, "%s, ", term_of(forms, *atom, at));
        count++;
    }
    return format(".spelling = %s, .length = %zu, .terms = %s, .term_count = %u, .shape = %u, .opcode = %u, "
                  ".opcode_operand = %u",
                  quoted(line->spelling), strlen(line->spelling),
                  count ? define(forms, format("Term \1[] = {%s}", text_finish(&terms))) : "NULL", count, shape,
                  line->mnemonic ? name_id(&table->mnemonics, line->mnemonic) : 0, line->opcode_operand);
}

static void require_same_start(const Template *template, const Template *inverse) {
    bool is_same = template->lines.count && template->lines.count == inverse->lines.count;
    for (uint32_t i = 0; is_same && i + 1 < template->lines.count; i++) {
        const TemplateLine *one = &template->lines.items[i], *other = &inverse->lines.items[i];
        is_same = equal(one->spelling, other->spelling) && one->opcode_operand == other->opcode_operand &&
                  (!one->mnemonic || (other->mnemonic && equal(one->mnemonic, other->mnemonic)));
    }
    if (!is_same) error_at(inverse->at, "the two sides of a branch may differ only in their last instruction");
}

// The opposite of a branch follows its lines.
static const char *template_fields(Forms *forms, const Template *template, const Template *inverse) {
    if (template->text)
        return format(".text = %s, .inverse_text = %s", quoted(template->text),
                      inverse ? quoted(inverse->text) : "NULL");
    uint32_t count = template->lines.count;
    if (inverse) require_same_start(template, inverse);
    Text lines = new_text();
    for (uint32_t i = 0; i < count; i++)
        text_format(&lines, "{%s%s}, ", line_fields(forms, &template->lines.items[i], template->at),
                    inverse && i + 1 == count ? format(", .opposite = \1 + %u", count) : "");
    if (inverse)
        text_format(&lines, "{%s, .opposite = \1 + %u}",
                    line_fields(forms, &inverse->lines.items[count - 1], inverse->at), count - 1);
    return format(".lines = %s, .line_count = %u",
                  count ? define(forms, format("Line \1[] = {%s}", text_finish(&lines))) : "NULL", count);
}

const char *form_initializer(Forms *forms, const Instruction *instruction) {
    Text fields = new_text();
    text_format(&fields, "{%s", template_fields(forms, instruction->template, instruction->inverse));
    if (instruction->paired)
        text_format(&fields, ", .paired = &%s", define_form(forms, &(Instruction){.template = instruction->paired}));
    for (uint32_t i = 0; i < instruction->clobbers.count; i++)
        text_format(&fields, ", .clobbers[%u] = %s", i, instruction->clobbers.items[i]);
    text_char(&fields, '}');
    return text_finish(&fields);
}

const char *define_form(Forms *forms, const Instruction *instruction) {
    return define(forms, format("Form \1 = %s", form_initializer(forms, instruction)));
}
