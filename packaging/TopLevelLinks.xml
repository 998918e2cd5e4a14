<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets users write cann/lib64 and cann/include, whatever the architecture. -->
<!-- hccl-build: allow undeclared-parent: other CANN packages declare the architecture's folder -->
<block name="TopLevelLinks" install_own="$username:$usergroup" install_mod="550">
  <dir_info value="common">
    <!-- hccl-build: allow conflicting-type: containers need this link too -->
    <path value="$(TARGET_ENV)/lib64" install_softlink="lib64" install_type="all"/>
    <path value="$(TARGET_ENV)/include" install_softlink="include" install_type="devel"/>
  </dir_info>
</block>
