#include "kmiso/core/runtime.hpp"

#include <chrono>
#include <iostream>
#include <thread>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/error.hpp"
#include "kmiso/core/kokkos.hpp"

namespace kmiso {
namespace {

/// True if all ranks come here in time. The others may be waiting for this rank somewhere else.
bool all_ranks_arrive(const Communicator& ranks) {
  using namespace std::chrono_literals;
  const auto deadline = std::chrono::steady_clock::now() + 3s;
  MPI_Request barrier = MPI_REQUEST_NULL;
  MPI_Ibarrier(ranks.handle(), &barrier);
  while (std::chrono::steady_clock::now() < deadline) {
    int arrived = 0;
    MPI_Test(&barrier, &arrived, MPI_STATUS_IGNORE);
    if (arrived != 0) return true;
    std::this_thread::sleep_for(1ms);
  }
  return false;
}

}  // namespace

Runtime::Runtime() {
  int started = 0;
  MPI_Initialized(&started);
  owns_mpi_ = started == 0;
  int thread_level = 0;
  if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level);
  owns_kokkos_ = !Kokkos::is_initialized();
  if (owns_kokkos_) Kokkos::initialize();
}

Runtime::~Runtime() {
  if (owns_kokkos_) Kokkos::finalize();
  if (owns_mpi_) MPI_Finalize();
}

int guarded_main(const std::function<void()>& body) {
  const Runtime runtime;
  const Communicator ranks(MPI_COMM_WORLD);
  try {
    body();
    return exit_status::finished;
  } catch (const std::exception& error) {
    const bool bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
    const int status = bad_input ? exit_status::bad_input : exit_status::failed;
    if (!all_ranks_arrive(ranks)) {
      std::cerr << "kmiso: error on rank " << ranks.rank() << ": " << error.what() << std::endl;
      MPI_Abort(MPI_COMM_WORLD, status);
    }
    if (ranks.is_root()) std::cerr << "kmiso: error: " << error.what() << std::endl;
    return status;
  }
}

}  // namespace kmiso
