// Cuts a wide shuffle into registers. One that needs more than two source registers becomes a network of shuffles,
// laid out so that its neighbours, such as the other channels of a picture, can share the first steps.
#include "legalize/parts.h"
#include "legalize/shuffles/origins.h"
#include "legalize/shuffles/plan.h"
#include "legalize/shuffles/shuffles.h"

// One register of the result.
typedef struct {
    Builder *builder;
    unsigned width; // lanes in each source
    unsigned reach; // lanes between which moves are cheap: all, or half
    Origin *origins;
    unsigned count;
    Ref *vectors;
    unsigned vector_count;
} Piece;

static Ref build_piece(const Piece *like, Origin *origins, unsigned count);

static int16_t *new_lanes(const Piece *piece) { return NEW_ARRAY(piece->builder->scratch, int16_t, piece->width); }
static Origin *new_origins(const Piece *piece) { return NEW_ZEROED(piece->builder->scratch, Origin, piece->width); }

static bool has_row(const Piece *piece, ShuffleFamily family) {
    const ShuffleTable *table = piece->builder->machine->shuffles;
    if (!table) return false;
    const ShuffleRow *row = table->rows;
    unsigned bits = lane_bits(type_of(piece->builder, piece->vectors[0]));
    while (row->family && (row->family != family || row->lane_bits != bits)) row++;
    return row->family;
}

static bool can_permute_across(const Piece *piece) {
    unsigned bits = lane_bits(type_of(piece->builder, piece->vectors[0]));
    for (const ShuffleRow *row = piece->builder->machine->shuffles->rows; row->family; row++)
        if (row->family == SHUFFLE_LOOKUP && !row->block_bits && row->lane_bits <= bits &&
            !(row->needs & ~piece->builder->machine->features))
            return true;
    return false;
}

// Each further source is merged into the lanes that are in place already.
static Ref merge_one_by_one(const Piece *piece) {
    int16_t *lanes = new_lanes(piece);
    for (unsigned i = 0; i < piece->count; i++)
        lanes[i] = (int16_t)(piece->origins[i].vector == piece->vectors[0] ? (int)piece->origins[i].lane : ANY_LANE);
    Ref merged = piece->vectors[0];
    for (unsigned next = 1; next < piece->vector_count; next++) {
        for (unsigned i = 0; i < piece->count; i++)
            if (piece->origins[i].vector == piece->vectors[next])
                lanes[i] = (int16_t)(piece->width + piece->origins[i].lane);
        if (next == piece->vector_count - 1)
            return build_shuffle(piece->builder, merged, piece->vectors[next], lanes, piece->count);
        merged = build_shuffle(piece->builder, merged, piece->vectors[next], lanes, piece->count);
        merged = build_slice(piece->builder, merged, 0, piece->width);
        for (unsigned i = 0; i < piece->count; i++)
            if (lanes[i] != ANY_LANE) lanes[i] = (int16_t)i;
    }
    return build_shuffle(piece->builder, merged, 0, lanes, piece->count);
}

// If no two sources are wanted at the same lane, blends need only one permute after them.
static Ref blend_then_permute(const Piece *piece) {
    Piece blend = *piece;
    blend.origins = new_origins(piece);
    blend.count = piece->width;
    int16_t *lanes = new_lanes(piece);
    for (unsigned i = 0; i < piece->count; i++) {
        Origin origin = piece->origins[i], *slot = &blend.origins[origin.lane];
        lanes[i] = (int16_t)(origin.vector ? (int)origin.lane : ANY_LANE);
        if (!origin.vector) continue;
        if (slot->vector && slot->vector != origin.vector) return 0;
        *slot = origin;
    }
    return build_shuffle(piece->builder, merge_one_by_one(&blend), 0, lanes, piece->count);
}

