#include "kmiso/core/files.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstring>

#include "kmiso/core/error.hpp"

namespace kmiso {
namespace {

namespace fs = std::filesystem;

RunError failure(const std::string& path, const std::string& action, int cause) {
  return RunError{fmt::format("{}: cannot {}: {}", path, action, std::strerror(cause))};
}

struct flock whole_file_lock() {
  struct flock lock {};
  lock.l_type = F_WRLCK;
  lock.l_whence = SEEK_SET;
  return lock;
}

}  // namespace

File::File(const fs::path& path, Mode mode) : path_(path.string()) {
  if (mode == Mode::create) unlink(path_.c_str());
  const int access = mode == Mode::read ? O_RDONLY : O_RDWR | O_CREAT;
  descriptor_ = open(path_.c_str(), access | O_CLOEXEC | (mode == Mode::create ? O_EXCL : 0), 0666);
  check(descriptor_, mode == Mode::read ? "read it" : "write it");
}

File::~File() { close(descriptor_); }

void File::check(std::int64_t result, const std::string& action) const {
  if (result < 0) throw failure(path_, action, errno);
}

std::int64_t File::size() const {
  struct stat status {};
  check(fstat(descriptor_, &status), "read it");
  return status.st_size;
}

void File::read(std::int64_t offset, std::span<std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor_, bytes.data(), bytes.size(), offset);
    check(count, "read it");
    if (count == 0) throw RunError(path_ + " ends too soon");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, std::span<const std::byte> bytes) const {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor_, bytes.data(), bytes.size(), offset);
    check(count, "write it");
    bytes = bytes.subspan(count);
    offset += count;
  }
}

void File::write(std::int64_t offset, const std::string& text) const {
  write(offset, std::as_bytes(std::span(text)));
}

void File::grow(std::int64_t bytes) const {
  const std::int64_t end = size();
  if (end >= bytes) return;
  // Unlike posix_fallocate, this never falls back to writing the whole file.
  if (fallocate(descriptor_, 0, end, bytes - end) == 0 || errno == EOPNOTSUPP) return;
  const int cause = errno;
  throw failure(path_, fmt::format("write {} bytes", bytes), cause);
}

void File::resize(std::int64_t bytes) const { check(ftruncate(descriptor_, bytes), "write it"); }

void File::start_flush() const { sync_file_range(descriptor_, 0, 0, SYNC_FILE_RANGE_WRITE); }

void File::flush() const {
  // Some network file systems have nothing to flush for a folder, and say so with EINVAL.
  if (fsync(descriptor_) != 0 && errno != EINVAL) throw failure(path_, "flush it", errno);
}

bool File::try_lock() const {
  struct flock lock = whole_file_lock();
  if (fcntl(descriptor_, F_OFD_SETLK, &lock) == 0) return true;
  // Some cluster file systems are mounted without locks, and a run must still start there.
  return errno != EAGAIN && errno != EACCES;
}

bool File::is_locked_elsewhere() const {
  struct flock lock = whole_file_lock();
  return fcntl(descriptor_, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

std::string read_text(const fs::path& path) {
  const File file(path, File::Mode::read);
  std::string text(file.size(), '\0');
  file.read(0, std::as_writable_bytes(std::span(text)));
  return text;
}

fs::path unfinished(const fs::path& path) {
  // Numbered files share one name, so a crash leaves only one, which the next write replaces.
  const std::string name = path.filename().string();
  return path.parent_path() / (name.substr(0, name.find('.')) + ".unfinished");
}

void publish(const fs::path& path) {
  if (rename(unfinished(path).c_str(), path.c_str()) != 0) {
    throw failure(path.string(), "give it its name", errno);
  }
  File(path.parent_path() / ".", File::Mode::read).flush();
}

void publish_text(const fs::path& path, const std::string& text) {
  {
    const File file(unfinished(path), File::Mode::create);
    file.write(0, text);
    file.flush();
  }
  publish(path);
}

void make_folder(const fs::path& folder) {
  std::error_code cause;
  fs::create_directories(folder, cause);
  if (cause) throw failure(folder.string(), "make the folder", cause.value());
}

}  // namespace kmiso
