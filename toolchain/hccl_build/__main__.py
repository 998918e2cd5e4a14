from hccl_build.cli import main

main(prog_name="hccl-build")
