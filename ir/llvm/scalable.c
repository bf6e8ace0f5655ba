// Chooses what `<vscale x N x T>` becomes.
//
// With no target, or one whose registers scale, it is vxNT. With any other, vscale is that machine's constant, and the
// types are fixed from the start, so all that counts lanes or bytes works on them. The exception is a machine whose
// size only the running program knows: it has vxT, which suits a module with one N that divides its lane count.
#include "ir/scalable.h"
#include "ir/llvm/state.h"

#include <stdlib.h>

typedef struct {
    uint64_t least_lanes, most_lanes; // the range of N
    uint64_t least_scale, most_scale;
} Survey;

static void note_range(Survey *survey, const char *text) {
    char *end;
    uint64_t least = strtoull(text, &end, 10), most = least;
    end += strspn(end, " ");
    if (*end == ',') most = strtoull(end + 1, NULL, 10);
    if (least > survey->least_scale) survey->least_scale = least;
    if (most && most < survey->most_scale) survey->most_scale = most;
}

// The end of the next `vscale` that is in no comment or string, or NULL.
static const char *next_mention(const char *at) {
    while (at && (at = strpbrk(at, ";\"v"))) {
        if (skip_text(&at, "vscale")) return at;
        if (*at != 'v') at = strchr(at + 1, *at == ';' ? '\n' : '"');
        if (at) at++;
    }
    return NULL;
}

static Survey survey_text(const char *text) {
    Survey survey = {UINT64_MAX, 0, 1, UINT64_MAX};
    for (const char *at = text; (at = next_mention(at));) {
        bool is_range = skip_text(&at, "_range");
        at += strspn(at, " \t");
        if (is_range && *at == '(') note_range(&survey, at + 1);
        uint64_t lanes = !is_range && *at == 'x' ? strtoull(at + 1, NULL, 10) : 0;
        if (lanes && lanes < survey.least_lanes) survey.least_lanes = lanes;
        if (lanes > survey.most_lanes) survey.most_lanes = lanes;
    }
    return survey;
}

static bool suits_any_size(const Survey *survey, const Machine *machine) {
    uint64_t lanes = survey->most_lanes;
    return machine->most_lanes && lanes == survey->least_lanes && is_power_of_two(lanes) &&
           machine->fewest_lanes / lanes >= survey->least_scale && machine->most_lanes / lanes <= survey->most_scale;
}

static void narrow_range(Reader *reader, uint64_t least, uint64_t most) {
    if (!narrow_vscale_range(reader->module, least, most))
        REFUSE(reader, "no vscale lies in every vscale_range of this module");
}

void ll_choose_vscale(Reader *reader) {
    enum { LONG_N = 32 }; // up to which the types fit on every machine of one size
    if (reader->has_chosen_vscale) return;
    reader->has_chosen_vscale = true;
    const Machine *machine = reader->machine;
    Module *module = reader->module;
    Survey survey = survey_text(reader->lexer.text);
    unsigned unit = reader->vscale_unit = (uint8_t)ll_vscale_per_granule(reader);
    if (machine && reader->keeps_scalable) {
        // What a module for this machine says of the least size is a promise about the processor.
        reader->keeps_scalable = survey.most_scale >= (uint64_t)machine->most_vscale * unit &&
                                 (reader->platform.is_native || survey.least_scale <= unit);
        module->has_scalable_types |= reader->keeps_scalable;
        if (reader->keeps_scalable) return;
    }
    if (machine && suits_any_size(&survey, machine)) {
        reader->scalable_lanes = (uint32_t)survey.most_lanes;
        module->has_scalable_types = true;
        return;
    }
    uint64_t fitting = survey.most_lanes ? MAX_LANES / survey.most_lanes : MAX_VSCALE;
    bool must_fit = !reader->keeps_scalable || survey.most_lanes > LONG_N;
    if (must_fit && fitting >= survey.least_scale && fitting < survey.most_scale) survey.most_scale = fitting;
    if (survey.least_scale > 1 || survey.most_scale < MAX_VSCALE)
        narrow_range(reader, survey.least_scale, survey.most_scale);
    module->has_scalable_types |= reader->keeps_scalable;
    if (reader->keeps_scalable) return;
    reader->vscale = vscale_for(module, machine ? vector_register_bits(machine) * unit : GRANULE_BITS);
    narrow_range(reader, reader->vscale, reader->vscale);
}

unsigned ll_least_lanes(const Reader *reader, Type type) {
    return !is_scalable(type) ? lane_count(type) : scaled_lanes(type) ? scaled_lanes(type) : reader->scalable_lanes;
}
