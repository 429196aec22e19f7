# The program is optimised across source files, while the libraries must also link without that, and with any
# compiler. GCC's fat objects serve both from one compilation. Clang before 18 has none.
if(NANDSCOPE_LTO AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set(CMAKE_INTERPROCEDURAL_OPTIMIZATION_RELEASE ON)
  add_compile_options($<$<CONFIG:Release>:-ffat-lto-objects>)
endif()
