<?xml version="1.0" encoding="UTF-8"?>
<!-- Lets users write cann/lib64 and cann/include, whatever the architecture. -->
<block name="TopLevelLinks" install_own="$username:$usergroup" install_mod="550">
  <dir_info>
    <path value="$(TARGET_ENV)/lib64" install_softlink="lib64" install_type="all"/>
    <path value="$(TARGET_ENV)/include" install_softlink="include" install_type="devel"/>
  </dir_info>
</block>
