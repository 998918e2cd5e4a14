#include "hccl/comm/job.h"

#include <dirent.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <memory>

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
pid_t StarterOf(pid_t process) {
  const std::string own = '\0' + ProcessFile(process, "cmdline");
  for (pid_t ancestor = ParentOf(process);; ancestor = ParentOf(ancestor)) {
    const std::string line = ProcessFile(ancestor, "cmdline");
    if (line.size() < own.size() || line.substr(line.size() - own.size()) != own) return ancestor;
  }
}

bool SharesWithThisProcess(pid_t process, const char* link) {
  return RealPath(Format("/proc/%d/%s", process, link).c_str()) ==
         RealPath(Format("/proc/self/%s", link).c_str());
}

// One that runs the same program may have yet to load the library.
bool MayBecomeRank(pid_t process) {
  return SharesWithThisProcess(process, "exe") ||
         ProcessFile(process, "maps").find("/libhccl.so") != std::string::npos;
}

}  // namespace

std::vector<JobScope> JobScopes(const char* tablePath) {
  if (const std::string name = Variable("HCCL_CPU_JOB"); !name.empty()) return {{"job " + name, 0}};
  std::string job = RealPath(tablePath);
  for (const char* variable : kLauncherVariables) job += '\0' + Variable(variable);

  std::vector<JobScope> scopes;
  const bool isMainThread = syscall(SYS_gettid) == getpid();
  if (!isMainThread) scopes.push_back({job + Format(" in %d", getpid()), 0.5});
  const std::string siblings = job + Format(" from %d ", StarterOf(getpid()));
  scopes.push_back({siblings + RealPath("."), 2});
  scopes.push_back({siblings, 2});
  scopes.push_back({job, 0});
  return scopes;
}

bool MayHaveRival(const std::vector<pid_t>& members) {
  const auto placesOf = [&](pid_t process) {
    return std::count(members.begin(), members.end(), process);
  };
  if (!Variable("HCCL_CPU_JOB").empty() || size_t(placesOf(getpid())) == members.size())
    return false;
  const std::unique_ptr<DIR, int (*)(DIR*)> processes(opendir("/proc"), closedir);
  const pid_t starter = StarterOf(getpid());
  while (const dirent* entry = processes ? readdir(processes.get()) : nullptr) {
    const pid_t process = std::atoi(entry->d_name);
    if (process > 0 && placesOf(process) == 0 && SharesWithThisProcess(process, "cwd") &&
        StarterOf(process) == starter && MayBecomeRank(process)) {
      return true;
    }
  }
  return false;
}

}  // namespace hccl_cpu
