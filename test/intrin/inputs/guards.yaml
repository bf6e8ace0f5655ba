header: guards.h
intrinsics:
- {define: s32 outer(s32 a), guard: FAST, body: inner(a)}
- {define: s32 large(s32 a), guard: FAST, unless: SMALL, body: plain(a)}
- {define: s32 inner(s32 a), guard: FAST, body: plain(a)}
- {define: s32 plain(s32 a), body: a + 1}
