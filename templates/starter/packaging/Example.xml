<?xml version="1.0" encoding="UTF-8"?>
<!-- Where the objects are installed. `hccl-build validate` keeps this and the catalog in step. -->
<block name="Example" copy_type="delivery" install_mod="440" install_type="all">
  <dir_info value="example" install_mod="550">
    <path value="example"/>
  </dir_info>
  <file_info value="example" install_path="example" dst_path="example">
    <file value="example_add_float16_910B1.o"/>
    <file value="example_add_float32_910B1.o"/>
    <file value="example_add_float16_950.o"/>
    <file value="example_add_float32_950.o"/>
  </file_info>
</block>
