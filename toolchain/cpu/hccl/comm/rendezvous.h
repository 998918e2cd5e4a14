// Where the ranks of a communicator find each other, and later see who is still alive.
//
// It is a small file in /dev/shm, private to the user, that names the shared segment. Each rank
// locks one byte of it, and the kernel drops that lock when the process ends in any way. The file
// loses its name once all have come; the open descriptors keep the locks.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

namespace hccl_cpu {

class Rendezvous {
 public:
  // Opens the rendezvous that `key` stands for, and keeps all others out until `LetOthersIn`.
  explicit Rendezvous(const std::string& key);
  ~Rendezvous();
  Rendezvous(const Rendezvous&) = delete;

  // None if no living rank has signed.
  std::optional<int> SegmentId() const;
  void SetSegmentId(int id);
  void Sign(uint32_t rank);
  // After this, the same key starts another communicator.
  void Close();
  void LetOthersIn();
  void KeepOthersOut();

  // A mark that one who finds the place taken leaves for the one who has it.
  void SetContested(bool isContested);
  bool IsContested() const;

  // Of any rank but the one that signed here.
  bool IsAlive(uint32_t rank) const;

 private:
  std::string path_;
  int file_;
};

}  // namespace hccl_cpu
