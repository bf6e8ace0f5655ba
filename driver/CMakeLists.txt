target_sources(lanewise_objects PRIVATE
  build_call.c
  build_function.c
  build_structure.c
  build_symbol.c
  build_value.c
  build_variable.c
  call_natively.c
  compile.c
  context.c
  features.c
  float_mode.c
  interpret.c
  load.c
  module.c
  operation_table.c
  pipeline.c
  primitive_name.c
  primitives.c
  registry.c
  sniff.c
  targets.c
  user_pass.c
  worker.c
  yaml_tree.c
)
set_source_files_properties(context.c targets.c TARGET_DIRECTORY lanewise_objects PROPERTIES COMPILE_DEFINITIONS
  "LANEWISE_VERSION=\"${PROJECT_VERSION}\";LANEWISE_HOST=\"${CMAKE_SYSTEM_PROCESSOR}-linux-gnu\"")
target_link_libraries(lanewise_objects PUBLIC Lanewise::yaml Threads::Threads)

add_library(lanewise SHARED $<TARGET_OBJECTS:lanewise_objects>)
set_target_properties(lanewise PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LINK_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/lanewise.map)
target_link_options(lanewise PRIVATE LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/lanewise.map)

# One object in which only the API is global, so that the library's own names cannot clash with a program's.
add_custom_command(OUTPUT lanewise.o
  COMMAND ${CMAKE_LINKER} -r $<TARGET_OBJECTS:lanewise_objects> -o lanewise.o
  COMMAND ${CMAKE_OBJCOPY} --localize-hidden lanewise.o
  DEPENDS lanewise_objects $<TARGET_OBJECTS:lanewise_objects>
  COMMAND_EXPAND_LISTS VERBATIM)
add_library(lanewise_static STATIC lanewise.o)
set_target_properties(lanewise_static PROPERTIES OUTPUT_NAME lanewise LINKER_LANGUAGE C
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

foreach(library lanewise lanewise_static)
  target_link_libraries(${library} PRIVATE $<BUILD_INTERFACE:Lanewise::yaml> $<INSTALL_INTERFACE:yaml> -pthread m)
  target_include_directories(${library} INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  add_library(Lanewise::${library} ALIAS ${library})
endforeach()
