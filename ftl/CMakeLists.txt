nandscope_library(nandscope_ftl .)
target_link_libraries(nandscope_ftl PUBLIC nandscope_hw PRIVATE fmt::fmt absl::flat_hash_map)
