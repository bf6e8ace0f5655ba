# Reads QEMU's log of executed instructions, and counts those from the kernel's first to its last.
$NF == "kernel" { if (!first) first = NR; last = NR }
END { print first ? last - first + 1 : 0 }
