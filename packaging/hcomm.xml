<?xml version="1.0" encoding="UTF-8"?>
<!-- The device package: our kernels, with the host libraries and headers that the user supplies. -->
<config name="hcomm">
  <package_info>
    <product_name>cann</product_name>
    <func_name>hcomm</func_name>
  </package_info>
  <block_info block_conf_path="ascend">
    <block name="CommLib"/>
    <block name="TopLevelLinks"/>
  </block_info>
</config>
