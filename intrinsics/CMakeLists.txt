# Each YAML file here gives a header, and a library, table and reference page beside it.
include(GNUInstallDirs)
file(GLOB headers CONFIGURE_DEPENDS *.yaml)
list(FILTER headers EXCLUDE REGEX "/common\\.yaml$")
file(GLOB_RECURSE definitions CONFIGURE_DEPENDS *.yaml)

set(include_dir ${PROJECT_BINARY_DIR}/include/lanewise/intrin)
set(data_dir ${PROJECT_BINARY_DIR}/share/lanewise/intrin)
file(MAKE_DIRECTORY ${include_dir} ${data_dir})

set(kinds header vir table reference)
foreach(source IN LISTS headers)
  cmake_path(GET source STEM name)
  set(outputs ${include_dir}/${name}.h ${data_dir}/${name}.vir ${data_dir}/${name}.json ${data_dir}/${name}.md)
  foreach(kind output IN ZIP_LISTS kinds outputs)
    add_custom_command(OUTPUT ${output} COMMAND vintrin --emit ${kind} ${source} -o ${output}
      DEPENDS vintrin ${definitions} VERBATIM)
  endforeach()
  list(APPEND products ${outputs})
endforeach()
add_custom_target(intrinsics ALL DEPENDS ${products})

install(DIRECTORY ${include_dir} DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/lanewise)
install(DIRECTORY ${data_dir} DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise)
