<?xml version="1.0" encoding="UTF-8"?>
<!--
  The kernels as built for the CPU model, and the library that runs them. They need none of Huawei's
  files, so those are optional. So is the library, which a catalog without collectives lacks.
-->
<config name="hcomm-cpu">
  <package_info>
    <product_name>cann</product_name>
    <func_name>hcomm-cpu</func_name>
  </package_info>
  <block_info block_conf_path="ascend">
    <block name="CommLib" optional="true"/>
    <block name="ReferenceLib" optional="true"/>
    <block name="TopLevelLinks"/>
  </block_info>
</config>
