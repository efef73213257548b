#pragma once

namespace kmiso::app {

/// From now on, SIGTERM, SIGINT and SIGUSR1 only ask the run to stop, and a limit on the size of
/// files gives an error in place of a signal.
void catch_stop_signals();

/// The name of the last such signal, or null.
const char* stop_signal();

}  // namespace kmiso::app
