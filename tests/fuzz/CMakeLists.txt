# libFuzzer targets, which scripts/fuzz builds and runs. They link under the fuzz preset alone;
# the others list them for clang-tidy.

# Sets `variable` to the product's sources that match the patterns.
function(product_sources variable)
  set(found "")
  foreach(pattern IN LISTS ARGN)
    set(matching ${MCP_CLI_SOURCES})
    list(FILTER matching INCLUDE REGEX "/src/${pattern}\\.cpp$")
    list(APPEND found ${matching})
  endforeach()
  set(${variable} ${found} PARENT_SCOPE)
endfunction()

# Builds NAME.cpp with only those sources, beyond util and json, that the patterns name.
function(add_fuzzer name)
  add_executable(fuzz-${name} ${name}.cpp)
  target_link_libraries(fuzz-${name} PRIVATE fuzz_base)
  if(MCP_CLI_FUZZ)
    product_sources(sources ${ARGN})
    target_sources(fuzz-${name} PRIVATE ${sources})
    target_link_options(fuzz-${name} PRIVATE -fsanitize=fuzzer)
  endif()
endfunction()

product_sources(sources "(util|json)/.*")
add_library(fuzz_base STATIC ${sources})
set_target_properties(fuzz_base PROPERTIES EXPORT_COMPILE_COMMANDS OFF)
target_include_directories(fuzz_base PUBLIC ../../src "${PROJECT_BINARY_DIR}/generated")
target_link_libraries(fuzz_base PUBLIC mcp_cli_libraries)

# clang 14 cannot compile a coroutine with this check.
if(MCP_CLI_FUZZ)
  product_sources(coroutines "(io|mcp|daemon)/.*")
  set_source_files_properties(framing.cpp ${coroutines} PROPERTIES COMPILE_OPTIONS -fno-sanitize=function)
endif()

set(files "io/(file|lock|loop|system|system_posix|platform_posix)")
add_fuzzer(sse http/sse)
add_fuzzer(json)
add_fuzzer(selector cli/selector)
add_fuzzer(policy config/policy)
add_fuzzer(words config/variables check/command_line ${files})
add_fuzzer(edit config/splice)
add_fuzzer(schema schema/.*)
add_fuzzer(openapi "(openapi|schema)/.*" "http/(url|headers|curl)" ${files})
add_fuzzer(framing "mcp/(connection|dispatch|host|protocol)" daemon/wire http/sse
           "io/(loop|group|reader|stream)")
