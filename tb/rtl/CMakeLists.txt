# What a simulator loads, in one folder that `nandscope rtl` finds from where the program is.
include(GNUInstallDirs)
set(built "${PROJECT_BINARY_DIR}/rtl")
file(MAKE_DIRECTORY "${built}")
set(installed "${CMAKE_INSTALL_LIBDIR}/nandscope")
file(RELATIVE_PATH from_program "${CMAKE_INSTALL_FULL_BINDIR}" "${CMAKE_INSTALL_FULL_LIBDIR}/nandscope")
target_compile_definitions(nandscope_cli PRIVATE NANDSCOPE_RTL_FOLDER="${from_program}")

add_library(rtl_library SHARED hdl.cpp instance.cpp nandscope_nand.cpp)
target_link_libraries(rtl_library PRIVATE nandscope_part)
target_link_options(rtl_library PRIVATE LINKER:--exclude-libs,ALL,-Bsymbolic,--as-needed
                                        $<$<CXX_COMPILER_ID:GNU>:-fno-lto>)
set_target_properties(rtl_library PROPERTIES OUTPUT_NAME nandscope_rtl INSTALL_RPATH_USE_LINK_PATH ON)

add_library(rtl_vpi MODULE vpi.cpp)
target_include_directories(rtl_vpi PRIVATE "${PROJECT_SOURCE_DIR}")
target_link_libraries(rtl_vpi PRIVATE rtl_library)
set_target_properties(rtl_vpi PROPERTIES OUTPUT_NAME nandscope PREFIX "" SUFFIX .vpi INSTALL_RPATH "$ORIGIN")

set_target_properties(rtl_library rtl_vpi PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${built}")
add_dependencies(nandscope rtl_vpi)
install(TARGETS rtl_library rtl_vpi LIBRARY DESTINATION "${installed}")
file(GLOB modules CONFIGURE_DEPENDS modules/*.*)
foreach(file nandscope_nand.h ${modules})
  configure_file(${file} "${built}/" COPYONLY)
  install(FILES ${file} DESTINATION "${installed}")
endforeach()