// An odd number of channels never send two lanes of one source to the same position. So each source is permuted once
// for all registers of the result, which are then only blends. Lanes move within groups of `span`.
static Ref permute_then_blend(const Piece *piece, unsigned span) {
    unsigned ways = piece->vector_count;
    if (ways % 2 == 0 || ways > piece->count || !is_power_of_two(span)) return 0;
    Piece blend = *piece;
    blend.origins = new_origins(piece);
    blend.vectors = NEW_ARRAY(piece->builder->scratch, Ref, ways);
    int16_t *lanes = new_lanes(piece);
    for (unsigned first = 0; first < ways; first++) {
        Origin start = piece->origins[first];
        if (start.vector != piece->vectors[first]) return 0;
        for (unsigned i = 0; i < piece->width; i++)
            lanes[(i & -span) + ((first + i * ways) & (span - 1))] =
                (int16_t)((i & -span) + ((start.lane + i) & (span - 1)));
        blend.vectors[first] = build_shuffle(piece->builder, start.vector, 0, lanes, piece->width);
        for (unsigned i = 0; i < piece->count; i++) {
            if (piece->origins[i].vector != start.vector) continue;
            if ((int)piece->origins[i].lane != lanes[i]) return 0;
            blend.origins[i] = (Origin){blend.vectors[first], i};
        }
    }
    return merge_one_by_one(&blend);
}

// The low or high lanes of a and b in turn, within each reach.
static Ref zip(const Piece *piece, Ref a, Ref b, bool high) {
    int16_t *lanes = new_lanes(piece);
    for (unsigned at = 0; at < piece->width; at++) {
        unsigned i = at & (piece->reach - 1);
        lanes[at] = (int16_t)(i % 2 * piece->width + at - i + (high * piece->reach + i) / 2);
    }
    return build_shuffle(piece->builder, a, b, lanes, piece->width);
}

// The even or odd runs of a, then those of b, within each reach.
static Ref unzip(const Piece *piece, Ref a, Ref b, bool odd, unsigned run) {
    int16_t *lanes = new_lanes(piece);
    for (unsigned at = 0; at < piece->width; at++) {
        unsigned i = at & (piece->reach - 1), from = 2 * i - (i & (run - 1)) + odd * run;
        lanes[at] = (int16_t)(at - i + (from < piece->reach ? from : from - piece->reach + piece->width));
    }
    return build_shuffle(piece->builder, a, b, lanes, piece->width);
}

// Interleaves every `step`th source from `first`, and gives one register of that.
static Ref zip_tree(const Piece *piece, unsigned first, unsigned step, unsigned part) {
    if (step == piece->vector_count) return piece->vectors[first];
    Ref even = zip_tree(piece, first, step * 2, part / 2), odd = zip_tree(piece, first + step, step * 2, part / 2);
    return zip(piece, even, odd, part % 2);
}

static bool comes_from(const Piece *piece, unsigned at, unsigned vector, unsigned lane) {
    Origin origin = piece->origins[at];
    return !origin.vector || (origin.vector == piece->vectors[vector] && origin.lane == (at & -piece->reach) + lane);
}

static Ref interleave(const Piece *piece) {
    unsigned ways = piece->vector_count, run = piece->reach / ways, part = piece->origins[0].lane / run;
    if (part >= ways) return 0;
    for (unsigned at = 0; at < piece->count; at++)
        if (!comes_from(piece, at, at % ways, part * run + (at & (piece->reach - 1)) / ways)) return 0;
    return build_slice(piece->builder, zip_tree(piece, 0, 1, part), 0, piece->count);
}

// Puts the lanes of each channel next to each other, within each reach.
static Ref sort_by_channel(const Piece *piece, Ref vector) {
    unsigned ways = piece->vector_count, run = piece->reach / ways;
    int16_t *lanes = new_lanes(piece);
    for (unsigned at = 0; at < piece->width; at++) {
        unsigned i = at & (piece->reach - 1);
        lanes[at] = (int16_t)(at - i + i % run * ways + i / run);
    }
    return build_shuffle(piece->builder, vector, 0, lanes, piece->width);
}

