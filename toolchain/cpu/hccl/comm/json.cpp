#include "hccl/comm/json.h"

#include <iconv.h>

#include <algorithm>
#include <cstring>

#include "hccl/base/files.h"

namespace hccl_cpu {
namespace {

constexpr size_t kLargestFileMiB = 1;
constexpr int kDeepestNesting = 32;

// The text ends before the first unit that is not valid.
std::string ToUtf8(std::string units, const char* encoding) {
  const iconv_t converter = iconv_open("UTF-8", encoding);
  if (converter == iconv_t(-1))
    ThrowSystemError(HCCL_E_SYSCALL, Format("cannot read %s", encoding));
  std::string text(2 * units.size(), '\0');
  char *from = units.data(), *to = text.data();
  size_t left = units.size(), room = text.size();
  iconv(converter, &from, &left, &to, &room);
  iconv_close(converter);
  return text.erase(text.size() - room);
}

std::string ReadText(const char* path) {
  const std::string bytes = ReadFile(path, kLargestFileMiB, HCCL_E_INTERNAL),
                    text = ToUtf8(bytes, "UTF-8");
  if (text.size() < bytes.size()) {
    Throw(HCCL_E_INTERNAL, "%s:%zu: not UTF-8; save the file in that encoding", path,
          1 + std::count(text.begin(), text.end(), '\n'));
  }
  return text.substr(text.rfind("\xEF\xBB\xBF", 0) == 0 ? 3 : 0);
}

class JsonParser {
 public:
  explicit JsonParser(const char* path) : path_(path), text_(ReadText(path)), at_(text_.c_str()) {}

  Json Document() {
    Json document = Value(0);
    SkipSpace();
    if (!IsAtEnd()) Expected("the end of the file");
    return document;
  }

 private:
  Json Value(int depth) {
    if (depth > kDeepestNesting) Expected("at most 32 levels of nesting");
    SkipSpace();
    Json value;
    value.line = line_;
    if (Takes('{')) {
      value.kind = Json::Kind::kObject;
      ReadItems(value, '}', depth);
    } else if (Takes('[')) {
      value.kind = Json::Kind::kList;
      ReadItems(value, ']', depth);
    } else if (*at_ == '"') {
      value.kind = Json::Kind::kString;
      value.text = String();
    } else {
      value.text = Word();
    }
    return value;
  }

  void ReadItems(Json& holder, char end, int depth) {
    if (Takes(end)) return;
    do {
      std::string key;
      if (holder.kind == Json::Kind::kObject) {
        key = String();
        if (!Takes(':')) Expected("a colon");
      }
      holder.items.push_back(Value(depth + 1));
      holder.items.back().key = key;
    } while (Takes(','));
    if (!Takes(end)) Expected(end == '}' ? "a comma or }" : "a comma or ]");
  }

  std::string String() {
    if (!Takes('"')) Expected("a name in double quotes");
    std::string text;
    while (*at_ != '"') {
      if (*at_ == '\0' || *at_ == '\n') Expected("a closing quote");
      text += *at_ == '\\' ? Escape() : std::string(1, *at_++);
    }
    ++at_;
    return text;
  }

  // A character may take two \u escapes, so a run of them is read as one.
  std::string Escape() {
    std::string units;
    for (; at_[0] == '\\' && at_[1] == 'u'; at_ += 6) {
      if (std::strspn(at_ + 2, "0123456789abcdefABCDEF") < 4) Expected("\\u and four hex digits");
      const long unit = std::strtol(std::string(at_ + 2, 4).c_str(), nullptr, 16);
      units += {char(unit >> 8), char(unit)};
    }
    if (!units.empty()) return ToUtf8(units, "UTF-16BE");
    constexpr std::string_view kLetters = "\"\\/bfnrt", kMeanings = "\"\\/\b\f\n\r\t";
    const size_t index = kLetters.find(*++at_);
    if (index == kLetters.npos) Expected("an escape after the backslash");
    ++at_;
    return {kMeanings[index]};
  }

  std::string Word() {
    size_t length = std::strspn(at_, "+-.0123456789eE");
    for (const char* word : {"true", "false", "null"}) {
      if (std::strncmp(at_, word, std::strlen(word)) == 0) length = std::strlen(word);
    }
    if (length == 0) Expected("a value");
    at_ += length;
    return {at_ - length, at_};
  }

  void SkipSpace() {
    for (; *at_ && std::strchr(" \t\r\n", *at_); ++at_) line_ += *at_ == '\n';
  }

  bool Takes(char mark) {
    SkipSpace();
    return *at_ == mark && ++at_;
  }

  bool IsAtEnd() const { return at_ == text_.c_str() + text_.size(); }

  [[noreturn]] void Expected(const char* what) const {
    const std::string found = IsAtEnd()                   ? "the end of the file"
                              : *at_ >= ' ' && *at_ < 127 ? Format("'%c'", *at_)
                                                          : Format("byte 0x%02x", uint8_t(*at_));
    Throw(HCCL_E_INTERNAL, "%s:%d: not JSON: expected %s, found %s", path_, line_, what,
          found.c_str());
  }

  const char* path_;
  const std::string text_;
  const char* at_;
  int line_ = 1;
};

}  // namespace

Json ReadJson(const char* path) { return JsonParser(path).Document(); }

}  // namespace hccl_cpu
