# What `cmake --install` puts under the prefix: the components "program" and "documents".

include(GNUInstallDirs)

install(TARGETS mcp-cli COMPONENT program)
install(FILES LICENSE DESTINATION "${CMAKE_INSTALL_DOCDIR}" COMPONENT documents)
install(DIRECTORY skills DESTINATION "${CMAKE_INSTALL_DATADIR}/mcp-cli" COMPONENT documents)

# Installs what the executable prints when given the remaining arguments.
function(mcp_cli_install_output folder name)
  set(file "${PROJECT_BINARY_DIR}/documents/${name}")
  install(CODE "execute_process(COMMAND \"$<TARGET_FILE:mcp-cli>\" ${ARGN}
                                OUTPUT_VARIABLE text COMMAND_ERROR_IS_FATAL ANY)
                file(WRITE \"${file}\" \"\${text}\")"
          COMPONENT documents)
  install(FILES "${file}" DESTINATION "${CMAKE_INSTALL_DATADIR}/${folder}" COMPONENT documents)
endfunction()

mcp_cli_install_output(man/man1 mcp-cli.1 manual)
mcp_cli_install_output(bash-completion/completions mcp-cli completion bash)
mcp_cli_install_output(zsh/site-functions _mcp-cli completion zsh)
mcp_cli_install_output(fish/vendor_completions.d mcp-cli.fish completion fish)
