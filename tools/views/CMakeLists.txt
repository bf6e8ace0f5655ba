# The page's markup, style and script, as a C string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS page.html)
file(READ page.html page HEX)
string(REGEX REPLACE "(..)" "0x\\1," page "${page}")
file(CONFIGURE OUTPUT page_html.inc CONTENT "${page}0\n")

add_library(lanewise_views STATIC diff.c graph.c listing.c matching.c names.c page.c views.c)
target_link_libraries(lanewise_views PUBLIC lanewise_tool)
