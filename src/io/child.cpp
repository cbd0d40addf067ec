#include "io/child.hpp"

#include "io/open_file.hpp"
#include "io/platform.hpp"

namespace io {
namespace {

std::vector<char*> pointers_to(const std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (const std::string& text : texts)
    pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

} // namespace

Result<void> Child::start(Options options) {
  LET(const unsigned flags, platform::prepare_start(options));
  std::vector<char*> arguments = pointers_to(options.command);
  std::vector<char*> variables;
  if (options.environment)
    variables = pointers_to(*options.environment);
  std::vector<uv_stdio_container_t> streams(std::max<size_t>(options.descriptors.size(), 3));
  for (size_t i = 0; i < options.descriptors.size(); ++i) {
    streams[i].flags = options.descriptors[i] < 0 ? UV_IGNORE : UV_INHERIT_FD;
    streams[i].data.fd = options.descriptors[i];
  }

  uv_process_options_t settings{};
  settings.file = arguments.front();
  settings.args = arguments.data();
  settings.env = variables.empty() ? nullptr : variables.data();
  settings.cwd = options.directory.empty() ? nullptr : options.directory.c_str();
  settings.flags = flags;
  settings.stdio = streams.data();
  settings.stdio_count = static_cast<int>(streams.size());
  settings.exit_cb = [](uv_process_t* process, int64_t status, int signal) {
    Child& self = *static_cast<Child*>(process->data);
    self.m_exited = true;
    self.m_status = signal != 0 ? -signal : static_cast<int>(status);
    self.m_exit.notify();
  };

  m_process.reset(new uv_process_t{});
  m_process->data = this;
  const int status = uv_spawn(loop(), m_process.get(), &settings);
  m_exited = status != 0;
  if (m_exited)
    return fail(system_error("start " + options.command.front(), status));
  return ok();
}

Task<bool> Child::wait(Deadline deadline) {
  if (!m_exited)
    co_await m_exit.wait(deadline);
  co_return m_exited;
}

Pipe::Pipe(Streams streams) {
  uv_file ends[2];
  if (uv_pipe(ends, streams == Streams::writing ? 0 : UV_NONBLOCK_PIPE,
              streams == Streams::reading ? 0 : UV_NONBLOCK_PIPE) == 0) {
    read_end = ends[0];
    write_end = ends[1];
  }
}

Pipe::~Pipe() {
  const OpenFile reading(read_end);
  const OpenFile writing(write_end);
}

} // namespace io
