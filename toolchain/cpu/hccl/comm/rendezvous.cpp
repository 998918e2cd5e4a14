#include "hccl/comm/rendezvous.h"

#include <fcntl.h>
#include <glob.h>
#include <pthread.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <mutex>
#include <vector>

#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

// Its number changes with the layout of the segment, so that unlike libraries never meet.
std::string FilePrefix() { return Format("/dev/shm/hccl-cpu-2-%u-", geteuid()); }

// Byte 0 is the door, which one rank holds at a time, and byte 1 + r is rank r's.
constexpr off_t kDoor = 0, kFirstRank = 1, kToTheEnd = 0;

struct flock LockOn(off_t first, off_t bytes, short type = F_WRLCK) {
  struct flock lock{};
  lock.l_type = type;
  lock.l_start = first;
  lock.l_len = bytes;
  return lock;
}

// These locks belong to a descriptor, so they tell threads apart as well as processes.
bool SetLock(int file, struct flock lock, int command = F_OFD_SETLKW) {
  return TEMP_FAILURE_RETRY(fcntl(file, command, &lock)) == 0;
}

bool IsLockedByOthers(int file, struct flock lock) {
  return fcntl(file, F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

bool HasName(int file) {
  struct stat status;
  return fstat(file, &status) == 0 && status.st_nlink > 0;
}

// The caller holds the door.
void RemoveIfDeserted(int file, const char* path) {
  if (HasName(file) && !IsLockedByOthers(file, LockOn(kFirstRank, kToTheEnd))) unlink(path);
}

// A forked child would share the descriptors, and so keep a dead rank's locks. It closes them.
class OpenFiles {
 public:
  static int Open(const char* path, int flags) {
    const std::lock_guard lock(All().mutex_);
    const int file = open(path, flags | O_RDWR | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (file >= 0) All().files_.push_back(file);
    return file;
  }

  static void Close(int file) {
    const std::lock_guard lock(All().mutex_);
    std::vector<int>& files = All().files_;
    files.erase(std::remove(files.begin(), files.end(), file), files.end());
    close(file);
  }

 private:
  OpenFiles() {
    pthread_atfork([] { All().mutex_.lock(); }, [] { All().mutex_.unlock(); }, CloseAllInChild);
  }

  static void CloseAllInChild() {
    for (const int file : All().files_) close(file);
    All().files_.clear();
    All().mutex_.unlock();
  }

  static OpenFiles& All() {
    static auto* all = new OpenFiles;
    return *all;
  }

  std::mutex mutex_;
  std::vector<int> files_;
};

// Ranks that were all killed while they waited for the rest could not remove theirs.
void RemoveDesertedFiles() {
  glob_t found{};
  glob((FilePrefix() + "*").c_str(), GLOB_NOSORT, nullptr, &found);
  for (size_t i = 0; i < found.gl_pathc; ++i) {
    const int file = OpenFiles::Open(found.gl_pathv[i], 0);
    if (file < 0) continue;
    if (SetLock(file, LockOn(kDoor, 1), F_OFD_SETLK)) RemoveIfDeserted(file, found.gl_pathv[i]);
    OpenFiles::Close(file);
  }
  globfree(&found);
}

uint64_t Fnv1a(const std::string& text) {
  uint64_t hash = 0xcbf29ce484222325;
  for (const unsigned char byte : text) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

int OpenPrivately(const std::string& path) {
  const int file = OpenFiles::Open(path.c_str(), O_CREAT);
  if (file < 0) ThrowSystemError(HCCL_E_SYSCALL, "the ranks cannot meet in " + path);
  struct stat status;
  if (fstat(file, &status) != 0 || status.st_uid != geteuid() || (status.st_mode & 077) != 0) {
    OpenFiles::Close(file);
    Throw(HCCL_E_SYSCALL, "%s is not private to this user; ask its owner to remove it",
          path.c_str());
  }
  return file;
}

}  // namespace

Rendezvous::Rendezvous(const std::string& key)
    : path_(FilePrefix() + Format("%016lx", Fnv1a(key))) {
  RemoveDesertedFiles();
  for (;;) {
    file_ = OpenPrivately(path_);
    const bool isLocked = SetLock(file_, LockOn(kDoor, 1));
    if (isLocked && HasName(file_)) return;
    OpenFiles::Close(file_);
    if (!isLocked) ThrowSystemError(HCCL_E_SYSCALL, "cannot lock " + path_);
  }
}

Rendezvous::~Rendezvous() {
  if (HasName(file_) && SetLock(file_, LockOn(kDoor, 1))) RemoveIfDeserted(file_, path_.c_str());
  OpenFiles::Close(file_);
}

std::optional<int> Rendezvous::SegmentId() const {
  int id = 0;
  if (!IsLockedByOthers(file_, LockOn(kFirstRank, kToTheEnd))) return std::nullopt;
  if (pread(file_, &id, sizeof(id), 0) != sizeof(id)) {
    ThrowSystemError(HCCL_E_SYSCALL, "cannot read " + path_);
  }
  return id;
}

void Rendezvous::SetSegmentId(int id) {
  if (pwrite(file_, &id, sizeof(id), 0) != sizeof(id)) {
    ThrowSystemError(HCCL_E_SYSCALL, "cannot write " + path_);
  }
}

void Rendezvous::Sign(uint32_t rank) {
  if (!SetLock(file_, LockOn(kFirstRank + rank, 1), F_OFD_SETLK)) {
    ThrowSystemError(HCCL_E_SYSCALL, "cannot lock " + path_);
  }
}

void Rendezvous::Close() { unlink(path_.c_str()); }

void Rendezvous::LetOthersIn() { SetLock(file_, LockOn(kDoor, 1, F_UNLCK)); }

void Rendezvous::KeepOthersOut() { SetLock(file_, LockOn(kDoor, 1)); }

void Rendezvous::SetContested(bool isContested) {
  if (ftruncate(file_, isContested) != 0) ThrowSystemError(HCCL_E_SYSCALL, "cannot write " + path_);
}

bool Rendezvous::IsContested() const { return lseek(file_, 0, SEEK_END) > 0; }

bool Rendezvous::IsAlive(uint32_t rank) const {
  return IsLockedByOthers(file_, LockOn(kFirstRank + rank, 1));
}

}  // namespace hccl_cpu
