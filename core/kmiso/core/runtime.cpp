#include "kmiso/core/runtime.hpp"

#include <chrono>
#include <iostream>
#include <optional>
#include <thread>

#include "kmiso/core/communicator.hpp"
#include "kmiso/core/device.hpp"
#include "kmiso/core/error.hpp"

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

detail::MpiSession::MpiSession() {
  int stopped = 0;
  MPI_Finalized(&stopped);
  if (stopped != 0) throw std::logic_error("MPI has stopped, and cannot start again");
  int started = 0;
  MPI_Initialized(&started);
  owns_mpi_ = started == 0;
  int thread_level = 0;
  if (owns_mpi_) MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &thread_level);
}

detail::MpiSession::~MpiSession() {
  if (owns_mpi_) MPI_Finalize();
}

Runtime::Runtime(MPI_Comm comm) : owns_kokkos_(!Kokkos::is_initialized()) {
  if (!owns_kokkos_) return;
#if KOKKOS_VERSION >= 40000
  if (Kokkos::is_finalized()) throw std::logic_error("Kokkos has stopped, and cannot start again");
#endif
  const Communicator ranks(comm);
  const int rank_on_host = Communicator(ranks, Communicator::SameHost{}).rank();
  int device = -1;
  ranks.together([&] { device = detail::choose_device(rank_on_host); });
#if KOKKOS_VERSION >= 40000
  Kokkos::InitializationSettings settings;
  if (device >= 0) settings.set_device_id(device);
  Kokkos::initialize(settings);
#else
  Kokkos::initialize();
#endif
}

Runtime::~Runtime() {
  if (owns_kokkos_) Kokkos::finalize();
}

int guarded_main(const std::function<void()>& body) {
  const detail::MpiSession mpi;
  const Communicator ranks(MPI_COMM_WORLD);
  std::optional<Runtime> runtime;
  try {
    runtime.emplace();
    body();
    return exit_status::finished;
  } catch (const std::exception& error) {
    const bool bad_input = dynamic_cast<const InputError*>(&error) != nullptr;
    const int status = bad_input ? exit_status::bad_input : exit_status::failed;
    if (!all_ranks_arrive(ranks)) {
      std::cerr << "kmiso: error on rank " << std::to_string(ranks.rank()) << ": " << error.what()
                << std::endl;
      MPI_Abort(MPI_COMM_WORLD, status);
    }
    if (ranks.is_root()) std::cerr << "kmiso: error: " << error.what() << std::endl;
    return status;
  }
}

}  // namespace kmiso
