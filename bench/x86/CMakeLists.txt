# `ninja -C build bench-x86` compares x86 code on AArch64 through Lanewise with the same code on SIMDe.
if(LANEWISE_SIMDE_INCLUDE_DIR AND LANEWISE_CLANG)
  add_custom_target(bench-x86
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/count ${LANEWISE_CLANG} $<TARGET_FILE:vllc> ${LANEWISE_SIMDE_INCLUDE_DIR}
    DEPENDS vllc USES_TERMINAL VERBATIM)
endif()
