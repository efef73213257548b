#pragma once

namespace kmiso::program {

/// From now on, SIGTERM, SIGINT, SIGUSR1 and SIGHUP only ask the run to stop, and neither a closed
/// pipe nor a limit on the size of files kills it.
void catch_stop_signals();

/// The name of the last such signal, or null.
const char* stop_signal();

}  // namespace kmiso::program
