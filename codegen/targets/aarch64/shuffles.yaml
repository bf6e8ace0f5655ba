# The value of `shuffles:` in target.yaml.
# Cheapest first. An ordinary shuffle costs 4; one that overwrites an operand or needs indices costs more.
!ShuffleTable
narrowest-bits: 64
logic-cost: 4
rows:
  - {cost: 4, family: SHUFFLE_DUPLICATE, lane-bits: 64, register-bits: 128, mnemonic: "dup"}
  - {cost: 4, family: SHUFFLE_DUPLICATE, lane-bits: 32, mnemonic: "dup"}
  - {cost: 4, family: SHUFFLE_DUPLICATE, lane-bits: 16, mnemonic: "dup"}
  - {cost: 4, family: SHUFFLE_DUPLICATE, lane-bits: 8, mnemonic: "dup"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 64, register-bits: 128, mnemonic: "zip1"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 32, mnemonic: "zip1"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 16, mnemonic: "zip1"}
  - {cost: 4, family: SHUFFLE_ZIP_LOW, lane-bits: 8, mnemonic: "zip1"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 64, register-bits: 128, mnemonic: "zip2"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 32, mnemonic: "zip2"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 16, mnemonic: "zip2"}
  - {cost: 4, family: SHUFFLE_ZIP_HIGH, lane-bits: 8, mnemonic: "zip2"}
  - {cost: 4, family: SHUFFLE_UNZIP_EVEN, lane-bits: 32, mnemonic: "uzp1"}
  - {cost: 4, family: SHUFFLE_UNZIP_EVEN, lane-bits: 16, mnemonic: "uzp1"}
  - {cost: 4, family: SHUFFLE_UNZIP_EVEN, lane-bits: 8, mnemonic: "uzp1"}
  - {cost: 4, family: SHUFFLE_UNZIP_ODD, lane-bits: 32, mnemonic: "uzp2"}
  - {cost: 4, family: SHUFFLE_UNZIP_ODD, lane-bits: 16, mnemonic: "uzp2"}
  - {cost: 4, family: SHUFFLE_UNZIP_ODD, lane-bits: 8, mnemonic: "uzp2"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_EVEN, lane-bits: 32, mnemonic: "trn1"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_EVEN, lane-bits: 16, mnemonic: "trn1"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_EVEN, lane-bits: 8, mnemonic: "trn1"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_ODD, lane-bits: 32, mnemonic: "trn2"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_ODD, lane-bits: 16, mnemonic: "trn2"}
  - {cost: 4, family: SHUFFLE_TRANSPOSE_ODD, lane-bits: 8, mnemonic: "trn2"}
  - {cost: 4, family: SHUFFLE_ALIGN, lane-bits: 8, mnemonic: "ext"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 32, block-bits: 64, mnemonic: "rev64"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 16, block-bits: 64, mnemonic: "rev64"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 8, block-bits: 64, mnemonic: "rev64"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 16, block-bits: 32, mnemonic: "rev32"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 8, block-bits: 32, mnemonic: "rev32"}
  - {cost: 4, family: SHUFFLE_REVERSE, lane-bits: 8, block-bits: 16, mnemonic: "rev16"}
  - {cost: 5, family: SHUFFLE_INSERT, lane-bits: 64, register-bits: 128, mnemonic: "mov"}
  - {cost: 5, family: SHUFFLE_INSERT, lane-bits: 32, mnemonic: "mov"}
  - {cost: 5, family: SHUFFLE_INSERT, lane-bits: 16, mnemonic: "mov"}
  - {cost: 5, family: SHUFFLE_INSERT, lane-bits: 8, mnemonic: "mov"}
  - {cost: 6, family: SHUFFLE_LOOKUP, lane-bits: 8, zeroes: true, mnemonic: "tbl"}
  - {cost: 7, family: SHUFFLE_BLEND_BY_VECTOR, lane-bits: 8, mnemonic: "bit"}
  - {cost: 11, family: SHUFFLE_LOOKUP_BOTH, lane-bits: 8, register-bits: 128, zeroes: true, mnemonic: "tbl"}
