// Conveniences for a program's `main`. A host that starts MPI and Kokkos itself needs neither.
#pragma once

#include <mpi.h>

#include <functional>

namespace kmiso {
namespace detail {

/// Starts MPI, unless it runs already, and stops what it started.
class MpiSession {
 public:
  MpiSession();
  ~MpiSession();
  MpiSession(const MpiSession&) = delete;
  MpiSession& operator=(const MpiSession&) = delete;

 private:
  bool owns_mpi_ = false;
};

}  // namespace detail

/// Starts MPI and then Kokkos, unless they run already, and stops what it started. Each rank of a
/// host gets a GPU in turn. If some rank has none that it can use, all throw a RunError.
class Runtime {
 public:
  /// The ranks of `comm` make it together.
  explicit Runtime(MPI_Comm comm = MPI_COMM_WORLD);
  ~Runtime();
  Runtime(const Runtime&) = delete;
  Runtime& operator=(const Runtime&) = delete;

 private:
  detail::MpiSession mpi_;
  bool owns_kokkos_ = false;
};

namespace exit_status {
inline constexpr int finished = 0;
inline constexpr int failed = 1;
inline constexpr int bad_input = 2;
/// By a signal or the wall-clock limit. Schedulers know this status as "try again".
inline constexpr int stopped = 75;
}  // namespace exit_status

/// Runs `body` on all ranks inside a Runtime, and returns the exit status. An exception is printed
/// once to standard error. If the other ranks do not fail too within seconds, they are aborted.
int guarded_main(const std::function<void()>& body);

}  // namespace kmiso
