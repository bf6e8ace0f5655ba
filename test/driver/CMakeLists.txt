# These use only the public API, through the shared library.
foreach(name build float_mode load load_many memory structure threads)
  add_executable(api_${name}_test ${name}_test.c fixture.c loading.c)
  target_link_libraries(api_${name}_test PRIVATE lanewise Lanewise::cmocka Threads::Threads m)
  add_test(NAME driver/${name} COMMAND api_${name}_test)
endforeach()
foreach(name build structure)
  target_sources(api_${name}_test PRIVATE building.c)
endforeach()
