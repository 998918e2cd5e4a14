<?xml version="1.0" encoding="UTF-8"?>
<!-- Where the objects are installed. `hccl-build validate` keeps this and the catalog in step. -->
<block name="Example" copy_type="delivery" install_mod="440" install_type="all">
  <dir_info value="example" install_mod="550">
    <path value="example"/>
  </dir_info>
  <file_info value="example" install_path="example" dst_path="example">
    <file value="example_*.o"/>
  </file_info>
</block>
