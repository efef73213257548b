// Files that outlive a crash. Each failure throws a RunError that names file and cause.
#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>

namespace kmiso {

/// An open file.
class File {
 public:
  enum class Mode {
    read,
    update,  ///< Makes the file if it is missing.
    create,  ///< A new file, which a process that still has the old one open cannot reach.
  };

  File(const std::filesystem::path& path, Mode mode);
  ~File();
  File(const File&) = delete;
  File& operator=(const File&) = delete;

  std::int64_t size() const;
  void read(std::int64_t offset, std::span<std::byte> bytes) const;
  void write(std::int64_t offset, std::span<const std::byte> bytes) const;
  void write(std::int64_t offset, const std::string& text) const;
  /// Claims disk space up to this size, where the file system can, so that later writes find room.
  void grow(std::int64_t bytes) const;
  void resize(std::int64_t bytes) const;
  /// Sets the disk to work on what has been written, and returns at once.
  void start_flush() const;
  /// Waits until what this host has written is on the disk.
  void flush() const;

  /// False if another File has the lock. It ends with this object, or with the process.
  bool try_lock() const;
  bool is_locked_elsewhere() const;

 private:
  void check(std::int64_t result, const std::string& action) const;

  std::string path_;
  int descriptor_ = -1;
};

std::string read_text(const std::filesystem::path& path);

/// Where to write a file, so that its own name never holds half of it.
std::filesystem::path unfinished(const std::filesystem::path& path);
/// Gives the flushed file `unfinished(path)` its name, for good.
void publish(const std::filesystem::path& path);
/// Writes aside, flushes and publishes.
void publish_text(const std::filesystem::path& path, const std::string& text);

void make_folder(const std::filesystem::path& folder);

}  // namespace kmiso
