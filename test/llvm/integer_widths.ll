; Integers of widths that the IR lacks. Each function returns the number of its last wrong result, or 0.
; RUN: for f in odd wide very_wide; do vrun %s $f; done | vcheck %s
; CHECK-COUNT-3: {{^}}0{{$}}

define i32 @odd() {
  %wrong = call i32 @check_i13(i13 -3001, i13 1777, i13 5)
  ret i32 %wrong
}

define i32 @check_i13(i13 %a, i13 %b, i13 %s) {
  %f = sitofp i13 %a to double
  %r1 = add i13 %a, %b
  %ok1 = icmp eq i13 %r1, -1224
  %w1 = select i1 %ok1, i32 0, i32 1
  %r2 = sub i13 %b, %a
  %ok2 = icmp eq i13 %r2, -3414
  %w2 = select i1 %ok2, i32 %w1, i32 2
  %r3 = mul i13 %a, %b
  %ok3 = icmp eq i13 %r3, 215
  %w3 = select i1 %ok3, i32 %w2, i32 3
  %r4 = shl i13 %a, %s
  %ok4 = icmp eq i13 %r4, 2272
  %w4 = select i1 %ok4, i32 %w3, i32 4
  %r5 = lshr i13 %a, %s
  %ok5 = icmp eq i13 %r5, 162
  %w5 = select i1 %ok5, i32 %w4, i32 5
  %r6 = ashr i13 %a, %s
  %ok6 = icmp eq i13 %r6, -94
  %w6 = select i1 %ok6, i32 %w5, i32 6
  %r7 = call i13 @llvm.smin.i13(i13 %a, i13 %b)
  %ok7 = icmp eq i13 %r7, -3001
  %w7 = select i1 %ok7, i32 %w6, i32 7
  %r8 = call i13 @llvm.umin.i13(i13 %a, i13 %b)
  %ok8 = icmp eq i13 %r8, 1777
  %w8 = select i1 %ok8, i32 %w7, i32 8
  %r9 = call i13 @llvm.ssub.sat.i13(i13 -4091, i13 %b)
  %ok9 = icmp eq i13 %r9, -4096
  %w9 = select i1 %ok9, i32 %w8, i32 9
  %r10 = call i13 @llvm.uadd.sat.i13(i13 %a, i13 %a)
  %ok10 = icmp eq i13 %r10, -1
  %w10 = select i1 %ok10, i32 %w9, i32 10
  %r11 = call i13 @llvm.abs.i13(i13 %a, i1 false)
  %ok11 = icmp eq i13 %r11, 3001
  %w11 = select i1 %ok11, i32 %w10, i32 11
  %r12 = call i13 @llvm.ctlz.i13(i13 %b, i1 false)
  %ok12 = icmp eq i13 %r12, 2
  %w12 = select i1 %ok12, i32 %w11, i32 12
  %r13 = call i13 @llvm.cttz.i13(i13 0, i1 false)
  %ok13 = icmp eq i13 %r13, 13
  %w13 = select i1 %ok13, i32 %w12, i32 13
  %r14 = call i13 @llvm.ctpop.i13(i13 %a)
  %ok14 = icmp eq i13 %r14, 6
  %w14 = select i1 %ok14, i32 %w13, i32 14
  %r15 = call i13 @llvm.bitreverse.i13(i13 %a)
  %ok15 = icmp eq i13 %r15, -955
  %w15 = select i1 %ok15, i32 %w14, i32 15
  %r16 = call i13 @llvm.fshl.i13(i13 %a, i13 %b, i13 %s)
  %ok16 = icmp eq i13 %r16, 2278
  %w16 = select i1 %ok16, i32 %w15, i32 16
  %r17 = sdiv i13 %a, %b
  %ok17 = icmp eq i13 %r17, -1
  %w17 = select i1 %ok17, i32 %w16, i32 17
  %r18 = srem i13 %a, %b
  %ok18 = icmp eq i13 %r18, -1224
  %w18 = select i1 %ok18, i32 %w17, i32 18
  %r19 = udiv i13 %a, %b
  %ok19 = icmp eq i13 %r19, 2
  %w19 = select i1 %ok19, i32 %w18, i32 19
  %r20 = urem i13 %a, %b
  %ok20 = icmp eq i13 %r20, 1637
  %w20 = select i1 %ok20, i32 %w19, i32 20
  %r21 = fptosi double %f to i13
  %ok21 = icmp eq i13 %r21, -3001
  %w21 = select i1 %ok21, i32 %w20, i32 21
  %r22 = call i13 @llvm.fptosi.sat.i13.f64(double 1.0e+60)
  %ok22 = icmp eq i13 %r22, 4095
  %w22 = select i1 %ok22, i32 %w21, i32 22
  ret i32 %w22
}

