// Instructions as reports name them, and the rules that a kernel broke.
#pragma once

#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

#include "cpu_model/instructions.h"

namespace cpu_model {

// One instruction of one block.
struct Instruction {
  // Quick, and false for one place whose file's name is stored twice.
  bool IsAtPlaceOf(const Instruction& other) const {
    return site.line == other.site.line && site.file == other.site.file && code == other.code;
  }

  const char* what;
  Site site;      // Without a file for an access through a raw pointer, which has `code` instead.
  uint64_t tick;  // Its place among all that the machine has carried out.
  uint32_t step;  // The caller's number for the call that its launch belongs to.
  uint32_t rank;
  uint32_t block;
  Pipe pipe;
  const void* code = nullptr;  // An address within the machine code that made the access.
};

// In the kernel's source or machine code.
using Place = std::tuple<int, const void*, std::string_view>;

inline Place PlaceOf(const Instruction& instruction) {
  const Site& site = instruction.site;
  return {site.line, instruction.code, site.file ? site.file : ""};
}

struct Finding {
  const char* kind;  // Stable: reports and users' scripts rely on it.
  std::string message;
  std::vector<Instruction> parties;                      // The one to blame first.
  std::vector<std::vector<Instruction>> timelines = {};  // What each party's block did around then.
  bool isFatal = false;                                  // It stopped a block, or a whole launch.
};

// A finding's text, joined from strings and numbers. That happens out of line, so that a rule that
// is kept costs only its test, even in the flattened instructions that run for every tile.
class Message {
 public:
  template <typename... Parts>
  [[gnu::cold, gnu::noinline]] Message(Parts... parts) {
    (Append(parts), ...);
  }

  [[gnu::cold, gnu::noinline]] ~Message() {}

  const std::string& Text() const { return text_; }

 private:
  template <typename Part>
  void Append(const Part& part) {
    if constexpr (std::is_integral_v<Part>) {
      text_ += std::to_string(part);
    } else {
      text_ += part;
    }
  }

  std::string text_;
};

// These blame the running block's current instruction, and the block carries on.
void Report(const char* kind, const Message& message);
void Report(const char* kind, const Message& message, const Instruction& other);
// The same, blaming an earlier instruction.
void ReportAt(const char* kind, const Message& message, const Instruction& culprit);

// For a block that cannot carry on. It stops for good.
[[noreturn]] void Fail(const char* kind, const Message& message);
[[noreturn]] void Fail(const char* kind, const Message& message, const Instruction& other);

}  // namespace cpu_model
