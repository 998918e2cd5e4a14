<?xml version="1.0" encoding="UTF-8"?>
<block name="Fused" copy_type="delivery" install_mod="440" install_type="all">
  <dir_info value="fused" install_mod="550">
    <path value="fused"/>
  </dir_info>
  <file_info value="fused" install_path="fused" dst_path="fused">
    <file value="all_reduce_rms_norm_float16.o"/>
  </file_info>
</block>
