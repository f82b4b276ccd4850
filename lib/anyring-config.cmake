# find_package(anyring) gives anyring::anyring, the shared library, and anyring::static.
get_filename_component(anyring_libdir "${CMAKE_CURRENT_LIST_DIR}/../.." ABSOLUTE)
# Relative to this file, so that the installation can be moved.
file(RELATIVE_PATH anyring_includedir "@LIBDIR@" "@INCLUDEDIR@")
get_filename_component(anyring_includedir "${anyring_libdir}/${anyring_includedir}" ABSOLUTE)

if(NOT TARGET anyring::anyring)
  add_library(anyring::anyring SHARED IMPORTED)
  add_library(anyring::static STATIC IMPORTED)
  set_target_properties(anyring::anyring PROPERTIES IMPORTED_LOCATION "${anyring_libdir}/@SONAME@")
  set_target_properties(anyring::static PROPERTIES IMPORTED_LOCATION "${anyring_libdir}/libanyring.a")
  set_target_properties(anyring::anyring anyring::static PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${anyring_includedir}")
endif()
