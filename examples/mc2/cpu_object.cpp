// Wraps the kernel, which has no code for the CPU, in what the CPU backend needs to launch it.
#include "scale_kernel.cpp"

CPU_MODEL_OBJECT();
CPU_MODEL_ENTRY(scale_and_reduce);
