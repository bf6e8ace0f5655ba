// Ways to restate a memory access, for the engine and for targets' rules (see memory.rules).
#pragma once

#include "ir/builder.h"

Ref offset_address(Builder *builder, Ref address, int64_t offset);
// Moves an access that is yet to be built some bytes on, and lowers its alignment to suit.
void move_access(Builder *builder, Node *access, int64_t offset);

// A load or store of two halves.
Ref split_access(Builder *builder, const Node *node);
// A plain load, read again as a concat of two loads; 0 if memory may have changed since.
Ref load_in_halves(Builder *builder, Ref load);
// The access on `count` lanes, of which the added ones are off.
Ref pad_access(Builder *builder, const Node *node, unsigned count);
// A load or store with no pass-through, as one of bytes.
Ref access_as_bytes(Builder *builder, const Node *node);
// The load or gather without its pass-through, and a select.
Ref select_after_load(Builder *builder, const Node *node);
// For a gather of up to 32 lanes with no pass-through: the lanes that are off read what the first active one does.
Ref gather_without_mask(Builder *builder, const Node *node);
// The same with the largest active offset, for machines on which a reduction is cheaper than bits and a permute.
Ref gather_at_largest_offset(Builder *builder, const Node *node);
// One lane of a gather that its caller takes apart, from that lane's address.
Ref load_element(Builder *builder, const Node *gather, Ref address);
// The gather or scatter with offsets of `bits` bits: wider than they are, or as wide as a pointer.
Ref with_offset_bits(Builder *builder, const Node *node, unsigned bits);
// The gather or scatter with unsigned offsets of the same width, from a base that has moved back if need be.
Ref with_unsigned_offsets(Builder *builder, const Node *node, bool may_be_negative);
// The gather or scatter with a scale of 1, and offsets of `bits` bits, which must hold them.
Ref with_byte_offsets(Builder *builder, const Node *node, unsigned bits);
// The address of each lane of any vector access.
Ref lane_addresses(Builder *builder, const Node *node);
// The same access as a gather or scatter from those addresses.
Ref by_addresses(Builder *builder, const Node *node, Ref addresses);

static inline bool is_predicated(const Node *node) { return node->predicate; }
static inline unsigned offset_scale(const Node *node) { return 1U << node->access.scale_log2; }
static inline bool has_signed_offsets(const Node *node) { return node->access.signed_offsets; }
static inline Type narrow_memory_lane(const Node *node) { return node->access.narrow_lane; }
static inline bool extends_sign(const Node *node) { return node->access.sign_extends; }
static inline bool is_narrow_access(const Node *node) { return node->access.narrow_lane; }
