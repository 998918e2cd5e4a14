"""The flags with which a host compiler takes the place of the device's."""

from hccl_build.catalog.model import Architecture
from hccl_build.compile.compiler import is_clang
from hccl_build.compile.job import Command
from hccl_build.workspace import Variant, Workspace

# The device's compiler is a clang. Like it, these find an unqualified `Call<T>(tensor)` by its
# arguments, which g++ does only in C++20.
_CLANG_DIALECT = ("-std=c++17", "-Wno-c++20-extensions")
_GCC_DIALECT = ("-std=c++20", "-Wno-volatile", "-Wno-deprecated", "-fno-char8_t")
# The sanitizer is there for its calls before each access: see cpu_model/pointer_hooks.h.
_SANITIZER = "-fsanitize=thread"
_DEBUG_FLAGS = (
    *("-O0", "-g", "-fsanitize=address,undefined", "-fsanitize-recover=all"),
    "-DCPU_MODEL_DEBUG",
)
_GCC_HOOKS = ("--param=tsan-instrument-func-entry-exit=0", "-Wno-tsan")
_GCC_SHORTCUTS = (
    *("--param=max-inline-insns-single=10", "-fno-ipa-modref", "-fno-tree-pta", "-fno-tree-dse"),
    *("-fno-tree-dominator-opts", "-fno-tree-loop-optimize", "-fno-move-loop-invariants"),
    *("-fno-forward-propagate", "-fno-dse"),
)
_GCC_DEBUG_HOOKS = (
    "--param=asan-instrumentation-with-call-threshold=0",
    "--param=asan-use-after-return=0",  # It would move variables off the stack.
)
_CLANG_HOOKS = (
    *("-fno-sanitize-thread-func-entry-exit", "-fno-sanitize-thread-atomics"),
    *("-mllvm", "-tsan-instrument-read-before-write", "-Wno-unused-command-line-argument"),
)
_CLANG_DEBUG_HOOKS = (
    *("-fsanitize-address-outline-instrumentation", "-fsanitize-address-use-after-return=never"),
)


def light_optimisation(compiler: Command) -> Command:
    """For code that mostly makes calls, as a kernel does. It runs nearly as fast as at -O1.

    Little is inlined and the slowest passes are skipped, which saves g++ a third of its time.
    """
    return ("-O1",) if is_clang(compiler) else ("-O1", *_GCC_SHORTCUTS)


def kernel_flags(compiler: Command, workspace: Workspace) -> Command:
    dialect, hooks, debug_hooks = (
        (_CLANG_DIALECT, _CLANG_HOOKS, _CLANG_DEBUG_HOOKS)
        if is_clang(compiler)
        else (_GCC_DIALECT, _GCC_HOOKS, _GCC_DEBUG_HOOKS)
    )
    if workspace.variant is not Variant.DEBUG:
        return (*dialect, "-fPIC", *light_optimisation(compiler), _SANITIZER, *hooks)
    # Debug information names the folder, so the command must too, for the cache's sake.
    folder = workspace.backend_dir.resolve()
    return (*dialect, "-fPIC", *_DEBUG_FLAGS, *debug_hooks, f"-fdebug-prefix-map={folder}={folder}")


def device_macros(architecture: Architecture, *, auto_sync: bool) -> Command:
    return (
        f"-D__CCE_AICORE__={architecture.cce_aicore}",
        f"-D__NPU_ARCH__={architecture.npu_arch}",
        *(["-DCPU_MODEL_AUTO_SYNC=1"] if auto_sync else ()),
    )
