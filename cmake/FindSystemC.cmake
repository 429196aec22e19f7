# Defines SystemC::systemc from SYSTEMC_HOME, SystemC's own CMake package, or pkg-config, in that order.
include(FindPackageHandleStandardArgs)

if(NOT SYSTEMC_HOME)
  set(SYSTEMC_HOME "$ENV{SYSTEMC_HOME}")
endif()

if(NOT TARGET SystemC::systemc AND NOT SYSTEMC_HOME)
  # SystemC lists every build tree of itself in the user registry; a leftover one must not win.
  find_package(SystemCLanguage CONFIG QUIET NO_CMAKE_PACKAGE_REGISTRY)
endif()

if(TARGET SystemC::systemc)
  set(SystemC_LIBRARY SystemC::systemc)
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

find_package_handle_standard_args(SystemC
  REQUIRED_VARS SystemC_LIBRARY SystemC_INCLUDE_DIR
  REASON_FAILURE_MESSAGE "Install libsystemc-dev, or set SYSTEMC_HOME to a SystemC installation.")