static Ref deinterleave(const Piece *piece) {
    unsigned ways = piece->vector_count, channel = piece->origins[0].lane;
    if (channel >= ways) return 0;
    for (unsigned at = 0; at < piece->count; at++) {
        unsigned from = (at & (piece->reach - 1)) * ways + channel;
        if (!comes_from(piece, at, from / piece->reach, from & (piece->reach - 1))) return 0;
    }
    // Lanes too narrow to unzip in one instruction are first sorted into runs that are not.
    bool can_unzip = has_row(piece, SHUFFLE_UNZIP_EVEN) || has_row(piece, SHUFFLE_PERMUTE_EACH);
    unsigned run = can_unzip ? 1 : piece->reach / ways;
    Ref *level = piece->vectors;
    for (unsigned i = 0; run > 1 && i < ways; i++) level[i] = sort_by_channel(piece, level[i]);
    for (; ways > 1; ways /= 2, channel /= 2)
        for (unsigned i = 0; i < ways / 2; i++)
            level[i] = unzip(piece, level[2 * i], level[2 * i + 1], channel % 2, run);
    return build_slice(piece->builder, level[0], 0, piece->count);
}

// A register made of two halves, each given by the origin of its first lane.
static Ref join_halves(const Piece *piece, Origin low, Origin high) {
    Origin *origins = new_origins(piece);
    for (unsigned i = 0; i < piece->reach; i++) {
        origins[i] = (Origin){low.vector, low.lane + i};
        origins[piece->reach + i] = (Origin){high.vector, high.lane + i};
    }
    return build_piece(piece, origins, piece->width);
}

// Lines up the source halves with the half of the result that needs them, if that takes at most `most` registers.
static Ref move_halves_first(const Piece *piece, unsigned most) {
    Origin *halves[2] = {new_origins(piece), new_origins(piece)}, *origins = new_origins(piece);
    unsigned found[2] = {0, 0};
    int16_t *places = new_lanes(piece);
    for (unsigned i = 0; i < piece->count; i++) {
        Origin half = {piece->origins[i].vector, piece->origins[i].lane & piece->reach},
               *list = halves[i >= piece->reach];
        if (!half.vector) continue;
        unsigned place = 0, *count = &found[i >= piece->reach];
        while (place < *count && (list[place].vector != half.vector || list[place].lane != half.lane)) place++;
        if (place == most) return 0;
        if (place == *count) list[(*count)++] = half;
        places[i] = (int16_t)place;
    }
    Ref *lined_up = NEW_ARRAY(piece->builder->scratch, Ref, most);
    for (unsigned i = 0; i < max_of(found[0], found[1]); i++)
        lined_up[i] = join_halves(piece, halves[0][i], halves[1][i]);
    for (unsigned i = 0; i < piece->count; i++)
        if (piece->origins[i].vector)
            origins[i] =
                (Origin){lined_up[places[i]], (i & piece->reach) + (piece->origins[i].lane & (piece->reach - 1))};
    return build_piece(piece, origins, piece->count);
}

// If each half of the result comes from one half of the sources, makes it there. The other half gets the same
// treatment, as a neighbour is likely to want it.
static Ref move_halves_last(const Piece *piece) {
    Origin made[2] = {{0}, {0}};
    for (unsigned i = 0; i < piece->count; i++) {
        Origin *half = &made[i >= piece->reach], origin = piece->origins[i];
        if (!origin.vector) continue;
        if (half->vector && half->lane != (origin.lane & piece->reach)) return 0;
        *half = (Origin){origin.vector, origin.lane & piece->reach};
    }
    for (unsigned side = 0; side < 2 && side * piece->reach < piece->count; side++) {
        Origin *origins = new_origins(piece);
        for (unsigned i = 0; i < piece->width; i++) {
            unsigned at = side * piece->reach + (i & (piece->reach - 1));
            if (at < piece->count)
                origins[i] =
                    (Origin){piece->origins[at].vector, (piece->origins[at].lane & ~piece->reach) + (i & piece->reach)};
        }
        if (made[side].vector) made[side].vector = build_piece(piece, origins, piece->width);
    }
    return build_slice(piece->builder, join_halves(piece, made[0], made[1]), 0, piece->count);
}

static bool crosses_halves(const Piece *piece) {
    for (unsigned i = 0; piece->reach < piece->width && i < piece->count; i++)
        if (piece->origins[i].vector && (piece->origins[i].lane ^ i) & piece->reach) return true;
    return false;
}

