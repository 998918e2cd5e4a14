// The functions of AscendCL that load a user's kernels and launch them.
#include <acl/acl.h>
#include <acl/acl_cpu_launch.h>

#include "hccl/api/guard.h"
#include "hccl/base/environment.h"
#include "hccl/base/files.h"
#include "hccl/base/handles.h"
#include "hccl/runtime/context.h"
#include "hccl/runtime/cpu_object.h"
#include "hccl/runtime/kernel_arguments.h"
#include "hccl/runtime/kernel_run.h"

namespace hccl_cpu {
namespace {

struct BinaryImage {
  std::string_view bytes;
};

struct Binary {
  CpuObject object;
  std::map<std::string, aclrtFuncHandle> functions{};
};

struct UserFunction {
  const cpu_model::Entry* entry;
  const char* name;
  cpu_model::Site site{};  // Of the launch.
  aclrtArgsHandle arguments = nullptr;
};

std::mutex binariesMutex;

template <typename T>
std::shared_ptr<T> Loaded(void* handle, const char* name) {
  return Handles<T>::Of(NotNull(handle, name), name, ACL_ERROR_RT_INVALID_HANDLE);
}

std::shared_ptr<UserFunction> FunctionOf(aclrtFuncHandle handle) {
  return Loaded<UserFunction>(handle, "the function");
}

std::shared_ptr<ArgumentList> ListOf(aclrtArgsHandle handle) {
  return Loaded<ArgumentList>(handle, "the list of arguments");
}

void Load(std::string_view bytes, const char* name, aclrtBinHandle* handle) {
  NotNull(handle, "binHandle");
  const CpuObject object = CpuObject::FromBytes(bytes, name, ACL_ERROR_RT_PARAM_INVALID,
                                                "build it for the cpu backend of hccl-build");
  *handle = Handles<Binary>::Add(std::make_shared<Binary>(Binary{object}));
}

void CheckLaunch(const UserFunction& function, uint32_t blocks, size_t argumentBytes,
                 const aclrtLaunchKernelCfg* config) {
  if (blocks == 0 || blocks > UINT16_MAX) {
    Throw(ACL_ERROR_RT_PARAM_INVALID, "%s is given %u blocks; it must have 1 to 65535",
          function.name, blocks);
  }
  if (argumentBytes < function.entry->argumentBytes) {
    Throw(ACL_ERROR_RT_PARAM_INVALID, "%s takes %zu bytes of arguments, but is given %zu",
          function.name, function.entry->argumentBytes, argumentBytes);
  }
  for (size_t i = 0; config && i < config->numAttrs; ++i) {
    const auto& [id, value] = NotNull(config->attrs, "attrs")[i];
    if (id == ACL_RT_LAUNCH_KERNEL_ATTR_BLOCKDIM_OFFSET && value.blockDimOffset != 0) {
      Throw(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "an offset of the block index is not modelled");
    }
  }
}

void Run(const UserFunction& function, uint32_t blocks, Range arguments, Stream& stream) {
  if (TheMachine().isTracing) {
    Report(Format("device %d launches %s, blocks: %u", stream.device, function.name, blocks));
  }
  cpu_model::Launch launch;
  launch.body = [entry = function.entry, arguments] { cpu_model::CallEntry(*entry, arguments); };
  launch.blocks = blocks;
  launch.runsInWaves = true;
  launch.grants = {
      {arguments, Access::kRead, "arguments", uint32_t(stream.device), /*isConstant=*/true}};
  RunUserKernel(std::move(launch), function.name, function.site, stream);
}

void LaunchFromHost(const UserFunction& function, uint32_t blocks, aclrtStream stream,
                    const aclrtLaunchKernelCfg* config,
                    std::shared_ptr<const ArgumentBlock> arguments) {
  CheckLaunch(function, blocks, arguments->Whole().Bytes(), config);
  OwnStream(stream)->Submit(
      [=](Stream& running) { Run(function, blocks, arguments->Whole(), running); });
}

void LaunchFromDevice(aclrtFuncHandle handle, uint32_t blocks, aclrtStream streamHandle,
                      const aclrtLaunchKernelCfg* config, const void* arguments, size_t bytes) {
  const UserFunction function = *FunctionOf(handle);
  CheckLaunch(function, blocks, bytes, config);
  const std::shared_ptr<Stream> stream = OwnStream(streamHandle);
  const Buffer buffer =
      FindBuffer(NotNull(arguments, "argsData"), bytes, "argsData", ACL_ERROR_RT_PARAM_INVALID);
  if (!buffer.allocation || buffer.allocation->device != stream->device) {
    Throw(
        ACL_ERROR_RT_PARAM_INVALID,
        "argsData is not on the stream's device; aclrtLaunchKernelWithHostArgs takes host memory");
  }
  stream->Submit([=](Stream& running) {
    running.Use({"aclrtLaunchKernel"}, buffer, Access::kRead);
    Run(function, blocks, ArgumentBlock(arguments, bytes).Whole(), running);
  });
}

}  // namespace
}  // namespace hccl_cpu

