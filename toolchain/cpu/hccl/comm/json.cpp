#include "hccl/comm/json.h"

#include <cstdio>
#include <cstring>
#include <memory>

#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

constexpr size_t kLargestFileBytes = 1 << 20;
constexpr int kDeepestNesting = 32;

std::string ReadFile(const char* path) {
  const std::unique_ptr<FILE, int (*)(FILE*)> file(std::fopen(path, "rbe"), std::fclose);
  std::string bytes(kLargestFileBytes + 1, '\0');
  if (file) bytes.resize(std::fread(bytes.data(), 1, bytes.size(), file.get()));
  if (!file || std::ferror(file.get())) {
    ThrowSystemError(HCCL_E_PARA, Format("cannot read %s", path));
  }
  if (bytes.size() > kLargestFileBytes) Throw(HCCL_E_PARA, "%s is larger than 1 MiB", path);
  return bytes;
}

// Only ASCII has a meaning here, so the rest of UTF-16 may as well become JSON's escapes.
std::string WithoutByteOrderMark(const std::string& bytes) {
  if (bytes.compare(0, 3, "\xEF\xBB\xBF") == 0) return bytes.substr(3);
  const bool isBigEndian = bytes.compare(0, 2, "\xFE\xFF") == 0;
  if (!isBigEndian && bytes.compare(0, 2, "\xFF\xFE") != 0) return bytes;
  std::string text;
  for (size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const int unit = uint8_t(bytes[i + !isBigEndian]) << 8 | uint8_t(bytes[i + isBigEndian]);
    text += Format(unit < 0x80 ? "%c" : "\\u%04x", unit);
  }
  return text;
}

class JsonParser {
 public:
  explicit JsonParser(const char* path)
      : path_(path), text_(WithoutByteOrderMark(ReadFile(path))), at_(text_.c_str()) {}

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
    } else {
      value.text = *at_ == '"' ? String() : Word();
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
    const char* start = at_;
    for (; *at_ != '"'; ++at_) {
      if (*at_ == '\\') ++at_;
      if (*at_ == '\0' || *at_ == '\n') Expected("a closing quote");
    }
    return {start, at_++};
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
    Throw(HCCL_E_PARA, "%s:%d: not JSON: expected %s, found %s", path_, line_, what, found.c_str());
  }

  const char* path_;
  const std::string text_;
  const char* at_;
  int line_ = 1;
};

}  // namespace

Json ReadJson(const char* path) { return JsonParser(path).Document(); }

}  // namespace hccl_cpu