define i32 @wide() {
  %wrong = call i32 @check_i128(i128 -24197857200151252728805494371175973665, i128 36893488143124135943, i128 71)
  ret i32 %wrong
}

define i32 @check_i128(i128 %a, i128 %b, i128 %s) {
  %f = sitofp i128 %a to double
  %r1 = add i128 %a, %b
  %ok1 = icmp eq i128 %r1, -24197857200151252691912006228051837722
  %w1 = select i1 %ok1, i32 0, i32 1
  %r2 = sub i128 %b, %a
  %ok2 = icmp eq i128 %r2, 24197857200151252765698982514300109608
  %w2 = select i1 %ok2, i32 %w1, i32 2
  %r3 = mul i128 %a, %b
  %ok3 = icmp eq i128 %r3, -19430359516508872607672076201705657831
  %w3 = select i1 %ok3, i32 %w2, i32 3
  %r4 = shl i128 %a, %s
  %ok4 = icmp eq i128 %r4, 12098928601633367579314727191196991488
  %w4 = select i1 %ok4, i32 %w3, i32 4
  %r5 = lshr i128 %a, %s
  %ok5 = icmp eq i128 %r5, 133866996925114468
  %w5 = select i1 %ok5, i32 %w4, i32 5
  %r6 = ashr i128 %a, %s
  %ok6 = icmp eq i128 %r6, -10248191150741404
  %w6 = select i1 %ok6, i32 %w5, i32 6
  %r7 = call i128 @llvm.smin.i128(i128 %a, i128 %b)
  %ok7 = icmp eq i128 %r7, -24197857200151252728805494371175973665
  %w7 = select i1 %ok7, i32 %w6, i32 7
  %r8 = call i128 @llvm.umin.i128(i128 %a, i128 %b)
  %ok8 = icmp eq i128 %r8, 36893488143124135943
  %w8 = select i1 %ok8, i32 %w7, i32 8
  %r9 = call i128 @llvm.ssub.sat.i128(i128 -170141183460469231731687303715884105723, i128 %b)
  %ok9 = icmp eq i128 %r9, -170141183460469231731687303715884105728
  %w9 = select i1 %ok9, i32 %w8, i32 9
  %r10 = call i128 @llvm.uadd.sat.i128(i128 %a, i128 %a)
  %ok10 = icmp eq i128 %r10, -1
  %w10 = select i1 %ok10, i32 %w9, i32 10
  %r11 = call i128 @llvm.abs.i128(i128 %a, i1 false)
  %ok11 = icmp eq i128 %r11, 24197857200151252728805494371175973665
  %w11 = select i1 %ok11, i32 %w10, i32 11
  %r12 = call i128 @llvm.ctlz.i128(i128 %b, i1 false)
  %ok12 = icmp eq i128 %r12, 63
  %w12 = select i1 %ok12, i32 %w11, i32 12
  %r13 = call i128 @llvm.cttz.i128(i128 0, i1 false)
  %ok13 = icmp eq i128 %r13, 128
  %w13 = select i1 %ok13, i32 %w12, i32 13
  %r14 = call i128 @llvm.ctpop.i128(i128 %a)
  %ok14 = icmp eq i128 %r14, 65
  %w14 = select i1 %ok14, i32 %w13, i32 14
  %r15 = call i128 @llvm.bitreverse.i128(i128 %a)
  %ok15 = icmp eq i128 %r15, -6327602326395410387769367134655360073
  %w15 = select i1 %ok15, i32 %w14, i32 15
  %r16 = call i128 @llvm.fshl.i128(i128 %a, i128 %b, i128 %s)
  %ok16 = icmp eq i128 %r16, 12098928601633367579314727191196991743
  %w16 = select i1 %ok16, i32 %w15, i32 16
  %r17 = sdiv i128 %a, %b
  %ok17 = icmp eq i128 %r17, -655884233723804821
  %w17 = select i1 %ok17, i32 %w16, i32 17
  %r18 = srem i128 %a, %b
  %ok18 = icmp eq i128 %r18, -20543620055173192462
  %w18 = select i1 %ok18, i32 %w17, i32 18
  %r19 = udiv i128 %a, %b
  %ok19 = icmp eq i128 %r19, 8567487804204712808
  %w19 = select i1 %ok19, i32 %w18, i32 19
  %r20 = urem i128 %a, %b
  %ok20 = icmp eq i128 %r20, 30184926127126979847
  %w20 = select i1 %ok20, i32 %w19, i32 20
  %r21 = fptosi double %f to i128
  %ok21 = icmp eq i128 %r21, -24197857200151253041252346215207534592
  %w21 = select i1 %ok21, i32 %w20, i32 21
  %r22 = call i128 @llvm.fptosi.sat.i128.f64(double 1.0e+60)
  %ok22 = icmp eq i128 %r22, 170141183460469231731687303715884105727
  %w22 = select i1 %ok22, i32 %w21, i32 22
  ret i32 %w22
}