using namespace hccl_cpu;

aclError aclrtCpuLaunch(const void* entry, const char* name, uint32_t blocks, aclrtStream stream,
                        const void* arguments, const char* file, int line) {
  const auto launch = [&] {
    const UserFunction function{static_cast<const cpu_model::Entry*>(entry), name, {file, line}};
    LaunchFromHost(function, blocks, stream, nullptr,
                   std::make_shared<ArgumentBlock>(arguments, function.entry->argumentBytes));
  };
  return AclCall(launch, Format("the launch at %s:%d", file, line).c_str());
}

aclrtBinary aclrtCreateBinary(const void* data, size_t dataLen) {
  aclrtBinary binary = nullptr;
  AclCall([&] {
    const BinaryImage image{{static_cast<const char*>(NotNull(data, "data")), dataLen}};
    binary = Handles<BinaryImage>::Add(std::make_shared<BinaryImage>(image));
  });
  return binary;
}

aclError aclrtDestroyBinary(aclrtBinary binary) {
  return AclCall([&] {
    Loaded<BinaryImage>(binary, "the binary");
    Handles<BinaryImage>::Remove(binary);
  });
}

aclError aclrtBinaryLoad(const aclrtBinary binary, aclrtBinHandle* binHandle) {
  return AclCall(
      [&] { Load(Loaded<BinaryImage>(binary, "the binary")->bytes, "the binary", binHandle); });
}

aclError aclrtBinaryLoadFromData(const void* data, size_t length, const aclrtBinaryLoadOptions*,
                                 aclrtBinHandle* binHandle) {
  return AclCall([&] {
    Load({static_cast<const char*>(NotNull(data, "data")), length}, "the data", binHandle);
  });
}

aclError aclrtBinaryLoadFromFile(const char* binPath, aclrtBinaryLoadOptions*,
                                 aclrtBinHandle* binHandle) {
  constexpr size_t kMostMiB = 256;
  return AclCall([&] {
    const char* path = NotNull(binPath, "binPath");
    Load(ReadFile(path, kMostMiB, ACL_ERROR_RT_PARAM_INVALID), path, binHandle);
  });
}

aclError aclrtBinaryUnLoad(aclrtBinHandle binHandle) {
  return AclCall([&] {
    const std::shared_ptr<Binary> binary = Loaded<Binary>(binHandle, "the binary");
    const std::lock_guard lock(binariesMutex);
    Handles<Binary>::Remove(binHandle);
    for (const auto& [name, function] : binary->functions) {
      Handles<ArgumentList>::Remove(Handles<UserFunction>::Find(function)->arguments);
      Handles<UserFunction>::Remove(function);
    }
    binary->functions.clear();
  });
}

aclError aclrtBinaryGetFunction(const aclrtBinHandle binHandle, const char* kernelName,
                                aclrtFuncHandle* funcHandle) {
  return AclCall([&] {
    const std::shared_ptr<Binary> binary = Loaded<Binary>(binHandle, "the binary");
    const cpu_model::Entry* entry = binary->object.EntryNamed(NotNull(kernelName, "kernelName"));
    if (!entry) {
      Throw(ACL_ERROR_RT_PARAM_INVALID,
            "the binary has no kernel \"%s\"; `nm -D` lists its kernels as hccl_cpu_entry_*",
            kernelName);
    }
    const std::lock_guard lock(binariesMutex);
    aclrtFuncHandle& function = binary->functions[kernelName];
    if (!function) {
      const aclrtArgsHandle arguments =
          Handles<ArgumentList>::Add(std::make_shared<ArgumentList>());
      function = Handles<UserFunction>::Add(
          std::make_shared<UserFunction>(UserFunction{entry, KeptName(kernelName), {}, arguments}));
    }
    *NotNull(funcHandle, "funcHandle") = function;
  });
}

