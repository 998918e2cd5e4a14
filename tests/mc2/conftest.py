from support.library import hcomm_cpu, run_file  # noqa: F401
