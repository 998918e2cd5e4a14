<?xml version="1.0" encoding="UTF-8"?>
<!--
  Where HCCL's communication library is installed. The build makes the kernel objects; every other
  file is Huawei's, and the user supplies it. docs/manifests.md describes the language.
-->
<!-- hccl-build: allow undeclared-parent: other CANN packages declare the architecture's folders -->
<!-- hccl-build: allow wider-than-parent: CANN's types; a directory comes with what is in it -->
<!-- hccl-build: allow empty-directory: CANN's install has them, and other packages fill them -->
<!-- hccl-build: allow unnamed-group: CANN's file list gives these directories no module -->
<block name="CommLib" copy_type="delivery" src_path="build"
       install_own="$username:$usergroup" install_mod="440" install_type="all">

  <dir_info install_mod="550" install_type="run;devel">
    <path value="$(TARGET_ENV)/devlib/device"/>
    <path value="$(TARGET_ENV)/lib64"/>
    <path value="compat"/>
    <path value="opp"/>
    <path value="opp/built-in"/>
    <path value="opp/built-in/op_impl"/>
    <path value="opp/built-in/op_impl/aicpu"/>
    <path value="opp/built-in/op_impl/aicpu/config"/>
    <path value="opp/built-in/op_impl/aicpu/kernel"/>
    <path value="opp/built-in/op_impl/dpu"/>
  </dir_info>
  <dir_info install_mod="550" install_type="devel">
    <path value="$(TARGET_ENV)/include"/>
    <path value="$(TARGET_ENV)/include/hccl"/>
    <path value="$(TARGET_ENV)/include/hcomm"/>
    <path value="$(TARGET_ENV)/include/hcomm/ccu"/>
    <path value="$(TARGET_ENV)/include/version"/>
    <path value="$(TARGET_ENV)/pkg_inc"/>
    <path value="$(TARGET_ENV)/pkg_inc/hccl"/>
    <path value="$(TARGET_ENV)/pkg_inc/hcomm"/>
    <path value="$(TARGET_ENV)/pkg_inc/hcomm/ccu"/>
  </dir_info>

  <!-- The kernels. They stay mandatory in a product that makes the rest of this block optional. -->
  <!-- hccl-build: allow matrix-hole: the catalog gives the reason for each -->
  <file_info value="lib64" optional="false"
             dst_path="$(TARGET_ENV)/lib64" install_path="$(TARGET_ENV)/lib64">
    <!-- Elementwise, v51 -->
    <file value="dynamic_add_float16_v51.o"/>
    <file value="dynamic_add_float32_v51.o"/>
    <file value="dynamic_add_int8_v51.o"/>
    <file value="dynamic_add_int32_v51.o"/>
    <file value="dynamic_maximum_float16_v51.o"/>
    <file value="dynamic_maximum_float32_v51.o"/>
    <file value="dynamic_maximum_int8_v51.o"/>
    <file value="dynamic_maximum_int32_v51.o"/>
    <file value="dynamic_minimum_float16_v51.o"/>
    <file value="dynamic_minimum_float32_v51.o"/>
    <file value="dynamic_minimum_int8_v51.o"/>
    <file value="dynamic_minimum_int32_v51.o"/>
    <file value="dynamic_mul_float16_v51.o"/>
    <file value="dynamic_mul_float32_v51.o"/>
    <file value="dynamic_mul_int8_v51.o"/>
    <file value="dynamic_mul_int32_v51.o"/>

    <!-- Elementwise, v80 -->
    <file value="dynamic_add_float16_v80.o"/>
    <file value="dynamic_add_int8_v80.o"/>
    <file value="dynamic_add_int32_v80.o"/>
    <file value="dynamic_add_int64_v80.o"/>
    <file value="dynamic_maximum_float16_v80.o"/>
    <file value="dynamic_maximum_float32_v80.o"/>
    <file value="dynamic_maximum_int8_v80.o"/>
    <file value="dynamic_maximum_int32_v80.o"/>
    <file value="dynamic_maximum_int64_v80.o"/>
    <file value="dynamic_minimum_float16_v80.o"/>
    <file value="dynamic_minimum_float32_v80.o"/>
    <file value="dynamic_minimum_int8_v80.o"/>
    <file value="dynamic_minimum_int32_v80.o"/>
    <file value="dynamic_minimum_int64_v80.o"/>
    <file value="dynamic_mul_float16_v80.o"/>
    <file value="dynamic_mul_float32_v80.o"/>
    <file value="dynamic_mul_int8_v80.o"/>
    <file value="dynamic_mul_int32_v80.o"/>
    <file value="dynamic_mul_int64_v80.o"/>

    <!-- Elementwise, v81 -->
    <file value="dynamic_add_int64_v81.o"/>
    <file value="dynamic_maximum_int64_v81.o"/>
    <file value="dynamic_minimum_int64_v81.o"/>
    <file value="dynamic_mul_float16_v81_910B1.o"/>
    <file value="dynamic_mul_float16_v81_910B2.o"/>
    <file value="dynamic_mul_float16_v81_910B3.o"/>
    <file value="dynamic_mul_float16_v81_910B4.o"/>
    <file value="dynamic_mul_float32_v81_910B1.o"/>
    <file value="dynamic_mul_float32_v81_910B2.o"/>
    <file value="dynamic_mul_float32_v81_910B3.o"/>
    <file value="dynamic_mul_float32_v81_910B4.o"/>
    <file value="dynamic_mul_int8_v81_910B1.o"/>
    <file value="dynamic_mul_int8_v81_910B2.o"/>
    <file value="dynamic_mul_int8_v81_910B3.o"/>
    <file value="dynamic_mul_int8_v81_910B4.o"/>
    <file value="dynamic_mul_int32_v81_910B1.o"/>
    <file value="dynamic_mul_int32_v81_910B2.o"/>
    <file value="dynamic_mul_int32_v81_910B3.o"/>
    <file value="dynamic_mul_int32_v81_910B4.o"/>
    <file value="dynamic_mul_int64_v81.o"/>

    <!-- MemSet -->
    <file value="MemSet_dynamic_AtomicAddrClean_1_ascend310p3.o"/>
    <file value="MemSet_dynamic_AtomicAddrClean_1_ascend910.o"/>
    <file value="MemSet_dynamic_AtomicAddrClean_1_ascend910b.o"/>

    <!-- Collectives launched as operators -->
    <file value="hccl_aiv_all_gather_op.o"/>
    <file value="hccl_aiv_all_gather_v_op.o"/>
    <file value="hccl_aiv_all_reduce_op.o"/>
    <file value="hccl_aiv_all_to_all_op.o"/>
    <file value="hccl_aiv_all_to_all_v_op.o"/>
    <file value="hccl_aiv_all_to_all_vc_op.o"/>
    <file value="hccl_aiv_broadcast_op.o"/>
    <file value="hccl_aiv_op_910_95.o"/>
    <file value="hccl_aiv_reduce_scatter_op.o"/>
    <file value="hccl_aiv_reduce_scatter_v_op.o"/>
    <file value="hccl_aiv_sync_op.o"/>

    <!-- Superkernels, one per data type -->
    <file value="hccl_a2a_superkernel_bfloat16.o"/>
    <file value="hccl_a2a_superkernel_float16.o"/>
    <file value="hccl_a2a_superkernel_float32.o"/>
    <file value="hccl_a2a_superkernel_float64.o"/>
    <file value="hccl_a2a_superkernel_int8.o"/>
    <file value="hccl_a2a_superkernel_int16.o"/>
    <file value="hccl_a2a_superkernel_int32.o"/>
    <file value="hccl_a2a_superkernel_int64.o"/>
    <file value="hccl_a2a_superkernel_uint8.o"/>
    <file value="hccl_a2a_superkernel_uint16.o"/>
    <file value="hccl_a2a_superkernel_uint32.o"/>
    <file value="hccl_a2a_superkernel_uint64.o"/>
    <file value="hccl_ag_superkernel_bfloat16.o"/>
    <file value="hccl_ag_superkernel_float16.o"/>
    <file value="hccl_ag_superkernel_float32.o"/>
    <file value="hccl_ag_superkernel_float64.o"/>
    <file value="hccl_ag_superkernel_int8.o"/>
    <file value="hccl_ag_superkernel_int16.o"/>
    <file value="hccl_ag_superkernel_int32.o"/>
    <file value="hccl_ag_superkernel_int64.o"/>
    <file value="hccl_ag_superkernel_uint8.o"/>
    <file value="hccl_ag_superkernel_uint16.o"/>
    <file value="hccl_ag_superkernel_uint32.o"/>
    <file value="hccl_ag_superkernel_uint64.o"/>
    <file value="hccl_ar_superkernel_bfloat16.o"/>
    <file value="hccl_ar_superkernel_float16.o"/>
    <file value="hccl_ar_superkernel_float32.o"/>
    <file value="hccl_ar_superkernel_int8.o"/>
    <file value="hccl_ar_superkernel_int16.o"/>
    <file value="hccl_ar_superkernel_int32.o"/>
    <file value="hccl_rs_superkernel_bfloat16.o"/>
    <file value="hccl_rs_superkernel_float16.o"/>
    <file value="hccl_rs_superkernel_float32.o"/>
    <file value="hccl_rs_superkernel_int8.o"/>
    <file value="hccl_rs_superkernel_int16.o"/>
    <file value="hccl_rs_superkernel_int32.o"/>

    <!-- Superkernels, cross-node and deterministic -->
    <file value="hccl_sk_a2a_crossnode.o"/>
    <file value="hccl_sk_ag_crossnode.o"/>
    <file value="hccl_sk_ar_crossnode.o"/>
    <file value="hccl_sk_ar_deter.o"/>
    <file value="hccl_sk_rs_crossnode.o"/>
    <file value="hccl_sk_rs_deter.o"/>

    <!-- Superkernels on a one-dimensional mesh -->
    <file value="hccl_a2a_superkernel_mesh_1d_bfloat16.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_float16.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_float32.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_int8.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_int16.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_int32.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_int64.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_uint8.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_uint16.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_uint32.o"/>
    <file value="hccl_a2a_superkernel_mesh_1d_uint64.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_bfloat16.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_float16.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_float32.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_int8.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_int16.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_int32.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_int64.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_uint8.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_uint16.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_uint32.o"/>
    <file value="hccl_ag_superkernel_mesh_1d_uint64.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_bfloat16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_float16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_float32.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_int8.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_int16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_oneshot_int32.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_bfloat16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_float16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_float32.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_int8.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_int16.o"/>
    <file value="hccl_ar_superkernel_mesh_1d_twoshot_int32.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_bfloat16.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_float16.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_float32.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_int8.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_int16.o"/>
    <file value="hccl_rs_superkernel_mesh_1d_int32.o"/>
  </file_info>

  <!-- Host libraries -->
  <file_info value="lib64" dst_path="$(TARGET_ENV)/lib64" install_path="$(TARGET_ENV)/lib64">
    <!-- hccl-build: allow fixed-version: the wheel does not follow the package's version -->
    <file value="hccl-0.1.0-py3-none-any.whl" file_type="whl"/>
    <file value="libhccl_alg.so" file_type="shared"/>
    <file value="libhccl_legacy.so" file_type="shared"/>
    <file value="libhccl_plf.so" file_type="shared"/>
    <!-- hccl-build: allow debug-file: CANN's release packages have it -->
    <file value="libhccl_v2.so" file_type="shared" release_type="debug"/>
    <file value="libhcomm.so" file_type="shared"
          install_softlink="$(TARGET_ENV)/lib64/libhccl_fwk.so"/>
    <file value="libra.so" file_type="shared"/>
    <file value="libra_hdc.so" file_type="shared"/>
    <file value="libra_peer.so" file_type="shared"/>
    <file value="librs.so" file_type="shared"/>
    <file value="libtls_adp.so" file_type="shared"/>
    <file value="libtopoaddrinfo.so" file_type="shared"/>
  </file_info>

  <!-- Libraries and descriptors for the AI CPU and the DPU -->
  <file_info value="lib64"
             dst_path="$(TARGET_ENV)/devlib/device" install_path="$(TARGET_ENV)/devlib/device">
    <file value="libccl_kernel.so" file_type="shared"/>
  </file_info>
  <file_info value="device" optional="true"
             dst_path="opp/built-in/op_impl/aicpu/kernel"
             install_path="opp/built-in/op_impl/aicpu/kernel">
    <file value="aicpu_hcomm.tar.gz"/>
  </file_info>
  <file_info value="aicpu_custom" install_mod="550"
             dst_path="opp/built-in/op_impl/aicpu/kernel"
             install_path="opp/built-in/op_impl/aicpu/kernel">
    <!-- hccl-build: allow executable-data: the mode that CANN declares -->
    <file value="libaicpu_custom.json"/>
    <!-- hccl-build: allow uneven-mode: the mode that CANN declares -->
    <file value="libaicpu_custom.so" file_type="shared"/>
  </file_info>
  <file_info value="json"
             dst_path="opp/built-in/op_impl/aicpu/config"
             install_path="opp/built-in/op_impl/aicpu/config">
    <file value="ccl_kernel.json"/>
  </file_info>
  <file_info value="lib64"
             dst_path="opp/built-in/op_impl/dpu" install_path="opp/built-in/op_impl/dpu">
    <file value="libccl_dpu.so" file_type="shared"
          install_softlink="$(TARGET_ENV)/lib64/libccl_dpu.so"/>
  </file_info>
  <file_info value="json"
             dst_path="opp/built-in/op_impl/dpu" install_path="opp/built-in/op_impl/dpu">
    <file value="libccl_dpu.json"/>
  </file_info>

  <!-- Compatibility archives -->
  <file_info value="device" optional="true" dst_path="compat" install_path="compat">
    <file value="cann-hccd-compat.tar.gz"/>
    <file value="cann-hcomm-compat.ini"/>
    <file value="cann-hcomm-compat.tar.gz"/>
  </file_info>

  <!-- Public headers -->
  <file_info value="include" copy_type="source" src_path="hcomm/include/hccl" install_type="devel"
             dst_path="$(TARGET_ENV)/include/hccl" install_path="$(TARGET_ENV)/include/hccl">
    <file value="hccl_ccu_res.h"/>
    <file value="hccl_comm.h"/>
    <file value="hccl_rank_graph.h"/>
    <file value="hccl_res.h"/>
    <file value="hccl_sym_win.h"/>
    <file value="hccl_types.h"/>
  </file_info>
  <file_info value="include" copy_type="source" src_path="hcomm/src/legacy/ascend910/pub_inc"
             install_type="devel"
             dst_path="$(TARGET_ENV)/include/hccl" install_path="$(TARGET_ENV)/include/hccl">
    <file value="hccn_rping.h"/>
  </file_info>
  <file_info value="include" copy_type="source" src_path="hcomm/include" install_type="devel"
             dst_path="$(TARGET_ENV)/include/hcomm" install_path="$(TARGET_ENV)/include/hcomm">
    <file value="hcomm_primitives.h"
          install_softlink="$(TARGET_ENV)/include/hccl/hcomm_primitives.h"/>
    <file value="hcomm_res.h"/>
    <file value="hcomm_res_defs.h" install_softlink="$(TARGET_ENV)/include/hccl/hcomm_res_defs.h"/>
  </file_info>
  <file_info value="include" copy_type="source" src_path="hcomm/include/ccu" install_type="devel"
             dst_path="$(TARGET_ENV)/include/hcomm/ccu"
             install_path="$(TARGET_ENV)/include/hcomm/ccu">
    <file value="ccu_address.hpp"/>
    <file value="ccu_array.hpp"/>
    <file value="ccu_buffer.hpp"/>
    <file value="ccu_control_flow_macro.h"/>
    <file value="ccu_event.hpp"/>
    <file value="ccu_func.hpp"/>
    <file value="ccu_launch.h"/>
    <file value="ccu_local_addr.hpp"/>
    <file value="ccu_loop.hpp"/>
    <file value="ccu_primitives.hpp"/>
    <file value="ccu_remote_addr.hpp"/>
    <file value="ccu_res.h"/>
    <file value="ccu_types.h"/>
    <file value="ccu_utils.hpp"/>
    <file value="ccu_variable.hpp"/>
  </file_info>

  <!-- Headers for other CANN packages -->
  <file_info value="include" copy_type="source" src_path="hcomm/pkg_inc/hccl" install_type="devel"
             dst_path="$(TARGET_ENV)/pkg_inc/hccl" install_path="$(TARGET_ENV)/pkg_inc/hccl">
    <file value="base.h"/>
    <file value="dtype_common.h"/>
    <file value="hccl_ctrl_plane.h"/>
    <file value="hccl_diag.h"/>
    <file value="hccl_ex.h"/>
    <file value="hccl_inner.h"/>
    <file value="hccl_one_sided_services.h"/>
    <file value="hccl_res_expt.h"/>
    <file value="hcom.h"/>
    <file value="hcomm_diag.h"/>
    <file value="workflow.h"/>
  </file_info>
  <file_info value="include" copy_type="source" src_path="hcomm/pkg_inc/hcomm" install_type="devel"
             dst_path="$(TARGET_ENV)/pkg_inc/hcomm" install_path="$(TARGET_ENV)/pkg_inc/hcomm">
    <file value="hcomm_primitives_expt.h"/>
    <file value="hcomm_res_entity_defs.h"/>
  </file_info>
  <file_info value="include" copy_type="source" src_path="hcomm/pkg_inc/hcomm/ccu"
             install_type="devel"
             dst_path="$(TARGET_ENV)/pkg_inc/hcomm/ccu"
             install_path="$(TARGET_ENV)/pkg_inc/hcomm/ccu">
    <file value="ccu_primitives_impl.h"/>
  </file_info>
</block>