aclError aclrtLaunchKernel(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                           size_t argsSize, aclrtStream stream) {
  return AclCall(
      [&] { LaunchFromDevice(funcHandle, numBlocks, stream, nullptr, argsData, argsSize); });
}

aclError aclrtLaunchKernelV2(aclrtFuncHandle funcHandle, uint32_t numBlocks, const void* argsData,
                             size_t argsSize, aclrtLaunchKernelCfg* cfg, aclrtStream stream) {
  return AclCall([&] { LaunchFromDevice(funcHandle, numBlocks, stream, cfg, argsData, argsSize); });
}

aclError aclrtLaunchKernelWithHostArgs(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                       aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                       void* hostArgs, size_t argsSize,
                                       aclrtPlaceHolderInfo* placeHolderArray,
                                       size_t placeHolderNum) {
  return AclCall([&] {
    const auto block = std::make_shared<ArgumentBlock>(hostArgs, argsSize);
    for (size_t i = 0; i < placeHolderNum; ++i) {
      block->FillPlaceHolder(NotNull(placeHolderArray, "placeHolderArray")[i]);
    }
    LaunchFromHost(*FunctionOf(funcHandle), numBlocks, stream, cfg, block);
  });
}

aclError aclrtLaunchKernelWithConfig(aclrtFuncHandle funcHandle, uint32_t numBlocks,
                                     aclrtStream stream, aclrtLaunchKernelCfg* cfg,
                                     aclrtArgsHandle argsHandle, void* /*reserve*/) {
  return AclCall([&] {
    LaunchFromHost(*FunctionOf(funcHandle), numBlocks, stream, cfg, ListOf(argsHandle)->Packed());
  });
}

aclError aclrtLaunchKernelWithArgsArray(void* func, uint32_t numBlocks, aclrtStream stream,
                                        aclrtLaunchKernelCfg* cfg, void** args) {
  return AclCall([&] {
    const UserFunction function = *FunctionOf(func);
    LaunchFromHost(function, numBlocks, stream, cfg, PackArguments(*function.entry, args));
  });
}

aclError aclrtKernelArgsInit(aclrtFuncHandle funcHandle, aclrtArgsHandle* argsHandle) {
  return AclCall([&] {
    *NotNull(argsHandle, "argsHandle") = FunctionOf(funcHandle)->arguments;
    *ListOf(*argsHandle) = {};
  });
}

aclError aclrtKernelArgsAppend(aclrtArgsHandle argsHandle, void* param, size_t paramSize,
                               aclrtParamHandle* paramHandle) {
  return AclCall([&] {
    const std::string value(static_cast<const char*>(NotNull(param, "param")), paramSize);
    NotNull(paramHandle, "paramHandle");
    *paramHandle = ListOf(argsHandle)->Append({value, /*isPlaceHolder=*/false});
  });
}

aclError aclrtKernelArgsAppendPlaceHolder(aclrtArgsHandle argsHandle,
                                          aclrtParamHandle* paramHandle) {
  return AclCall([&] {
    NotNull(paramHandle, "paramHandle");
    *paramHandle = ListOf(argsHandle)->Append({"", /*isPlaceHolder=*/true});
  });
}

aclError aclrtKernelArgsGetPlaceHolderBuffer(aclrtArgsHandle argsHandle,
                                             aclrtParamHandle paramHandle, size_t dataSize,
                                             void** bufferAddr) {
  return AclCall([&] {
    std::string& data = ListOf(argsHandle)->DataOf(paramHandle);
    data.resize(dataSize);
    *NotNull(bufferAddr, "bufferAddr") = data.data();
  });
}

aclError aclrtKernelArgsFinalize(aclrtArgsHandle argsHandle) {
  return AclCall([&] { ListOf(argsHandle)->isFinal = true; });
}

// 2^32 cycles at 1 GHz.
aclError aclrtGetOpTimeOutInterval(uint64_t* interval) {
  return AclCall([&] { *NotNull(interval, "interval") = (uint64_t{1} << 32) / 1000; });
}
