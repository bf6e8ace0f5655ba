// Chooses vscale.
//
// The IR's scalable types all have the machine's lane count, which suits a module with one N that divides it. They are
// used where that count is not known yet. Otherwise vscale is a constant, and the module's types are fixed ones.
#include "ir/llvm/state.h"

#include <stdlib.h>

// What a machine that is yet to be chosen may have.
enum { FEWEST_LANES = 4 };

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

static bool can_stay_scalable(const Survey *survey, const Machine *machine) {
    if (machine && !machine->most_lanes) return false;
    uint64_t lanes = survey->most_lanes, fewest = machine ? machine->fewest_lanes : FEWEST_LANES;
    uint64_t most = machine ? machine->most_lanes : MAX_LANES;
    return lanes == survey->least_lanes && is_power_of_two(lanes) && fewest / lanes >= survey->least_scale &&
           most / lanes <= survey->most_scale;
}

void ll_choose_vscale(Reader *reader) {
    if (reader->vscale || reader->scalable_lanes) return;
    const Machine *machine = reader->machine;
    Survey survey = survey_text(reader->lexer.text);
    if (survey.least_scale > survey.most_scale || survey.least_scale > MAX_LANES)
        REFUSE(reader, "no vscale lies in every vscale_range of this module");
    if (can_stay_scalable(&survey, machine)) {
        reader->module->has_scalable_types = true;
        reader->scalable_lanes = (uint32_t)survey.most_lanes;
        return;
    }
    uint64_t lanes = !machine              ? FEWEST_LANES
                     : machine->most_lanes ? machine->fewest_lanes
                                           : machine->max_lanes[LANE_I32];
    uint64_t filling =
        survey.most_lanes && survey.most_lanes < lanes ? lanes / ceil_power_of_two(survey.most_lanes) : 1;
    if (filling > survey.most_scale) filling = survey.most_scale;
    reader->vscale = (uint32_t)(filling > survey.least_scale ? filling : survey.least_scale);
}
