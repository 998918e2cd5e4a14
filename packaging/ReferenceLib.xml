<?xml version="1.0" encoding="UTF-8"?>
<!--
  The reference HCCL library, which the CPU backend builds for a product that lists libhccl.so. The
  build then also provides CommLib's libhcomm.so, and those of its headers that the library has.
-->
<!-- hccl-build: allow undeclared-parent: other CANN packages declare the architecture's folder -->
<block name="ReferenceLib" copy_type="delivery" src_path="build"
       install_own="$username:$usergroup" install_mod="440" install_type="devel">

  <!-- hccl-build: allow empty-directory: the files are optional only for a catalog that lacks them -->
  <dir_info value="reference" install_mod="550">
    <path value="$(TARGET_ENV)/include/acl"/>
    <path value="$(TARGET_ENV)/include/checker"/>
    <path value="$(TARGET_ENV)/include/kernel_tiling"/>
    <path value="$(TARGET_ENV)/include/register"/>
    <path value="$(TARGET_ENV)/include/tiling"/>
    <path value="$(TARGET_ENV)/include/tiling/hccl"/>
    <path value="$(TARGET_ENV)/lib64/cmake"/>
    <path value="$(TARGET_ENV)/lib64/cmake/hccl"/>
    <path value="$(TARGET_ENV)/lib64/pkgconfig"/>
  </dir_info>

  <!-- One file under every name, so that a process has one set of devices and streams. -->
  <file_info value="lib64" install_type="all"
             dst_path="$(TARGET_ENV)/lib64" install_path="$(TARGET_ENV)/lib64">
    <file value="libhccl.so" file_type="shared"
          install_softlink="$(TARGET_ENV)/lib64/libacl.so;$(TARGET_ENV)/lib64/libacl_rt.so;$(TARGET_ENV)/lib64/libascendcl.so;$(TARGET_ENV)/lib64/libmsprofiler.so"/>
  </file_info>

  <file_info value="include"
             dst_path="$(TARGET_ENV)/include/hccl" install_path="$(TARGET_ENV)/include/hccl">
    <file value="hccl.h"/>
    <file value="hccl_cpu_fused.h"/>
    <!-- CommLib puts these in pkg_inc, which is not on the include path of pkg-config or CMake. -->
    <file value="dtype_common.h"/>
    <file value="hcom.h"/>
  </file_info>
  <file_info value="include"
             dst_path="$(TARGET_ENV)/include/acl" install_path="$(TARGET_ENV)/include/acl">
    <file value="acl.h"/>
    <file value="acl_base.h"/>
    <file value="acl_cpu_launch.h"/>
    <file value="acl_prof.h"/>
    <file value="acl_rt.h"/>
    <file value="acl_rt_kernel.h"/>
  </file_info>

  <!-- For fused (MC2) operators, and for the enums of the algorithm checker. -->
  <file_info value="include" dst_path="$(TARGET_ENV)/include" install_path="$(TARGET_ENV)/include">
    <file value="kernel_operator.h"/>
    <file value="mc2_hcom_topo_info.h"/>
    <file value="securec.h"/>
  </file_info>
  <file_info value="include" dst_path="$(TARGET_ENV)/include/register"
             install_path="$(TARGET_ENV)/include/register">
    <file value="tilingdata_base.h"/>
  </file_info>
  <file_info value="include" dst_path="$(TARGET_ENV)/include/tiling/hccl"
             install_path="$(TARGET_ENV)/include/tiling/hccl">
    <file value="hccl_tiling.h"/>
    <file value="hccl_tilingdata.h"/>
  </file_info>
  <file_info value="include" dst_path="$(TARGET_ENV)/include/kernel_tiling"
             install_path="$(TARGET_ENV)/include/kernel_tiling">
    <file value="hccl_structs.h"/>
  </file_info>
  <file_info value="include" dst_path="$(TARGET_ENV)/include/checker"
             install_path="$(TARGET_ENV)/include/checker">
    <file value="checker_def.h"/>
    <file value="transformer.h"/>
  </file_info>

  <file_info value="pkgconfig"
             dst_path="$(TARGET_ENV)/lib64/pkgconfig" install_path="$(TARGET_ENV)/lib64/pkgconfig">
    <file value="hccl.pc"/>
  </file_info>
  <file_info value="cmake"
             dst_path="$(TARGET_ENV)/lib64/cmake/hccl" install_path="$(TARGET_ENV)/lib64/cmake/hccl">
    <file value="hccl-config.cmake"/>
    <file value="hccl-config-version.cmake"/>
  </file_info>
</block>
