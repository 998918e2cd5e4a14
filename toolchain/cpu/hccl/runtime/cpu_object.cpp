#include "hccl/runtime/cpu_object.h"

#include <dlfcn.h>
#include <elf.h>
#include <sys/mman.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>
#include <cstring>
#include <map>
#include <set>

#include "hccl/base/error.h"

namespace hccl_cpu {
namespace {

char libraryPath[PATH_MAX];

// At once, since the path may be relative and the program may change its directory.
[[gnu::constructor]] void LocateLibrary() {
  Dl_info library;
  if (!dladdr(libraryPath, &library) || !realpath(library.dli_fname, libraryPath)) *libraryPath = 0;
}

// The loader would crash on one that is cut short. The table of sections comes last.
bool IsWholeElfFile(std::string_view bytes) {
  Elf64_Ehdr header;
  if (bytes.size() < sizeof(header) || bytes.substr(0, SELFMAG) != ELFMAG) return false;
  std::memcpy(&header, bytes.data(), sizeof(header));
  return header.e_shoff + header.e_shnum * header.e_shentsize <= bytes.size();
}

}  // namespace

const char* KeptName(const char* name) {
  static std::mutex mutex;
  static auto& names = *new std::set<std::string>;
  const std::lock_guard lock(mutex);
  return names.emplace(name).first->c_str();
}

std::string LibraryFolder() {
  const std::string path = libraryPath;
  return path.substr(0, path.rfind('/') + 1);
}

// Given no slash, dlopen would search the libraries' folders instead of the current one.
CpuObject CpuObject::FromFile(const std::string& path, int code, const char* remedy) {
  return {path.find('/') == path.npos ? "./" + path : path, path.c_str(), code, remedy};
}

// Equal bytes are loaded once, however often a program loads and unloads them.
CpuObject CpuObject::FromBytes(std::string_view bytes, const char* name, int code,
                               const char* remedy) {
  static std::mutex mutex;
  static auto& files = *new std::map<std::string, int>;
  if (!IsWholeElfFile(bytes)) Throw(code, "%s is not a whole object file; %s", name, remedy);
  const std::lock_guard lock(mutex);
  int& file = files[std::string(bytes)];
  if (file <= 0) {
    const int made = memfd_create("hccl-kernel", MFD_CLOEXEC);
    if (write(made, bytes.data(), bytes.size()) != ssize_t(bytes.size())) {
      ThrowSystemError(HCCL_E_MEMORY, "cannot make a file in memory");
    }
    file = made;
  }
  return {Format("/proc/%d/fd/%d", getpid(), file), name, code, remedy};
}

CpuObject::CpuObject(const std::string& path, const char* name, int code, const char* remedy) {
  // Objects take their instructions from this library, which the program may have opened privately.
  dlopen(libraryPath, RTLD_NOW | RTLD_NOLOAD | RTLD_GLOBAL);
  // Privately, because some symbols occur in several objects.
  handle_ = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!handle_) Throw(code, "cannot load %s: %s; %s", name, dlerror(), remedy);
  const auto* format = static_cast<const uint32_t*>(dlsym(handle_, "hccl_cpu_object"));
  if (!format || *format != cpu_model::kObjectFormat) {
    Throw(code, "%s is not this release's CPU object; %s", name, remedy);
  }
}

const cpu_model::Entry* CpuObject::EntryNamed(const char* symbol) const {
  return static_cast<const cpu_model::Entry*>(
      dlsym(handle_, Format("hccl_cpu_entry_%s", symbol).c_str()));
}

bool CpuObject::Defines(const char* symbol) const { return dlsym(handle_, symbol); }

}  // namespace hccl_cpu
