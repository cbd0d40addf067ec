#pragma once

// How a Process and its keeper talk.
//
// Orders: one line holding the Options, as percent-encoded fields separated by spaces: grace in
// milliseconds, lock path, directory, the number of command words, these words, the environment.
// The end of the orders means "stop".
//
// Reports, one per line: "exit STATUS", "failed MESSAGE", and "stopping" once the lock is held.

namespace io::keeper {

/// The descriptors that a keeper is started with.
enum Descriptor {
  program_input,
  program_output,
  program_errors,
  orders,
  reports,
  /// The reading ends of the program's output, so that it can still write once the owner is gone.
  output_drain,
  errors_drain,
  descriptor_count,
};

} // namespace io::keeper
