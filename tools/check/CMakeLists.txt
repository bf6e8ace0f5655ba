find_package(PkgConfig REQUIRED)
pkg_check_modules(PCRE2 REQUIRED IMPORTED_TARGET libpcre2-8)

add_executable(vcheck check.c directives.c main.c pattern.c source.c variables.c)
target_compile_definitions(vcheck PRIVATE VCHECK_VERSION="${PROJECT_VERSION}")
target_link_libraries(vcheck PRIVATE PkgConfig::PCRE2)