define i32 @very_wide() {
  %wrong = call i32 @check_i200(i200 -1797010299914431210413179829509605039731475627537851106401, i200 1798465042647412146620280340569649349251249, i200 133)
  ret i32 %wrong
}

define i32 @check_i200(i200 %a, i200 %b, i200 %s) {
  %r1 = add i200 %a, %b
  %ok1 = icmp eq i200 %r1, -1797010299914429411948137182097458419451135057888501855152
  %w1 = select i1 %ok1, i32 0, i32 1
  %r2 = sub i200 %b, %a
  %ok2 = icmp eq i200 %r2, 1797010299914433008878222476921751660011816197187200357650
  %w2 = select i1 %ok2, i32 %w1, i32 2
  %r3 = mul i200 %a, %b
  %ok3 = icmp eq i200 %r3, 376792902802703460855081148874221917301976141782887603562735
  %w3 = select i1 %ok3, i32 %w2, i32 3
  %r4 = shl i200 %a, %s
  %ok4 = icmp eq i200 %r4, -76063846807667257374403845398160485593061632650417457332224
  %w4 = select i1 %ok4, i32 %w3, i32 4
  %r5 = lshr i200 %a, %s
  %ok5 = icmp eq i200 %r5, 147408923257182750545
  %w5 = select i1 %ok5, i32 %w4, i32 5
  %r6 = ashr i200 %a, %s
  %ok6 = icmp eq i200 %r6, -165029332493662383
  %w6 = select i1 %ok6, i32 %w5, i32 6
  %r7 = call i200 @llvm.smin.i200(i200 %a, i200 %b)
  %ok7 = icmp eq i200 %r7, -1797010299914431210413179829509605039731475627537851106401
  %w7 = select i1 %ok7, i32 %w6, i32 7
  %r8 = call i200 @llvm.umin.i200(i200 %a, i200 %b)
  %ok8 = icmp eq i200 %r8, 1798465042647412146620280340569649349251249
  %w8 = select i1 %ok8, i32 %w7, i32 8
  %r9 = call i200 @llvm.ssub.sat.i200(i200 -803469022129495137770981046170581301261101496891396417650683, i200 %b)
  %ok9 = icmp eq i200 %r9, -803469022129495137770981046170581301261101496891396417650688
  %w9 = select i1 %ok9, i32 %w8, i32 9
  %r10 = call i200 @llvm.uadd.sat.i200(i200 %a, i200 %a)
  %ok10 = icmp eq i200 %r10, -1
  %w10 = select i1 %ok10, i32 %w9, i32 10
  %r11 = call i200 @llvm.abs.i200(i200 %a, i1 false)
  %ok11 = icmp eq i200 %r11, 1797010299914431210413179829509605039731475627537851106401
  %w11 = select i1 %ok11, i32 %w10, i32 11
  %r12 = call i200 @llvm.ctlz.i200(i200 %b, i1 false)
  %ok12 = icmp eq i200 %r12, 59
  %w12 = select i1 %ok12, i32 %w11, i32 12
  %r13 = call i200 @llvm.cttz.i200(i200 0, i1 false)
  %ok13 = icmp eq i200 %r13, 200
  %w13 = select i1 %ok13, i32 %w12, i32 13
  %r14 = call i200 @llvm.ctpop.i200(i200 %a)
  %ok14 = icmp eq i200 %r14, 104
  %w14 = select i1 %ok14, i32 %w13, i32 14
  %r15 = call i200 @llvm.bitreverse.i200(i200 %a)
  %ok15 = icmp eq i200 %r15, -38507691100596620690862385813333247805823437234345228800513
  %w15 = select i1 %ok15, i32 %w14, i32 15
  %r16 = call i200 @llvm.fshl.i200(i200 %a, i200 %b, i200 %s)
  %ok16 = icmp eq i200 %r16, -76063846807667257374403845398160485580874759485557709631239
  %w16 = select i1 %ok16, i32 %w15, i32 16
  ret i32 %w16
}
