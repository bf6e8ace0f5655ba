# A kernel of the given `shape`, whose size is linear in `n`.
function word(name, base, i) { print "%" name i " = ptradd ptr %" base ", " 4 * (i % 1024) }

function nest(i) {
    print "%s = slot 4, align 4\nstore i32 1, %s"
    for (i = 0; i < n; i++) print "jump l" i "(0)\nl" i "(%i" i ": i32):"
    print "%old = load i32 %s\n%new = mul i32 %old, 3\nstore i32 %new, %s"
    for (i = n - 1; i >= 0; i--)
        print "%n" i " = add i32 %i" i ", 1\n%c" i " = icmp slt i32 %n" i ", " (i % (n / 2) ? 1 : "%n") "\nbranch %c" i ", l" i "(%n" i "), e" i "\ne" i ":"
    print "%r = load i32 %s\nstore i32 %r, %out\nret"
}

function ladders(i, side, s) {
    print "%c = icmp eq i32 %n, 1\nbranch %c, a0, b0"
    for (side = 0; side < 2; side++)
        for (i = 0; i < n; i++) {
            s = side ? "b" : "a"
            print s i ":"; word("p" s, s, i)
            print "%v" s i " = load i8 %p" s i "\n%c" s i " = icmp ult i8 %v" s i ", 250\nbranch %c" s i ", " s (i + 1) ", e" i
        }
    for (i = 0; i < n; i++) print "e" i ":\nstore i32 " i ", %out\nret"
    print "a" n ":\nret\nb" n ":\nret"
}

function declare_locals(i) { for (i = 0; i < n; i++) print "%s" i " = slot 4, align 4\nstore i32 " i ", %s" i }
function write_locals(i) {
    for (i = 0; i < n; i++) { word("o", "out", i); print "%v" i " = load i32 %s" i "\nstore i32 %v" i ", %o" i }
    print "ret"
}

function locals(i) {
    declare_locals()
    for (i = 0; i < n; i++)
        print "%c" i " = icmp eq i32 %n, " i % 4 "\nbranch %c" i ", t" i ", j" i "\nt" i ":\nstore i32 -1, %s" i "\njump j" i "\nj" i ":"
    write_locals()
}

function options(i, cases) {
    declare_locals()
    for (i = 0; i < n; i++) cases = cases ", " i ": b" i
    print "jump top(%n)\ntop(%option: i32):\n%next = add i32 %option, 7\nswitch %option, end" cases
    for (i = 0; i < n; i++) print "b" i ":\nstore i32 %next, %s" i "\njump top(%next)"
    print "end:"
    write_locals()
}

# Halfway, a link has a second user.
function inserts(i, type) {
    type = "v" n "i32"
    print "%v0 = load " type " %a"
    for (i = 0; i < n; i++) {
        word("p", "b", i)
        print "%x" i " = load i32 %p" i "\n%k" i " = urem i32 %x" i ", " n "\n%v" (i + 1) " = insert " type " %v" i ", %x" i ", %k" i
    }
    print "%sum = add " type " %v" n ", %v" n / 2 "\nstore " type " %sum, %out\nret"
}

BEGIN {
    print "; buffers: out=i32 a=i32 b=i32\n; n: 1 3\nfunc @kernel(%out: ptr, %a: ptr, %b: ptr, %unused: ptr, %n: i32) {\nentry:"
    if (shape == "nest") nest()
    if (shape == "ladders") ladders()
    if (shape == "locals") locals()
    if (shape == "options") options()
    if (shape == "inserts") inserts()
    print "}"
}
