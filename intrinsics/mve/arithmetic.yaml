# Arithmetic, compares and predicates. Inactive lanes of an _m form come from an argument; of an _x form, from nowhere.
helpers:
  plus(a, b): a + b
  minus(a, b): a - b
  times(a, b): a * b
  both(a, b): as(T, as(U, a) & as(U, b))
  either(a, b): as(T, as(U, a) | as(U, b))
  one_of(a, b): as(T, as(U, a) ^ as(U, b))
  first_only(a, b): as(T, as(U, a) & ~as(U, b))
  negate(a): -a
  invert(a): (~a)
  # Sums across lanes have 32 bits, or 64.
  LONG: s64.kind(T)
  lengthened(a): a.with(LONG)(a)
  SUM: s32.kind(T)
  widened(a): a.with(SUM)(a)

intrinsics:
- define: S __lw_lanes$BITS(P p)
  for: BITS in 8, 16, 32
  types: s$BITS
  node: arm-mve.predicate_lanes
  body: from_bits(T, p)
- define: P __lw_predicate_{t}(T lanes)
  types: unsigned
  node: arm-mve.predicate_of_lanes
  body: to_bits(P, lanes)

- define: T v$NAMEq$N_{t}(T a, $B b)
  for: NAME OP TYPES in add plus numbers, sub minus numbers, mul times numbers, qadd add_sat short, qsub sub_sat short,
    hadd halving_add short, hsub halving_subtract short; N B in _ T, _n E
  types: $TYPES
  overload: v$NAMEq
  body: $OP(a, T(b))
- define: T v$NAMEq_m$N_{t}(T inactive, T a, $B b, P p)
  for: NAME TYPES in add numbers, sub numbers, mul numbers, qadd short, qsub short, hadd short, hsub short; N B in _ T, _n E
  types: $TYPES
  overload: v$NAMEq_m
  body: v$NAMEq(a, T(b)) if on(p) else inactive
- define: T v$NAMEq_x$N_{t}(T a, $B b, P p)
  for: NAME TYPES in add numbers, sub numbers, mul numbers, hadd short, hsub short; N B in _ T, _n E
  types: $TYPES
  overload: v$NAMEq_x
  unspecified: inactive
  body: v$NAMEq(a, T(b))

- define: T v$NAMEq_{t}(T a, T b)
  for: NAME OP TYPES in and both numbers, orr either numbers, eor one_of numbers, bic first_only numbers,
    abd difference numbers, min min short, max max short, rhadd average short
  types: $TYPES
  overload: v$NAMEq
  body: $OP(a, b)
- define: T v$NAMEq_m_{t}(T inactive, T a, T b, P p)
  for: NAME TYPES in and numbers, orr numbers, eor numbers, bic numbers, abd numbers, min short, max short, rhadd short
  types: $TYPES
  overload: v$NAMEq_m
  body: v$NAMEq(a, b) if on(p) else inactive
- define: T v$NAMEq_x_{t}(T a, T b, P p)
  for: NAME TYPES in and numbers, orr numbers, eor numbers, bic numbers, abd numbers, min short, max short, rhadd short
  types: $TYPES
  overload: v$NAMEq_x
  unspecified: inactive
  body: v$NAMEq(a, b)

- define: T v$NAMEq_{t}(T a)
  for: NAME OP TYPES in abs abs signed, abs abs f32, neg negate signed, neg negate f32, mvn invert short
  types: $TYPES
  overload: v$NAMEq
  body: $OP(a)
- define: T v$NAMEq_m_{t}(T inactive, T a, P p)
  for: NAME TYPES in abs signed, abs f32, neg signed, neg f32, mvn short
  types: $TYPES
  overload: v$NAMEq_m
  body: v$NAMEq(a) if on(p) else inactive
- define: T v$NAMEq_n_{t}(T a, int n in $LOWEST..T.bits - 1 + $LOWEST)
  for: NAME OP LOWEST SUFFIX in shl shift_left 0 _n, shr shift_right 1 _, rshr round_right 1 _
  types: short
  overload: v$NAMEq$SUFFIX
  body: $OP(a, n)
- define: T vfmaq$N_{t}(T a, T b, $C c)
  for: N C in _ T, _n E
  types: f32
  overload: vfmaq
  body: fma(b, c, a)
- define: T vfmaq_m$N_{t}(T a, T b, $C c, P p)
  for: N C in _ T, _n E
  types: f32
  overload: vfmaq_m
  body: fma(b, c, a) if on(p) else a
- define: T vfmsq_{t}(T a, T b, T c)
  types: f32
  overload: vfmsq
  body: fma(-b, c, a)
- define: T vmlaq_n_{t}(T a, T b, E c)
  types: short
  overload: vmlaq
  body: a + b * c
- define: T.float vcvtq_f32_{t}(T a)
  types: s32 u32
  overload: vcvtq
  body: T.float(a)
- define: T vcvtq_{t}_f32(T.float a)
  types: s32 u32
  body: saturate(T, a)

- define: SUM vaddvq_{t}(T a)
  types: short
  overload: vaddvq
  body: reduce_add(widened(a))
