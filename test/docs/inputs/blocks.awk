# Writes the fenced blocks of a Markdown page to the files block1, block2 and so on. Fails unless it has `count` of them,
# so that a new example cannot go untested.
/^```/ { file = file ? "" : "block" ++found; next }
file { print > file }
END { if (found != count) { print FILENAME " has " found " examples, not " count; exit 1 } }
