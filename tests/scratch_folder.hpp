#pragma once

#include <cstdlib>
#include <filesystem>

#include "kmiso/core/communicator.hpp"

namespace kmiso::test {

/// An empty folder that all ranks share, for as long as this lives.
class ScratchFolder {
 public:
  ScratchFolder()
      : path_(ranks_.from_root([] {
          std::string name = std::filesystem::temp_directory_path() / "kmiso_test_XXXXXX";
          return std::string(mkdtemp(name.data()));
        })) {}
  ~ScratchFolder() {
    MPI_Barrier(ranks_.handle());
    std::error_code ignored;
    if (ranks_.is_root()) std::filesystem::remove_all(path_, ignored);
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;

  std::filesystem::path operator/(const std::string& name) const { return path_ / name; }

 private:
  Communicator ranks_{MPI_COMM_WORLD};
  std::filesystem::path path_;
};

}  // namespace kmiso::test
