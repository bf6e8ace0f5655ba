# The shapes of every set of rules in the library, and of the wrong ones here.
get_property(names GLOBAL PROPERTY LANEWISE_RULE_SETS)
list(REMOVE_ITEM names math) # they are their own definition; test/math checks them against MPFR
set(generated all_suites.c wrong_rules.c wrong_shapes.c)
set(declarations "")
set(addresses "")
foreach(name IN LISTS names)
  get_property(arguments GLOBAL PROPERTY LANEWISE_RULE_ARGUMENTS_${name})
  lanewise_generate(OUTPUTS ${CMAKE_CURRENT_BINARY_DIR}/${name}_shapes.c ARGUMENTS --shapes ${arguments})
  list(APPEND generated ${name}_shapes.c)
  string(APPEND declarations "extern const RuleSuite ${name}_suite;\n")
  string(APPEND addresses "&${name}_suite, ")
endforeach()
file(CONFIGURE OUTPUT all_suites.c CONTENT [[
#include "test/rules/suite.h"

@declarations@
const RuleSuite *const all_suites[] = {@addresses@NULL};
]] @ONLY)
set(wrong --name wrong ${CMAKE_CURRENT_SOURCE_DIR}/wrong.rules)
lanewise_generate(OUTPUTS ${CMAKE_CURRENT_BINARY_DIR}/wrong_rules.c ARGUMENTS ${wrong})
lanewise_generate(OUTPUTS ${CMAKE_CURRENT_BINARY_DIR}/wrong_shapes.c ARGUMENTS --shapes ${wrong})
list(TRANSFORM generated PREPEND ${CMAKE_CURRENT_BINARY_DIR}/)

add_executable(rule_soundness_test
  check_rule.c instance.c kernels.c machines.c refinement.c samples.c soundness_test.c ${generated})
get_property(outside GLOBAL PROPERTY LANEWISE_OUTSIDE_TARGETS)
set(folders ${PROJECT_SOURCE_DIR} ${outside})
list(JOIN folders "/test\",\"" folders)
set_source_files_properties(kernels.c PROPERTIES COMPILE_DEFINITIONS TEST_FOLDERS="${folders}/test")
get_property(has_all_targets GLOBAL PROPERTY LANEWISE_HAS_ALL_TARGETS)
set_source_files_properties(soundness_test.c PROPERTIES COMPILE_DEFINITIONS HAS_ALL_TARGETS=${has_all_targets})
target_link_libraries(rule_soundness_test PRIVATE lanewise_objects cmocka)
add_test(NAME rule-soundness COMMAND rule_soundness_test)

set(features ${CMAKE_CURRENT_BINARY_DIR}/features_rules.c)
lanewise_generate(OUTPUTS ${features} ARGUMENTS --name features ${CMAKE_CURRENT_SOURCE_DIR}/features.rules)
add_executable(rule_language_test language_test.c ${features})
target_compile_definitions(rule_language_test PRIVATE
  RULEGEN="$<TARGET_FILE:rulegen>"
  SOURCE_DIRECTORY="${PROJECT_SOURCE_DIR}"
  SCRATCH_DIRECTORY="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(rule_language_test PRIVATE lanewise_objects cmocka)
add_test(NAME rule-language COMMAND rule_language_test)

set(faulty ${CMAKE_CURRENT_BINARY_DIR}/faulty_rules.c)
lanewise_generate(OUTPUTS ${faulty} ARGUMENTS --name faulty ${CMAKE_CURRENT_SOURCE_DIR}/faulty.rules)
add_executable(rule_backstop_test backstop_test.c ../driver/fixture.c ${faulty})
target_link_libraries(rule_backstop_test PRIVATE lanewise_objects cmocka)
add_test(NAME rule-backstop COMMAND rule_backstop_test)
