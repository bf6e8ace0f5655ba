# Compiles .rules files into the library; see docs/rules.md.

# lanewise_generate(OUTPUTS files... ARGUMENTS arguments...) runs rulegen. The first output is the C file.
function(lanewise_generate)
  cmake_parse_arguments(PARSE_ARGV 0 arg "" "" "OUTPUTS;ARGUMENTS")
  list(GET arg_OUTPUTS 0 source)
  add_custom_command(
    OUTPUT ${arg_OUTPUTS}
    COMMAND rulegen --root ${PROJECT_SOURCE_DIR} -o ${source} --depfile ${source}.d ${arg_ARGUMENTS}
    DEPENDS rulegen
    DEPFILE ${source}.d
    VERBATIM)
endfunction()

function(lanewise_add_rules name header description)
  set(arguments --name ${name} --header ${header})
  if(description)
    list(APPEND arguments --target ${description})
  endif()
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file NORMALIZE)
    list(APPEND arguments ${file})
  endforeach()
  set(outputs ${CMAKE_CURRENT_BINARY_DIR}/${name}_rules.c ${header})
  lanewise_generate(OUTPUTS ${outputs} ARGUMENTS ${arguments})
  # A custom command belongs to its directory, so the library reaches it through a target of that directory.
  add_custom_target(${name}_rules DEPENDS ${outputs})
  add_dependencies(lanewise_objects ${name}_rules)
  set_source_files_properties(${outputs} TARGET_DIRECTORY lanewise_objects PROPERTIES GENERATED TRUE)
  target_sources(lanewise_objects PRIVATE ${outputs})
  # The soundness test compiles the same files again.
  set_property(GLOBAL APPEND PROPERTY LANEWISE_RULE_SETS ${name})
  list(REMOVE_AT arguments 2 3)
  set_property(GLOBAL PROPERTY LANEWISE_RULE_ARGUMENTS_${name} ${arguments})
endfunction()

# lanewise_rules(NAME files...) defines NAME_combine, NAME_expand, NAME_split and NAME_pair, as far as there are such
# rules, and declares them in "this/folder/NAME_rules.h".
function(lanewise_rules name)
  lanewise_add_rules(${name} ${CMAKE_CURRENT_BINARY_DIR}/${name}_rules.h "" ${ARGN})
endfunction()

# lanewise_target(NAME files...) defines NAME_target from this folder's target.yaml, pipeline.yaml and the .rules among
# the files; the other files are its C. "this/folder/generated.h" names its registers and nodes.
function(lanewise_target name)
  set(rules ${ARGN})
  set(sources ${ARGN})
  list(FILTER rules INCLUDE REGEX "\\.rules$")
  list(FILTER sources EXCLUDE REGEX "\\.rules$")
  lanewise_add_rules(${name} ${CMAKE_CURRENT_BINARY_DIR}/generated.h ${CMAKE_CURRENT_SOURCE_DIR}/target.yaml ${rules})
  target_sources(lanewise_objects PRIVATE ${sources})
  set_property(GLOBAL APPEND PROPERTY LANEWISE_TARGET_NAMES ${name})
endfunction()

# lanewise_simulator(NAME files...) adds a simulator from outside sim/, which defines NAME_simulator, to vrun and the tests.
function(lanewise_simulator name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
  set_property(GLOBAL APPEND PROPERTY LANEWISE_SIMULATOR_NAMES ${name})
  set_property(GLOBAL APPEND PROPERTY LANEWISE_SIMULATOR_SOURCES ${ARGN})
endfunction()
