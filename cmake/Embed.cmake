# nandscope_embed(<target> <function> <pattern>...)
#
# Builds the files that match the patterns into the target, so that the program finds them from any folder.
# The target's code declares `std::vector<EmbeddedFile> <function>();` in nandscope::tb (see tb/io/embedded.h).
if(NOT CMAKE_SCRIPT_MODE_FILE)
  function(nandscope_embed target function)
    file(GLOB files CONFIGURE_DEPENDS ${ARGN})
    set(source "${CMAKE_CURRENT_BINARY_DIR}/embedded/${function}.cpp")
    add_custom_command(
      OUTPUT "${source}"
      COMMAND "${CMAKE_COMMAND}" "-DFUNCTION=${function}" "-DFILES=${files}" "-DSOURCE=${source}"
              -P "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      DEPENDS ${files} "${CMAKE_CURRENT_FUNCTION_LIST_FILE}"
      COMMENT "Embedding ${function}"
      VERBATIM)
    target_sources(${target} PRIVATE "${source}")
    set_source_files_properties("${source}" PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  endfunction()
  return()
endif()

set(rows "")
foreach(file IN LISTS FILES)
  cmake_path(GET file FILENAME name)
  cmake_path(GET file PARENT_PATH folder)
  cmake_path(GET folder FILENAME folder)
  file(SIZE "${file}" size)
  file(READ "${file}" bytes HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
  string(APPEND rows "      {\"${folder}\", \"${name}\", {\"${bytes}\", ${size}}},\n")
endforeach()
file(WRITE "${SOURCE}" "#include \"tb/io/embedded.h\"
namespace nandscope::tb {
std::vector<EmbeddedFile> ${FUNCTION}() {
  return {\n${rows}  };
}
}
")