static Ref build_network(const Piece *piece) {
    // Where every move is a lookup, and merges for free, no network is better than one lookup for each source.
    if (!has_row(piece, SHUFFLE_ZIP_LOW)) return merge_one_by_one(piece);
    unsigned ways = piece->vector_count;
    bool crosses = crosses_halves(piece);
    Ref value = 0;
    if (!crosses && is_power_of_two(ways) && ways <= piece->reach) {
        value = interleave(piece);
        if (!value) value = deinterleave(piece);
    }
    bool is_free_to_cross = piece->reach < piece->width && can_permute_across(piece);
    if (!value && is_free_to_cross) value = permute_then_blend(piece, piece->width);
    if (!value && !crosses) value = permute_then_blend(piece, piece->reach);
    if (!value && (!crosses || is_free_to_cross)) value = blend_then_permute(piece);
    if (crosses) {
        if (!value) value = move_halves_first(piece, ways - 1);
        if (!value) value = move_halves_last(piece);
        if (!value) value = move_halves_first(piece, ways);
        if (!value) value = blend_then_permute(piece);
    }
    return value ? value : merge_one_by_one(piece);
}

// At least one lane has an origin.
static Ref build_piece(const Piece *like, Origin *origins, unsigned count) {
    Piece piece = {
        like->builder, like->width, like->reach, origins, count, NEW_ARRAY(like->builder->scratch, Ref, count), 0};
    piece.vector_count = list_vectors(origins, count, piece.vectors);
    return piece.vector_count <= 2 ? merge_one_by_one(&piece) : build_network(&piece);
}

typedef struct {
    Piece shape;
    const Node *shuffle;
    unsigned source_lanes, source_registers;
    Ref *registers; // of both operands, made when first needed
} Splitter;

static Origin find_origin(const Splitter *splitter, int pick, unsigned place) {
    if (pick == ANY_LANE) return (Origin){0};
    Builder *builder = splitter->shape.builder;
    bool second = (unsigned)pick >= splitter->source_lanes;
    unsigned width = splitter->shape.width, lane = (unsigned)pick - second * splitter->source_lanes;
    unsigned index = lane >> trailing_zeros(width);
    Ref *vector = &splitter->registers[second * splitter->source_registers + index];
    if (!*vector) *vector = build_slice(builder, splitter->shuffle->args[second], index * width, width);
    unsigned op = node_of(builder, *vector)->op;
    return op == OP_UNDEF ? (Origin){0} : (Origin){*vector, op == OP_CONST ? place : lane & (width - 1)};
}

static Ref build_lanes_from(const Splitter *splitter, unsigned first, unsigned count) {
    Builder *builder = splitter->shape.builder;
    if (count > splitter->shape.width) {
        unsigned middle = low_lane_count(count);
        Ref low = build_lanes_from(splitter, first, middle);
        return build_concat(builder, low, build_lanes_from(splitter, first + middle, count - middle));
    }
    const int16_t *lanes = shuffle_lanes(builder->function, splitter->shuffle) + first;
    Origin *origins = NEW_ARRAY(builder->scratch, Origin, count);
    bool is_wanted = false;
    for (unsigned i = 0; i < count; i++) {
        origins[i] = find_origin(splitter, lanes[i], i);
        is_wanted |= origins[i].vector != 0;
    }
    return is_wanted ? build_piece(&splitter->shape, origins, count)
                     : build_undef(builder, vector_of(splitter->shuffle->type, count));
}

Ref split_shuffle(Builder *builder, const Node *node) {
    const Machine *machine = builder->machine;
    unsigned width = (unsigned)max_of(machine->max_lanes[lane_of(node->type)], 1);
    bool has_halves = has_two_halves(machine) && width > 1;
    Splitter splitter = {.shape = {.builder = builder, .width = width, .reach = has_halves ? width / 2 : width},
                         .shuffle = node};
    splitter.source_lanes = lane_count(type_of(builder, node->args[0]));
    splitter.source_registers = (splitter.source_lanes + width - 1) / width;
    splitter.registers = NEW_ZEROED(builder->scratch, Ref, 2 * splitter.source_registers);
    return build_lanes_from(&splitter, 0, lane_count(node->type));
}
