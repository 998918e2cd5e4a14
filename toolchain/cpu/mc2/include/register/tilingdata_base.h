// The macros that define a class of tiling data, with the names and the layout of CANN's own.
//
// Fields lie in the order of their definitions. Each starts at a multiple of its item's size, or of
// 8 if it is a struct, and the whole is padded to a multiple of 8.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstring>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

namespace optiling {

class TilingDef {
 public:
  TilingDef(const TilingDef&) = delete;
  TilingDef& operator=(const TilingDef&) = delete;

  const char* GetTilingClassName() const { return className_; }
  size_t GetDataSize() const { return RoundUp(end_, kStructAlignment); }

  // Like CANN's, it writes nothing after SetDataPtr, or to a buffer that is null or too small. It
  // says so on standard error, unless the fields are in that buffer already.
  void SaveToBuffer(void* buffer, size_t capacity) const {
    if (buffer == data_) return;
    if (data_ != storage_.data()) {
      std::fprintf(stderr, "%s::SaveToBuffer: nothing is saved after SetDataPtr\n", className_);
    } else if (buffer == nullptr || capacity < GetDataSize()) {
      std::fprintf(stderr, "%s::SaveToBuffer: it needs %zu bytes, and the buffer has %zu\n",
                   className_, GetDataSize(), buffer == nullptr ? 0 : capacity);
    } else {
      std::memmove(buffer, data_, GetDataSize());
    }
  }

  // From now on the fields are those at `data`, which must outlive their use. Nothing is copied.
  void SetDataPtr(void* data) {
    data_ = static_cast<uint8_t*>(data);
    for (const auto& nested : nested_) nested.first->SetDataPtr(data_ + nested.second);
  }

 protected:
  explicit TilingDef(const char* className) : className_(className) {}
  ~TilingDef() = default;

  // These two return the new field's offset.
  size_t AddField(size_t itemBytes, size_t count) { return Append(itemBytes, itemBytes * count); }
  size_t AddStruct(TilingDef& nested) {
    nested_.emplace_back(&nested, Append(kStructAlignment, nested.GetDataSize()));
    return nested_.back().second;
  }

  void UseOwnStorage() {
    storage_.resize(GetDataSize());
    SetDataPtr(storage_.data());
  }

  uint8_t* FieldAt(size_t offset) const { return data_ + offset; }

 private:
  enum : size_t { kStructAlignment = 8 };

  static size_t RoundUp(size_t offset, size_t alignment) {
    return (offset + alignment - 1) / alignment * alignment;
  }

  size_t Append(size_t alignment, size_t bytes) {
    end_ = RoundUp(end_, alignment) + bytes;
    return end_ - bytes;
  }

  const char* className_;
  size_t end_ = 0;
  uint8_t* data_ = nullptr;
  std::vector<uint8_t> storage_;
  std::vector<std::pair<TilingDef*, size_t>> nested_;  // Each with its offset.
};

using TilingDataConstructor = std::shared_ptr<TilingDef> (*)();

// One for the process, even if its libraries hide their other symbols.
class __attribute__((visibility("default"))) CTilingDataClassFactory {
 public:
  static CTilingDataClassFactory& GetInstance() {
    static CTilingDataClassFactory factory;
    return factory;
  }

  // The first class to take a name keeps it.
  void RegisterTilingData(const char* opType, TilingDataConstructor constructor) {
    const std::lock_guard<std::mutex> lock(mutex_);
    constructors_.emplace(opType, constructor);
  }

  // Null if no class has the name.
  std::shared_ptr<TilingDef> CreateTilingDataInstance(const char* opType) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = constructors_.find(opType);
    return found == constructors_.end() ? nullptr : found->second();
  }

 private:
  CTilingDataClassFactory() = default;

  std::mutex mutex_;
  std::map<std::string, TilingDataConstructor> constructors_;
};

template <typename Class>
struct TilingDataRegistration {
  explicit TilingDataRegistration(const char* opType) {
    CTilingDataClassFactory::GetInstance().RegisterTilingData(opType, Create);
  }
  static std::shared_ptr<TilingDef> Create() { return std::make_shared<Class>(); }
};

}  // namespace optiling

// The members' initialisers add the fields, before the body of a constructor runs. A class that is
// given a null pointer has no storage until SetDataPtr.
#define BEGIN_TILING_DATA_DEF(Class)                                   \
  class Class : public ::optiling::TilingDef {                         \
   public:                                                             \
    Class() : ::optiling::TilingDef(#Class) { UseOwnStorage(); }       \
    explicit Class(void* tilingData) : ::optiling::TilingDef(#Class) { \
      if (tilingData != nullptr) SetDataPtr(tilingData);               \
    }

#define TILING_DATA_FIELD_DEF(Type, name)                              \
 public:                                                               \
  void set_##name(Type newValue) {                                     \
    std::memcpy(FieldAt(name##_offset_), &newValue, sizeof(newValue)); \
  }                                                                    \
  Type get_##name() const {                                            \
    Type oldValue;                                                     \
    std::memcpy(&oldValue, FieldAt(name##_offset_), sizeof(oldValue)); \
    return oldValue;                                                   \
  }                                                                    \
                                                                       \
 private:                                                              \
  const size_t name##_offset_ = AddField(sizeof(Type), 1);

// The setter reads all `count` items.
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                          \
 public:                                                                                      \
  void set_##name(const Type* newItems) {                                                     \
    std::memmove(FieldAt(name##_offset_), newItems, sizeof(Type) * (count));                  \
  }                                                                                           \
  Type* get_##name() { return reinterpret_cast<Type*>(FieldAt(name##_offset_)); }             \
  const Type* get_##name() const { return reinterpret_cast<Type*>(FieldAt(name##_offset_)); } \
                                                                                              \
 private:                                                                                     \
  const size_t name##_offset_ = AddField(sizeof(Type), count);

#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
 public:                                         \
  Type name{nullptr};                            \
                                                 \
 private:                                        \
  const size_t name##_offset_ = AddStruct(name);

#define END_TILING_DATA_DEF \
  }                         \
  ;

#define REGISTER_TILING_DATA_CLASS(opType, Class) \
  static const ::optiling::TilingDataRegistration<Class> g_##opType##Class##Registration(#opType);
