"""The checks of HCCL's operators, written on `hccl_build.sim` as a project's own are."""
