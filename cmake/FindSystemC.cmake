# Defines SystemC::systemc from SYSTEMC_HOME, SystemC's own CMake package, or pkg-config, in that order.
# SystemC_ABI is its version and the C++ standard it was built with, such as 2_3_4_cxx201703L.
include(FindPackageHandleStandardArgs)

if(NOT SYSTEMC_HOME)
  set(SYSTEMC_HOME "$ENV{SYSTEMC_HOME}")
endif()

if(NOT TARGET SystemC::systemc AND NOT SYSTEMC_HOME)
  # SystemC lists every build tree of itself in the user registry; a leftover one must not win.
  find_package(SystemCLanguage CONFIG QUIET NO_CMAKE_PACKAGE_REGISTRY)
endif()

if(TARGET SystemC::systemc)
  get_target_property(_systemc_imported SystemC::systemc IMPORTED)
  set(SystemC_LIBRARY SystemC::systemc)
  if(_systemc_imported)
    get_target_property(SystemC_LIBRARY SystemC::systemc LOCATION)
  endif()
  set(SystemC_INCLUDE_DIR "from the package")
else()
  if(SYSTEMC_HOME)
    file(GLOB _systemc_lib_dirs "${SYSTEMC_HOME}/lib*")
    find_path(SystemC_INCLUDE_DIR systemc PATHS "${SYSTEMC_HOME}/include" NO_DEFAULT_PATH)
    find_library(SystemC_LIBRARY systemc PATHS ${_systemc_lib_dirs}
                 PATH_SUFFIXES ${CMAKE_LIBRARY_ARCHITECTURE} NO_DEFAULT_PATH)
  else()
    find_package(PkgConfig QUIET)
    pkg_check_modules(_systemc QUIET systemc)
    find_path(SystemC_INCLUDE_DIR systemc HINTS ${_systemc_INCLUDEDIR})
    find_library(SystemC_LIBRARY systemc HINTS ${_systemc_LIBDIR})
  endif()
  if(SystemC_INCLUDE_DIR AND SystemC_LIBRARY)
    find_package(Threads REQUIRED)
    add_library(SystemC::systemc UNKNOWN IMPORTED)
    set_target_properties(SystemC::systemc PROPERTIES
      IMPORTED_LOCATION "${SystemC_LIBRARY}"
      INTERFACE_INCLUDE_DIRECTORIES "${SystemC_INCLUDE_DIR}"
      INTERFACE_LINK_LIBRARIES Threads::Threads)
  endif()
endif()

# SystemC refuses to link with code of another C++ standard, unless SC_CPLUSPLUS names the library's own. That
# serves for any later standard; the compile feature raises an earlier one.
if(TARGET SystemC::systemc AND EXISTS "${SystemC_LIBRARY}")
  set(_systemc_pattern "sc_api_version_([0-9_]+cxx(20([0-9][0-9])[0-9][0-9]L))")
  file(STRINGS "${SystemC_LIBRARY}" _systemc_symbol REGEX "${_systemc_pattern}" LIMIT_COUNT 1)
  if(_systemc_symbol MATCHES "${_systemc_pattern}")
    set(SystemC_ABI ${CMAKE_MATCH_1})
    set_property(TARGET SystemC::systemc APPEND PROPERTY INTERFACE_COMPILE_DEFINITIONS SC_CPLUSPLUS=${CMAKE_MATCH_2})
    if(cxx_std_${CMAKE_MATCH_3} IN_LIST CMAKE_CXX_COMPILE_FEATURES)
      set_property(TARGET SystemC::systemc APPEND PROPERTY INTERFACE_COMPILE_FEATURES cxx_std_${CMAKE_MATCH_3})
    endif()
  endif()
endif()

find_package_handle_standard_args(SystemC
  REQUIRED_VARS SystemC_LIBRARY SystemC_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install libsystemc-dev, or set SYSTEMC_HOME to a SystemC installation.")
