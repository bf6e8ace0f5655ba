# Makes the manual PAGE of a TOOL from its --help, so that the two cannot disagree.
# The help is a usage line, a paragraph whose first sentence sums the tool up, then options and more paragraphs.
cmake_path(GET TOOL FILENAME name)
string(TOUPPER ${name} title)
execute_process(COMMAND ${TOOL} --help OUTPUT_VARIABLE help COMMAND_ERROR_IS_FATAL ANY)

string(REPLACE "\\" "\\e" help "${help}")
string(REPLACE "-" "\\-" help "${help}")
string(REPLACE "\n." "\n\\&." help "${help}")
string(REGEX MATCH "^usage: ${name} ([^\n]*)\n\n(.*)$" _ "${help}")
set(usage "${CMAKE_MATCH_1}")
set(body "${CMAKE_MATCH_2}")
string(REGEX MATCH "^([^.:]|\\.[a-z])*" summary "${body}")
string(REPLACE "\n" " " summary "${summary}")

string(REGEX REPLACE "\n\n(Options:\n)?  " "\n.SH OPTIONS\n  " body "${body}")
string(REGEX REPLACE "\n  (([^ \n]| [^ \n])*) *" "\n.TP\n.B \\1\n" body "${body}")
string(REGEX REPLACE "\n+Exits " "\n.SH EXIT STATUS\nExits " body "${body}")
file(WRITE ${PAGE} ".TH ${title} 1 \"\" \"Lanewise ${VERSION}\"
.SH NAME
${name} \\- ${summary}
.SH SYNOPSIS
.B ${name}
${usage}
.SH DESCRIPTION
${body}.SH SEE ALSO
.BR vcheck (1),
.BR vintrin (1),
.BR vllc (1),
.BR vopt (1),
.BR vrun (1)
")
