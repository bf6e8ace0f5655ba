# The libraries that Lanewise uses, as imported targets.

function(lanewise_import target header library)
  find_path(LANEWISE_${target}_INCLUDE_DIR ${header} ${ARGN})
  find_library(LANEWISE_${target}_LIBRARY ${library} ${ARGN})
  if(LANEWISE_${target}_INCLUDE_DIR AND LANEWISE_${target}_LIBRARY)
    add_library(Lanewise::${target} UNKNOWN IMPORTED GLOBAL)
    set_target_properties(Lanewise::${target} PROPERTIES IMPORTED_LOCATION ${LANEWISE_${target}_LIBRARY}
      INTERFACE_INCLUDE_DIRECTORIES ${LANEWISE_${target}_INCLUDE_DIR})
  endif()
endfunction()

find_package(Threads REQUIRED)
lanewise_import(yaml yaml.h yaml REQUIRED)
lanewise_import(pcre2 pcre2.h pcre2-8 REQUIRED)
lanewise_import(cmocka cmocka.h cmocka)
