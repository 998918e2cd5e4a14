// shapes STRUCT ACTION: fills a struct from the numbers on standard input and prints its bytes, or
// takes its bytes from there and prints its fields.
#include <cstdlib>
#include <type_traits>

#include "kernel_tiling/shapes_structs.h"
#include "tiling/shapes/shapes_tilingdata.h"

template <typename T>
T Read() {
  char word[64];
  if (std::scanf("%63s", word) != 1) std::abort();
  if (std::is_floating_point<T>::value) return static_cast<T>(std::strtod(word, nullptr));
  return static_cast<T>(std::strtoull(word, nullptr, 10));
}

template <typename T>
std::vector<T> ReadArray(const T* /*like*/, size_t count) {
  std::vector<T> items(count);
  for (T& item : items) item = Read<T>();
  return items;
}

template <typename T>
void Print(T host, T plain) {
  std::printf("%s %s\n", std::to_string(host).c_str(), std::to_string(plain).c_str());
}
void Print(char host, char plain) { Print<uint8_t>(host, plain); }
void Print(double host, double plain) { std::printf("%.17e %.17e\n", host, plain); }

template <typename T>
void PrintArrays(const T* host, const T* plain, size_t count) {
  for (size_t i = 0; i < count; ++i) Print(host[i], plain[i]);
}

#include "accessors.inc"

template <typename Host, typename Plain>
void Act(optiling::TilingDef& registered, const std::string& action) {
  Host& host = static_cast<Host&>(registered);
  std::vector<uint8_t> bytes(host.GetDataSize(), action == "in-place" ? 0 : 0xEE);
  if (action == "show") {
    bytes = ReadArray(bytes.data(), sizeof(Plain));
    Plain plain;
    std::memcpy(&plain, bytes.data(), sizeof(plain));
    Host view(bytes.data());
    return Show(view, plain);
  }
  if (action == "save-short") {
    host.SaveToBuffer(bytes.data(), bytes.size() - 1);
  } else if (action == "save-elsewhere") {
    std::vector<uint8_t> home(bytes.size());
    host.SetDataPtr(home.data());
    host.SaveToBuffer(bytes.data(), bytes.size());
  } else if (action == "save") {
    Fill(host);
    host.SaveToBuffer(bytes.data(), bytes.size());
  } else {
    host.SetDataPtr(bytes.data());
    Fill(host);
  }
  for (const uint8_t byte : bytes) std::printf("%02x", byte);
}

namespace optiling {
REGISTER_TILING_DATA_CLASS(Shape0, Shape1)  // Too late to take the name.
}

int main(int, char** arguments) {
  auto& factory = optiling::CTilingDataClassFactory::GetInstance();
  const auto host = factory.CreateTilingDataInstance(arguments[1]);
  const std::string name = host->GetTilingClassName();
  if (name != arguments[1] || factory.CreateTilingDataInstance("Unknown")) return 1;
#define ACT(Name) \
  if (name == #Name) Act<optiling::Name, ::Name>(*host, arguments[2]);
  EACH(ACT)
}
