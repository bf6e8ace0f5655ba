# The value of `shuffles:` in target.yaml.
# Cheapest first. An ordinary shuffle costs 4, and a vector of indices 1 more.
!ShuffleTable
narrowest-bits: 128
has-halves: true
crossing-cost: 2
logic-cost: 3
reads-memory: true
rows:
  - {cost: 3, family: SHUFFLE_BLEND, lane-bits: 32, block-bits: 128, register-bits: 128 | 256, mnemonic: "vpblendd", float-mnemonic: "vblendps"}
  - {cost: 3, family: SHUFFLE_HIGH_HALF, lane-bits: 128, register-bits: 256, mnemonic: "vextracti128", float-mnemonic: "vextractf128"}
  - {cost: 3, family: SHUFFLE_ZIP_LOW, lane-bits: 128, register-bits: 256, mnemonic: "vinserti128", float-mnemonic: "vinsertf128"}
  - {cost: 4, family: SHUFFLE_PERMUTE_BOTH, lane-bits: 128, register-bits: 256, zeroes: true, mnemonic: "vperm2i128", float-mnemonic: "vperm2f128"}
  - {cost: 3, family: SHUFFLE_HIGH_HALF, lane-bits: 128, register-bits: 512, mnemonic: "vextracti64x4", float-mnemonic: "vextractf64x4"}
  - {cost: 4, family: SHUFFLE_PERMUTE_EACH, lane-bits: 128, register-bits: 512, mnemonic: "vshufi64x2", float-mnemonic: "vshuff64x2"}
  - {cost: 4, family: SHUFFLE_BROADCAST, lane-bits: 64, mnemonic: "vpbroadcastq"}
  - {cost: 4, family: SHUFFLE_BROADCAST, lane-bits: 32, mnemonic: "vpbroadcastd", float-mnemonic: "vbroadcastss"}
  - {cost: 4, family: SHUFFLE_BROADCAST, lane-bits: 16, mnemonic: "vpbroadcastw"}
  - {cost: 4, family: SHUFFLE_BROADCAST, lane-bits: 8, mnemonic: "vpbroadcastb"}
  - {cost: 4, family: SHUFFLE_PERMUTE, lane-bits: 32, block-bits: 128, repeats: true, mnemonic: "vpshufd"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 64, block-bits: 128, mnemonic: "vpunpcklqdq", float-mnemonic: "vunpcklpd"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 64, block-bits: 128, mnemonic: "vpunpckhqdq", float-mnemonic: "vunpckhpd"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 32, block-bits: 128, mnemonic: "vpunpckldq", float-mnemonic: "vunpcklps"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 32, block-bits: 128, mnemonic: "vpunpckhdq", float-mnemonic: "vunpckhps"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 16, block-bits: 128, mnemonic: "vpunpcklwd"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 16, block-bits: 128, mnemonic: "vpunpckhwd"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 8, block-bits: 128, mnemonic: "vpunpcklbw"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 8, block-bits: 128, mnemonic: "vpunpckhbw"}
  - {cost: 4, family: SHUFFLE_PERMUTE_EACH, lane-bits: 64, block-bits: 128, mnemonic: "vshufpd"}
  - {cost: 4, family: SHUFFLE_PERMUTE_EACH, lane-bits: 32, block-bits: 128, repeats: true, mnemonic: "vshufps"}
  - {cost: 4, family: SHUFFLE_BLEND, lane-bits: 16, block-bits: 128, repeats: true, register-bits: 128 | 256, mnemonic: "vpblendw"}
  - {cost: 4, family: SHUFFLE_SHIFT_DOWN, lane-bits: 8, block-bits: 16, mnemonic: "vpsrlw"}
  - {cost: 4, family: SHUFFLE_SHIFT_DOWN, lane-bits: 8, block-bits: 32, mnemonic: "vpsrld"}
  - {cost: 4, family: SHUFFLE_SHIFT_DOWN, lane-bits: 8, block-bits: 64, mnemonic: "vpsrlq"}
  - {cost: 4, family: SHUFFLE_SHIFT_DOWN, lane-bits: 8, block-bits: 128, mnemonic: "vpsrldq"}
  - {cost: 4, family: SHUFFLE_SHIFT_UP, lane-bits: 8, block-bits: 16, mnemonic: "vpsllw"}
  - {cost: 4, family: SHUFFLE_SHIFT_UP, lane-bits: 8, block-bits: 32, mnemonic: "vpslld"}
  - {cost: 4, family: SHUFFLE_SHIFT_UP, lane-bits: 8, block-bits: 64, mnemonic: "vpsllq"}
  - {cost: 4, family: SHUFFLE_SHIFT_UP, lane-bits: 8, block-bits: 128, mnemonic: "vpslldq"}
  - {cost: 4, family: SHUFFLE_ALIGN, lane-bits: 8, block-bits: 128, mnemonic: "vpalignr"}
  - {cost: 4, family: SHUFFLE_INSERT, lane-bits: 32, block-bits: 128, register-bits: 128, mnemonic: "vinsertps"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 32, block-bits: 64, mnemonic: "vpmovzxdq"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 16, block-bits: 32, mnemonic: "vpmovzxwd"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 16, block-bits: 64, mnemonic: "vpmovzxwq"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 8, block-bits: 16, mnemonic: "vpmovzxbw"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 8, block-bits: 32, mnemonic: "vpmovzxbd"}
  - {cost: 4, family: SHUFFLE_EXTEND, lane-bits: 8, block-bits: 64, mnemonic: "vpmovzxbq"}
  - {cost: 5, family: SHUFFLE_LOOKUP, lane-bits: 8, block-bits: 128, zeroes: true, mnemonic: "vpshufb"}
  - {cost: 5, family: SHUFFLE_PERMUTE, lane-bits: 64, register-bits: 256, mnemonic: "vpermq", float-mnemonic: "vpermpd"}
  - {cost: 5, family: SHUFFLE_PERMUTE, lane-bits: 64, block-bits: 256, register-bits: 512, repeats: true, mnemonic: "vpermq", float-mnemonic: "vpermpd"}
  - {cost: 5, family: SHUFFLE_ALIGN, lane-bits: 32, needs: FEATURE_AVX512F, mnemonic: "valignd"}
  - {cost: 6, family: SHUFFLE_LOOKUP, lane-bits: 64, register-bits: 512, mnemonic: "vpermq", float-mnemonic: "vpermpd"}
  - {cost: 6, family: SHUFFLE_BLEND_BY_VECTOR, lane-bits: 8, block-bits: 128, mnemonic: "vpblendvb"}
  - {cost: 7, family: SHUFFLE_LOOKUP, lane-bits: 32, register-bits: 256 | 512, mnemonic: "vpermd", float-mnemonic: "vpermps"}
  - {cost: 7, family: SHUFFLE_LOOKUP_BOTH, lane-bits: 64, needs: FEATURE_AVX512F, mnemonic: "vpermt2q", float-mnemonic: "vpermt2pd"}
  - {cost: 7, family: SHUFFLE_LOOKUP_BOTH, lane-bits: 32, needs: FEATURE_AVX512F, mnemonic: "vpermt2d", float-mnemonic: "vpermt2ps"}
  - {cost: 7, family: SHUFFLE_LOOKUP, lane-bits: 16, needs: FEATURE_AVX512F, mnemonic: "vpermw"}
  - {cost: 7, family: SHUFFLE_LOOKUP, lane-bits: 8, needs: FEATURE_AVX512VBMI, mnemonic: "vpermb"}
  - {cost: 8, family: SHUFFLE_LOOKUP_BOTH, lane-bits: 16, needs: FEATURE_AVX512F, mnemonic: "vpermt2w"}
  - {cost: 8, family: SHUFFLE_LOOKUP_BOTH, lane-bits: 8, needs: FEATURE_AVX512VBMI, mnemonic: "vpermt2b"}
