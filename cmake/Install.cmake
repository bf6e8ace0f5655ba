# What `cmake --install` and CPack put where.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(tools vcheck vintrin vllc vopt vrun)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/Lanewise)

# An installed tree can be moved: the tools and lanewise.pc find the rest from where they are.
file(RELATIVE_PATH libraries_from_tools ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
file(RELATIVE_PATH headers_from_libraries ${CMAKE_INSTALL_FULL_LIBDIR} ${CMAKE_INSTALL_FULL_INCLUDEDIR})
# The same path serves the build tree. CMake's own has an empty entry, which searches the working directory.
set(run_path $ORIGIN/${libraries_from_tools} $ORIGIN/../lib)
list(REMOVE_DUPLICATES run_path)
set_target_properties(${tools} PROPERTIES INSTALL_RPATH "${run_path}" BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS ${tools})
install(TARGETS lanewise lanewise_static EXPORT LanewiseTargets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lanewise TYPE INCLUDE)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)
install(DIRECTORY editors DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise)
install(FILES driver/pipeline.schema.json DESTINATION ${CMAKE_INSTALL_DATADIR}/lanewise)

install(EXPORT LanewiseTargets NAMESPACE Lanewise:: FILE LanewiseConfig.cmake DESTINATION ${package_dir})
write_basic_package_version_file(LanewiseConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${PROJECT_BINARY_DIR}/LanewiseConfigVersion.cmake DESTINATION ${package_dir})

file(CONFIGURE OUTPUT lanewise.pc CONTENT [[
libdir=${pcfiledir}/..
includedir=${libdir}/@headers_from_libraries@

Name: Lanewise
Description: @PROJECT_DESCRIPTION@
Version: @PROJECT_VERSION@
Cflags: -I${includedir}
Libs: -L${libdir} -llanewise
Libs.private: -lyaml -pthread -lm
]] @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lanewise.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(tool IN LISTS tools)
  set(page ${PROJECT_BINARY_DIR}/man/${tool}.1)
  add_custom_command(OUTPUT ${page}
    COMMAND ${CMAKE_COMMAND} -DTOOL=$<TARGET_FILE:${tool}> -DVERSION=${PROJECT_VERSION} -DPAGE=${page}
      -P ${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake
    DEPENDS ${tool} ${CMAKE_CURRENT_LIST_DIR}/ManualPage.cmake
    VERBATIM)
  list(APPEND pages ${page})
endforeach()
add_custom_target(lanewise_manual ALL DEPENDS ${pages})
install(FILES ${pages} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB)
  set(CPACK_PACKAGE_CONTACT "The Lanewise developers")
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "libc6, libgcc-s1, libpcre2-8-0, libyaml-0-2")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS libyaml-dev)
  include(CPack)
endif()
