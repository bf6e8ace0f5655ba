# Turns a list of calls to LLVM's intrinsics into a kernel that tries each, or with -v bare=1 into functions that only call.
#
#   set NAME TYPE...                                  names a list of types
#   [MARK] RESULT NAME OPERAND... [: TYPE-OR-SET...]  one call for each type T, and for each choice from each {a,b}
#
# Beside T there are W and N (wider and narrower lanes), P and H (the same, in as many bits as T), I (integers), B (bytes),
# M (a mask), K (a mask as a number), E (one lane), Q (128 bits) and R (the current rounding mode, only for 512 bits). In a name,
# <n> is T's bits, and <l> and <s> are x86's letters for its lanes and for its first one. `same` repeats the first operand. A result may be `void`, `T*3` or `i8,i32`. An operand may be `ptr`, a constant
# such as `T=-1` or `i32=bits` (those of T's lanes), `T%` (small, with either sign), `T&28` (only those bits) or `T@28` (the
# same, added to an address). The mark `~` makes all NaNs alike, `rcp` and `rsqrt` ask only for x86's bound, `low=8` ignores
# the other bits, and `moves` says that the last result is addresses.
# Calls that match `skip` are left out. The names go to the file `names`.

function count(t) { return t ~ /^v/ ? substr(t, 2) + 0 : 1 }
function lane(t) { sub(/^v[0-9]+/, "", t); return t }
function bits(t) { t = lane(t); sub(/^[a-z]+/, "", t); return t + 0 }
function shaped(t, n, kind, width) { return (t ~ /^v/ ? "v" n : "") kind width }
function llvm(t,    l) {
    l = lane(t)
    l = l == "f16" ? "half" : l == "bf16" ? "bfloat" : l == "f32" ? "float" : l == "f64" ? "double" : l
    return t ~ /^v[0-9]/ ? "<" count(t) " x " l ">" : t == "void" ? t : l
}
# MVE's C passes masks as numbers.
function is_numbered(t) { return bits(t) == 1 && prefix ~ /mve/ }
function passed(t) { return is_numbered(t) ? "i32" : llvm(t) }
function constant(t, value) { return t ~ /^v/ ? "splat (" llvm(lane(t)) " " value ")" : value }
function resolve(word, t,    n, b, kind, letter) {
    n = count(t); b = bits(t); kind = substr(lane(t), 1, 1); letter = substr(word, 1, 1)
    sub(/bits/, b, word); sub(/last/, n - 1, word)
    if (word ~ /^.,/) return resolve(letter, t) "," resolve(substr(word, 3), t)
    if (letter !~ /[A-Z]/) return word
    if (letter == "R") return n * b == 512 ? "i32=4" : ""
    if (letter == "K") return "i" (n < 8 ? 8 : n) substr(word, 2)
    return (letter == "T" ? t : letter == "E" ? lane(t) : letter == "I" ? shaped(t, n, "i", b) : \
            letter == "W" ? shaped(t, n, kind, 2 * b) : letter == "N" ? shaped(t, n, kind, b / 2) : \
            letter == "P" ? shaped(t, n / 2, kind, 2 * b) : letter == "H" ? shaped(t, 2 * n, kind, b / 2) : \
            letter == "M" ? shaped(t, n, "i", 1) : letter == "Q" ? "v" 128 / b lane(t) : shaped(t, n * b / 8, "i", 8)) substr(word, 2)
}
function let(text) { print "  %v" ++values " = " text; return "%v" values }
function row(pool, i) {
    return let("getelementptr i8, ptr " let("getelementptr i8, ptr %pools, i32 " pool * 4096) ", i32 " \
               let("load i32, ptr " let("getelementptr i32, ptr %offsets, i32 " i)))
}
function memory(i) {
    print "  call void @llvm.memcpy(ptr align 4 %out, ptr align 4 " row(2, i) ", i32 128, i1 false)"
    stored = 128
    return middle = let("getelementptr i8, ptr %out, i32 48")
}
function base(t, p) {
    p = let("insertelement " llvm(t) " poison, " lane(t) " " let("ptrtoint ptr " p " to " lane(t)) ", i32 0")
    return let("shufflevector " llvm(t) " " p ", " llvm(t) " poison, <" count(t) " x i32> zeroinitializer")
}
function operand(word, i,    t, value) {
    t = word; sub(/[=%&@].*/, "", t)
    if (word ~ /=/) return llvm(t) " " constant(t, substr(word, length(t) + 2))
    if (word == "same") return bare ? first_type " %p0" : first_type " " first
    if (!i) first_type = llvm(t)
    if (bare) return llvm(t) " " (is_numbered(t) ? let("call " llvm(t) " @llvm.arm.mve.pred.i2v(i32 %p" i ")") : "%p" i)
    if (t == "ptr") return "ptr " memory(i)
    if (bits(t) == 1) return llvm(t) " " let("icmp slt " llvm("v" count(t) "i8") " " let("load " llvm("v" count(t) "i8") ", ptr " row(0, i) ", align 1") ", zeroinitializer")
    value = let("load " llvm(t) ", ptr " row(index("8   16  32  64", bits(t)) / 4 - 0.25 + (t ~ /f/) * 3, i) ", align " bits(t) / 8)
    if (word ~ /[&@]/) value = let("and " llvm(t) " " value ", " constant(t, substr(word, length(t) + 2)))
    if (word ~ /@/) value = let("add " llvm(t) " " value ", " base(t, memory(i)))
    if (word ~ /%/) value = let("srem " llvm(t) " " value ", " constant(t, 5))
    if (!i) first = value
    return llvm(t) " " value
}
function as_doubles(t, x) { return bits(t) == 64 ? x : let("fpext " llvm(t) " " x " to " llvm(shaped(t, count(t), "f", 64))) }
# All ones where the estimate r of x is within its bound; r itself where the answer must be exact.
function judge(mark, t, r, x,    w, wide, exact, error, size, is_near, is_ordinary) {
    w = shaped(t, count(t), "f", 64); wide = as_doubles(t, x)
    exact = mark == "rcp" ? wide : let("call " llvm(w) " @llvm.sqrt(" llvm(w) " " wide ")")
    error = let("fsub " llvm(w) " " let("fmul " llvm(w) " " exact ", " as_doubles(t, r)) ", " constant(w, "1.0"))
    is_near = let("fcmp ole " llvm(w) " " let("call " llvm(w) " @llvm.fabs(" llvm(w) " " error ")") ", " constant(w, "0.0003662109375"))
    size = let("call " llvm(w) " @llvm.fabs(" llvm(w) " " wide ")")
    # Whether the reciprocal of about 2^126 is flushed depends on the processor.
    is_ordinary = let("fcmp olt " llvm(w) " " let("call " llvm(w) " @llvm.fabs(" llvm(w) " " \
                      let("fsub " llvm(w) " " size ", " constant(w, "0x47D0000000000000")) ")") ", " constant(w, "0x4720000000000000"))
    w = llvm(shaped(t, count(t), "i", 1))
    return let("select " w " " let("or " w " " is_near ", " is_ordinary) ", " llvm(t) " " constant(t, "1.0") ", " llvm(t) " " r)
}
function emit(line,    word, n, at, mark, members, member, type, i, list, r, value, t) {
    if (skip != "" && line ~ skip) return
    n = split(line, word, " "); at = 1; stored = 0; values = 0
    if (word[1] ~ /^(~|rcp|rsqrt|moves|low=.*)$/) mark = word[at++]
    print line >names
    members = split(word[at], member, ",")
    if (split(word[at], type, "*") == 2) for (members = 0; members < type[2] + 0;) member[++members] = type[1]
    for (i = 1; i <= members; i++) t = t (i > 1 ? ", " : "") llvm(member[i])
    if (members > 1) t = "{" t "}"
    for (i = at + 2; bare && i <= n; i++)
        if (word[i] !~ /=|same/) { value = word[i]; sub(/[%&@].*/, "", value); list = list (list ? ", " : "") passed(value) " %p" i - at - 2 }
    print bare ? "define " (members > 1 ? t : passed(member[1])) " @t" tests "(" list ") {" : "define void @t" tests "(ptr %out, ptr %pools, ptr %offsets) {"
    list = ""
    for (i = at + 2; i <= n; i++) list = list (list ? ", " : "") operand(word[i], i - at - 2)
    list = "call " t " @llvm." prefix word[at + 1] "(" list ")"
    if (t == "void") print "  " list; else r = let(list)
    for (i = 1; !bare && t != "void" && i <= members; i++) {
        value = members > 1 ? let("extractvalue " t " " r ", " i - 1) : r
        if (mark == "moves" && i == members) value = let("sub " llvm(member[i]) " " value ", " base(member[i], middle))
        if (bits(member[i]) == 1) value = let("zext " llvm(member[i]) " " value " to " llvm(member[i] = "v" count(member[i]) "i8"))
        if (mark ~ /^low/) value = let("shl i32 " value ", " 32 - substr(mark, 5))
        if (mark ~ /^r/) value = judge(mark, member[i], value, first)
        if (mark ~ /^[~r]/ && member[i] ~ /f/)
            value = let("select " llvm(shaped(member[i], count(member[i]), "i", 1)) " " \
                        let("fcmp uno " llvm(member[i]) " " value ", " value) ", " \
                        llvm(member[i]) " " constant(member[i], "-77.0") ", " llvm(member[i]) " " value)
        list = let("getelementptr i8, ptr %out, i32 " stored)
        if (count(member[i]) * bits(member[i]) < 32) print "  store i32 0, ptr " list
        print "  store " llvm(member[i]) " " value ", ptr " list ", align " bits(member[i]) / 8
        stored += int((count(member[i]) * bits(member[i]) + 63) / 64) * 8
        if (count(member[i]) * bits(member[i]) <= 32) print "  store i32 0, ptr " let("getelementptr i8, ptr " list ", i32 4")
    }
    if (bare && is_numbered(member[1])) { r = let("call i32 @llvm.arm.mve.pred.v2i(" t " " r ")"); t = "i32" }
    print bare && t != "void" ? "  ret " t " " r "\n}" : "  ret void\n}"
    words[tests++] = stored / 4
}
function choose(line,    head, tail, choices, n, i) {
    if (!match(line, /\{[^{}]*\}/)) return for_types(line)
    head = substr(line, 1, RSTART - 1); tail = substr(line, RSTART + RLENGTH)
    n = split(substr(line, RSTART + 1, RLENGTH - 2), choices, ",")
    for (i = 1; i <= n; i++) choose(head choices[i] tail)
}
function spelled_out(list,    word, n, i, types) {
    n = split(list, word, " ")
    for (i = 1; i <= n; i++) types = types " " (word[i] in sets ? sets[word[i]] : word[i])
    return types
}
function for_types(line,    part, word, type, n, m, i, j) {
    if (split(line, part, ":") < 2) return emit(line)
    n = split(spelled_out(part[2]), type, " "); m = split(part[1], word, " ")
    for (i = 1; i <= n; i++) {
        line = resolve(word[1], type[i])
        for (j = 2; j <= m; j++) line = line " " (word[j] ~ /^[A-Z]|=/ ? resolve(word[j], type[i]) : word[j])
        emit(named_for(line, type[i]))
    }
}
function named_for(line, t,    letter) {
    letter = t ~ /f/ ? (bits(t) == 32 ? "s" : "d") : substr("bw.d...q", bits(t) / 8, 1)
    gsub(/<n>/, count(t) * bits(t), line); gsub(/<l>/, (t ~ /f/ ? "p" : "") letter, line); gsub(/<s>/, "s" letter, line)
    return line
}

BEGIN { tests = 0 }
/^#/ || !NF { next }
$1 == "prefix" { prefix = $2; next }
$1 == "set" { name = $2; $1 = $2 = ""; sets[name] = spelled_out($0); next }
{ choose($0) }
END {
    if (bare) exit
    print "define void @kernel(ptr %hashes, ptr %out, ptr %pools, ptr %unused, i32 %trials) {\n  call void @fill_pools(ptr %pools)"
    for (i = values = 0; i < tests; i++)
        print "  store i32 " let("call i32 @run_trials(ptr @t" i ", ptr %out, i32 " words[i] ", ptr %pools, i32 %trials)") \
              ", ptr " let("getelementptr i32, ptr %hashes, i32 " i)
    print "  ret void\n}"
}
