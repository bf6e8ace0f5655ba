#include "codegen/properties.h"

enum { NOTE_OF_PROPERTIES = 5, GNU = 'G' | 'N' << 8 | 'U' << 16 };

// A module of data alone has them all, or it would switch them off for the whole program.
bool write_property_note(const Target *target, const Module *module, uint32_t words[PROPERTY_NOTE_WORDS]) {
    const Properties *properties = &target->properties;
    uint32_t bits = 0;
    for (unsigned bit = 0; bit < MAX_PROPERTIES; bit++) bits |= (uint32_t)(properties->attributes[bit] != 0) << bit;
    for (SymbolId id = 0; bits && id < module->symbols.count; id++) {
        const Symbol *symbol = symbol_at(module, id);
        for (unsigned bit = 0; symbol->function && !symbol->is_inline && bit < MAX_PROPERTIES; bit++)
            if (!(symbol->attributes & properties->attributes[bit])) bits &= ~(1U << bit);
    }
    // The sizes of the name and the rest come first, and that of the word comes before it.
    const uint32_t note[PROPERTY_NOTE_WORDS] = {4, 16, NOTE_OF_PROPERTIES, GNU, properties->type, 4, bits};
    memcpy(words, note, sizeof note);
    return bits;
}
