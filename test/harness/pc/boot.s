# The last 64 KiB of the ROM: from reset to long mode with AVX-512 on, and the ways into system.c.
# Everything runs in ring 0.
	.set TABLES, 0x1000
	.set SYSTEM_STACK, 0x90000

	.text
	.code16
	.globl real_mode
real_mode:
	lgdtl %cs:segments_pointer - real_mode
	movl $0x33, %eax
	movl %eax, %cr0
	ljmpl $8, $0xffff0000 + protected_mode - real_mode

	.code32
protected_mode:
	movl $16, %eax
	movl %eax, %ds
	movl %eax, %ss
	# One table of each level, with pages of 2 MiB for all of 4 GiB.
	movl $TABLES + 0x1003, TABLES
	movl $3, %ecx
1:	leal 2(%ecx), %eax
	shll $12, %eax
	addl $TABLES + 3, %eax
	movl %eax, TABLES + 0x1000(,%ecx,8)
	decl %ecx
	jns 1b
	movl $2047, %ecx
2:	movl %ecx, %eax
	shll $21, %eax
	orl $0x83, %eax
	movl %eax, TABLES + 0x2000(,%ecx,8)
	decl %ecx
	jns 2b
	movl $TABLES, %eax
	movl %eax, %cr3
	movl $0x40620, %eax	# XSAVE, SSE and its exceptions, PAE
	movl %eax, %cr4
	xorl %edx, %edx
	xorl %ecx, %ecx
	movl $0xe7, %eax	# x87, xmm, ymm, masks and zmm
	xsetbv
	movl $0xc0000080, %ecx
	movl $0x101, %eax	# long mode, and syscall
	wrmsr
	movl $0x80010033, %eax
	movl %eax, %cr0
	ljmp $24, $0xffff0000 + long_mode - real_mode

	.code64
long_mode:
	fninit
	leaq on_system_call(%rip), %rax
	movl $0xc0000082, %ecx
	wrmsr
	movl $0xc0000081, %ecx
	movl $24, %edx
	wrmsr
	movl $SYSTEM_STACK, %esp
	call load_program
	movq %rdx, %rsp
	xorl %edx, %edx
	jmp *%rax

	.globl on_fault
on_fault:
	movq %rsp, %rdi
	movl $SYSTEM_STACK, %esp
	call report_fault

# The registers lie on the stack as a Call.
on_system_call:
	movq %rsp, SYSTEM_STACK - 8
	movl $SYSTEM_STACK - 8, %esp
	.irp reg, r11, rcx, r9, r8, r10, rdx, rsi, rdi, rax
	pushq %\reg
	.endr
	movq %rsp, %rdi
	call serve
	addq $8, %rsp
	.irp reg, rdi, rsi, rdx, r10, r8, r9, rcx, r11, rsp
	popq %\reg
	.endr
	jmp *%rcx

segments:
	.quad 0, 0x00cf9b000000ffff, 0x00cf93000000ffff, 0x00209b0000000000, 0x00cf93000000ffff
segments_pointer:
	.word 39
	.long 0xffff0000 + segments - real_mode

	.section .reset, "ax"
	.byte 0xe9, 0x0d, 0	# a jump that wraps round to real_mode
	.fill 13
