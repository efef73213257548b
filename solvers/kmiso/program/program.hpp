#pragma once

#include "kmiso/problems/catalogue.hpp"

namespace kmiso {

/// A whole `main`: the command line of the kmiso program, for these problems. Unlike the rest of
/// the library it prints, catches signals, and starts MPI and Kokkos. Returns the exit status.
int run_program(int argc, char** argv, const Catalogue& problems);

}  // namespace kmiso
