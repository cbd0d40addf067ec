# Compiler and linker settings shared by every target.

# Designated initializers that leave members at their defaults are our normal style.
add_compile_options(-Wall -Wextra -Werror -Wno-missing-field-initializers
                    -ffunction-sections -fdata-sections)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  # GCC 12 reports these inside std::string and std::optional for correct code.
  add_compile_options(-Wno-restrict -Wno-maybe-uninitialized)
endif()

set(CMAKE_POSITION_INDEPENDENT_CODE OFF)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux")
  # Each shared library costs a large part of a warm call, so only libc stays dynamic.
  add_compile_options(-fPIE -fstack-protector-strong)
  add_link_options(-pie -static-libstdc++ -static-libgcc
                   LINKER:--gc-sections,--as-needed,-z,relro,-z,now)
endif()

if(MCP_CLI_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all)
  add_link_options(-fsanitize=address,undefined)
endif()
