find_program(LANEWISE_CLANG NAMES clang-22 clang-21 clang-20 clang-19 clang-18 clang-17 clang-16 clang-15
  DOC "The compiler that turns C kernels into LLVM text for tests")
set(clang "$<$<BOOL:${LANEWISE_CLANG}>:${LANEWISE_CLANG}>")

# The tests link it with the plain C compiler, so it is built without this project's flags.
set(kernel_main ${CMAKE_CURRENT_BINARY_DIR}/kernel_main.o)
add_custom_command(OUTPUT ${kernel_main}
  COMMAND ${CMAKE_C_COMPILER} -O1 -fPIC -c ${CMAKE_CURRENT_SOURCE_DIR}/kernel_main.c -o ${kernel_main}
  DEPENDS kernel_main.c buffers.h
  VERBATIM)
add_custom_target(kernel_main DEPENDS ${kernel_main})

if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  add_custom_command(OUTPUT boot.rom
    COMMAND ${CMAKE_C_COMPILER} -O1 -fPIE -ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables
      -mgeneral-regs-only -nostdlib -static ${CMAKE_CURRENT_SOURCE_DIR}/pc/boot.s ${CMAKE_CURRENT_SOURCE_DIR}/pc/system.c
      -Wl,-e,real_mode,-Ttext=0xffff0000,--section-start=.reset=0xfffffff0,--build-id=none,-z,noexecstack -o boot.elf
    COMMAND ${CMAKE_OBJCOPY} -O binary -j .text -j .rodata -j .reset boot.elf boot.rom
    DEPENDS pc/boot.s pc/system.c
    VERBATIM)
  add_custom_target(boot_rom ALL DEPENDS boot.rom)
  add_dependencies(kernel_main boot_rom)
  configure_file(pc/run.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-avx512 @ONLY)
endif()

add_executable(check-kernel buffers.c check_kernel.c)
set_target_properties(check-kernel PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/test/bin)
target_compile_definitions(check-kernel PRIVATE _XOPEN_SOURCE=700 CLANG="${clang}" KERNEL_MAIN="${kernel_main}"
  HARNESS="${CMAKE_CURRENT_SOURCE_DIR}" TOOLS="${CMAKE_RUNTIME_OUTPUT_DIRECTORY}"
  CONFIGURATIONS="${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(check-kernel PRIVATE lanewise_tool m)
add_dependencies(check-kernel kernel_main vllc vopt vrun vcheck intrinsics)

function(add_file_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77 TIMEOUT 120)
endfunction()

# A target from outside the tree brings its .conf file, and any tests of its own, in its folder test/.
get_property(outside GLOBAL PROPERTY LANEWISE_OUTSIDE_TARGETS)
list(TRANSFORM outside APPEND /test/*.conf OUTPUT_VARIABLE patterns)
file(GLOB configurations CONFIGURE_DEPENDS targets/*.conf ${patterns})
foreach(path IN LISTS configurations)
  cmake_path(GET path STEM LAST_ONLY target)
  list(APPEND targets ${target})
  file(CREATE_LINK ${path} ${CMAKE_CURRENT_BINARY_DIR}/${target}.conf SYMBOLIC)
endforeach()

function(add_tests_under root prefix)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*.vir ${root}/*.ll ${root}/*.test ${root}/kernels/*.c
    ${root}/linked/*.c ${root}/linked/*.cpp)
  list(FILTER files EXCLUDE REGEX "(^|/)inputs/|\\.main\\.c$")
  foreach(file IN LISTS files)
    file(STRINGS ${root}/${file} is_kernel REGEX "^(;|//) buffers:" LIMIT_COUNT 1)
    file(STRINGS ${root}/${file} has_commands REGEX "RUN:" LIMIT_COUNT 1)
    if(is_kernel)
      foreach(target IN LISTS targets)
        add_file_test(${prefix}${file}:${target} check-kernel ${target} ${root}/${file})
      endforeach()
    endif()
    if(has_commands OR NOT is_kernel)
      add_file_test(${prefix}${file} ${CMAKE_CURRENT_SOURCE_DIR}/run-test ${PROJECT_BINARY_DIR} ${root}/${file})
    endif()
  endforeach()
endfunction()

add_tests_under(${PROJECT_SOURCE_DIR}/test "")
foreach(folder IN LISTS outside)
  cmake_path(GET folder FILENAME name)
  add_tests_under(${folder}/test ${name}/)
endforeach()