- define: SUM vaddvq_p_{t}(T a, P p)
  types: short
  overload: vaddvq_p
  body: vaddvq(a if on(p) else 0)
- define: SUM vaddvaq_{t}(SUM sum, T a)
  types: short
  overload: vaddvaq
  body: sum + vaddvq(a)
- define: SUM vaddvaq_p_{t}(SUM sum, T a, P p)
  types: short
  overload: vaddvaq_p
  body: sum + vaddvq_p(a, p)
- define: SUM vmladavq_{t}(T a, T b)
  types: short
  overload: vmladavq
  body: reduce_add(widened(a) * widened(b))
- define: SUM vmladavaq_{t}(SUM sum, T a, T b)
  types: short
  overload: vmladavaq
  body: sum + vmladavq(a, b)
- define: SUM vmladavaq_p_{t}(SUM sum, T a, T b, P p)
  types: short
  overload: vmladavaq_p
  body: sum + vmladavq(a if on(p) else 0, b)
- define: LONG vaddlvq_{t}(T a)
  types: s32 u32
  overload: vaddlvq
  body: reduce_add(lengthened(a))
- define: LONG vaddlvaq_{t}(LONG sum, T a)
  types: s32 u32
  overload: vaddlvaq
  body: sum + vaddlvq(a)
- define: LONG vaddlvaq_p_{t}(LONG sum, T a, P p)
  types: s32 u32
  overload: vaddlvaq_p
  body: sum + vaddlvq(a if on(p) else 0)
- define: LONG vmlaldavq_{t}(T a, T b)
  types: s16 s32 u16 u32
  overload: vmlaldavq
  body: reduce_add(lengthened(a) * lengthened(b))
- define: LONG vmlaldavaq_{t}(LONG sum, T a, T b)
  types: s16 s32 u16 u32
  overload: vmlaldavaq
  body: sum + vmlaldavq(a, b)
- define: LONG vmlaldavaq_p_{t}(LONG sum, T a, T b, P p)
  types: s16 s32 u16 u32
  overload: vmlaldavaq_p
  body: sum + vmlaldavq(a if on(p) else 0, b)
- define: E v$OPvq_{t}(E a, T b)
  for: OP in min, max
  types: short
  overload: v$OPvq
  body: $OP(a, reduce_$OP(b))

- define: P vcmp$NAMEq$N_{t}(T a, $B b)
  for: NAME OP TYPES in eq == numbers, ne != numbers, ge >= signed, ge >= f32, gt > signed, gt > f32, le <= signed,
    lt < signed, cs >= unsigned, hi > unsigned; N B in _ T, _n E
  types: $TYPES
  overload: vcmp$NAMEq
  body: predicate(a $OP b)
- define: P vcmp$NAMEq$N_{t}(T a, $B b)
  for: NAME OPPOSITE in le >, lt >=; N B in _ T, _n E
  types: f32
  overload: vcmp$NAMEq
  summary: True for a NaN, as the instruction is.
  body: predicate(~(a $OPPOSITE b))
- define: P vcmp$NAMEq_m$N_{t}(T a, $B b, P p)
  for: NAME TYPES in eq numbers, ne numbers, ge signed, ge f32, gt signed, gt f32, le signed, le f32, lt signed, lt f32,
    cs unsigned, hi unsigned; N B in _ T, _n E
  types: $TYPES
  overload: vcmp$NAMEq_m
  body: vcmp$NAMEq(a, T(b)) & p
- define: P vctp{T.bits}q(u32 n)
  types: uint
  body: predicate(T(range(0, T.lanes)) < T(min(n, T.lanes)))
- define: P vctp{T.bits}q_m(u32 n, P p)
  types: uint
  body: predicate(T(range(0, T.lanes)) < T(min(n, T.lanes))) & p
- define: u8.size(128).predicate vpnot(u8.size(128).predicate p)
  body: (~p)
- define: T vpselq_{t}(T a, T b, P p)
  types: all
  overload: vpselq
  body: a if on(p) else b

- define: T vdupq_n_{t}(E a)
  types: all -d
  body: T(a)
- define: T vdupq_m_n_{t}(T inactive, E a, P p)
  types: all -d
  overload: vdupq_m
  body: T(a) if on(p) else inactive
- define: T v$NAMEdupq_n_{t}(u32 start, int step in 1..8 doubling)
  for: NAME OP in i +, d -
  types: unsigned
  overload: v$NAMEdupq_{t}
  body: T(start) $OP T(range(0, T.lanes)) * step
- define: T vcreateq_{t}(u64 low, u64 high)
  types: all
  body: as(T, insert(u64.count(2)(low), high, 1))
- define: E vgetq_lane_{t}(T a, int lane in 0..T.last)
  types: all
  overload: vgetq_lane
  body: a[lane]
- define: T vsetq_lane_{t}(E a, T b, int lane in 0..T.last)
  types: all
  overload: vsetq_lane
  body: insert(b, a, lane)
- define: T vuninitializedq_{t}()
  types: all
  unspecified: all
  body: as(T, U(0))
- define: T vreinterpretq_{t}_{F}(F a)
  types: all
  from: all
  where: T != F
  overload: vreinterpretq_{t}
  body: as(T, a)
