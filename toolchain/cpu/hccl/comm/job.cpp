#include "hccl/comm/job.h"

#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstdlib>

#include "hccl/base/environment.h"
#include "hccl/base/files.h"

namespace hccl_cpu {
namespace {

// Equal for all ranks that one mpirun, srun or torchrun has started.
constexpr const char* kLauncherVariables[] = {"PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid",
                                              "SLURM_JOB_ID",   "SLURM_STEP_ID",
                                              "MASTER_PORT",    "TORCHELASTIC_RUN_ID"};

std::string RealPath(const char* path) {
  char real[PATH_MAX];
  return realpath(path, real) ? real : path;
}

// Nothing if the process is gone.
std::string ProcessFile(pid_t process, const char* name) try {
  return ReadFile(Format("/proc/%d/%s", process, name).c_str(), /*mostMiB=*/4, HCCL_E_SYSCALL);
} catch (const Error&) {
  return "";
}

pid_t ParentOf(pid_t process) {
  const std::string status = ProcessFile(process, "status");
  const size_t field = status.find("\nPPid:");
  return field == std::string::npos ? 0 : std::atoi(&status[field + 6]);
}

// The nearest ancestor that is more than a wrapper such as `timeout`, whose command line ends with
// that of its child.
pid_t Starter() {
  const std::string own = '\0' + ProcessFile(getpid(), "cmdline");
  for (pid_t ancestor = getppid();; ancestor = ParentOf(ancestor)) {
    const std::string line = ProcessFile(ancestor, "cmdline");
    if (line.size() < own.size() || line.substr(line.size() - own.size()) != own) return ancestor;
  }
}

}  // namespace

std::vector<JobScope> JobScopes(const char* tablePath) {
  if (const std::string name = Variable("HCCL_CPU_JOB"); !name.empty()) return {{"job " + name, 0}};
  std::string job = RealPath(tablePath);
  for (const char* variable : kLauncherVariables) job += '\0' + Variable(variable);

  std::vector<JobScope> scopes;
  const bool isMainThread = syscall(SYS_gettid) == getpid();
  if (!isMainThread) scopes.push_back({job + Format(" in %d", getpid()), 0.5});
  const std::string siblings = job + Format(" from %d ", Starter());
  scopes.push_back({siblings + RealPath("."), 2});
  scopes.push_back({siblings, 2});
  scopes.push_back({job, 0});
  return scopes;
}

}  // namespace hccl_cpu
