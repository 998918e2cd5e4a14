# After installing hcomm-cpu with --devel and sourcing its set_env.sh:
#
#     make run            # or: make -B run SOC=950

ifndef ASCEND_HOME_PATH
$(error ASCEND_HOME_PATH is not set; source the set_env.sh of hcomm-cpu first)
endif

SOC ?= 910B

ifeq ($(SOC),950)
ARCHITECTURE = -D__CCE_AICORE__=310 -D__NPU_ARCH__=3510
SUPERKERNELS = hccl_ar_superkernel_mesh_1d_oneshot_float32.o hccl_rs_superkernel_mesh_1d_float32.o
else
ARCHITECTURE = -D__CCE_AICORE__=220 -D__NPU_ARCH__=2201
SUPERKERNELS = hccl_ar_superkernel_float32.o hccl_rs_superkernel_float32.o
endif

CXXFLAGS = -std=c++17 -O1 -Wall -Wextra
CANN = -I"$(ASCEND_HOME_PATH)/include" -L"$(ASCEND_HOME_PATH)/lib64"

.PHONY: all run
all: host scale_kernel.o

run: all
	HCCL_CPU_SOC=$(SOC) ./host

host: host.cpp scale_tiling.h
	$(CXX) $(CXXFLAGS) $(CANN) $< -pthread -lhccl -lascendcl -o $@

# A CPU object is a shared library, so linking the superkernels fuses them in.
scale_kernel.o: cpu_object.cpp scale_kernel.cpp scale_tiling.h
	$(CXX) $(CXXFLAGS) $(CANN) $(ARCHITECTURE) -shared -fPIC $< $(SUPERKERNELS:%=-l:%) -lhccl -o $@
