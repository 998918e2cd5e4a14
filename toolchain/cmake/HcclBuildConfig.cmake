# Targets that build, verify and package a project's kernels. docs/cmake.md describes them.
#
# hccl-build decides by content what is out of date, so each target always runs it.

# The first hint is for a checkout, and the second for <prefix>/share/cmake/HcclBuild.
find_program(HCCL_BUILD_EXECUTABLE hccl-build
  HINTS "${CMAKE_CURRENT_LIST_DIR}/../../scripts" "${CMAKE_CURRENT_LIST_DIR}/../../../bin")
if(NOT HCCL_BUILD_EXECUTABLE)
  set(HcclBuild_FOUND FALSE)
  set(HcclBuild_NOT_FOUND_MESSAGE "hccl-build is not on PATH; name it in HCCL_BUILD_EXECUTABLE")
  return()
endif()

function(hccl_build_add_kernels name)
  cmake_parse_arguments(PARSE_ARGV 1 arg
    "EXCLUDE_FROM_ALL" "PROJECT;BACKEND;CANN_ROOT;BLOCK;SOC" "PATTERNS;OPTIONS;VERIFY_OPTIONS")
  _hccl_build_check_arguments(hccl_build_add_kernels)
  if(NOT arg_BACKEND)
    set(arg_BACKEND cpu)
  endif()
  string(TOLOWER "${arg_BACKEND}" backend)
  set(build_dir "${CMAKE_CURRENT_BINARY_DIR}/${name}.hccl-build")

  set(workspace "--build-dir=${build_dir}" ${arg_OPTIONS})
  _hccl_build_append_path(workspace --project "${arg_PROJECT}" "${CMAKE_CURRENT_SOURCE_DIR}")
  _hccl_build_append_path(workspace --cann-root "${arg_CANN_ROOT}" "${CMAKE_CURRENT_SOURCE_DIR}")
  set(chip "")
  if(arg_SOC)
    set(chip "--soc=${arg_SOC}")
  endif()
  set(selection ${arg_PATTERNS} ${chip})
  if(arg_BLOCK)
    list(APPEND selection "--block=${arg_BLOCK}")
  endif()
  set(all ALL)
  if(arg_EXCLUDE_FROM_ALL)
    set(all "")
  endif()

  _hccl_build_add_target(${name} "${all}" build ${selection} ${workspace} --backend=${backend})
  set_target_properties(${name} PROPERTIES
    HCCL_BUILD_OBJECTS_DIR "${build_dir}/${backend}/objects"
    _HCCL_BUILD_PACKAGE_OPTIONS "${workspace};${chip};--backend=${backend}")

  # Whatever the backend, the sources run on the CPU model.
  set(verify verify ${selection} ${workspace} ${arg_VERIFY_OPTIONS})
  _hccl_build_add_target(${name}-verify "" ${verify})
  add_test(NAME ${name}-verify COMMAND "${HCCL_BUILD_EXECUTABLE}" ${verify}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endfunction()

function(hccl_build_add_package name)
  cmake_parse_arguments(PARSE_ARGV 1 arg "" "KERNELS;MANIFEST;OUTPUT" "FORMATS;OPTIONS;DEPENDS")
  _hccl_build_check_arguments(hccl_build_add_package)
  if(TARGET "${arg_KERNELS}")
    get_target_property(options ${arg_KERNELS} _HCCL_BUILD_PACKAGE_OPTIONS)
  endif()
  if(NOT TARGET "${arg_KERNELS}" OR NOT options)
    message(FATAL_ERROR
      "hccl_build_add_package: KERNELS must name a target of hccl_build_add_kernels")
  endif()

  if(NOT arg_OUTPUT)
    set(arg_OUTPUT "${name}.out")
  endif()
  _hccl_build_append_path(options --output "${arg_OUTPUT}" "${CMAKE_CURRENT_BINARY_DIR}")
  if(arg_FORMATS)
    string(REPLACE ";" "," formats "${arg_FORMATS}")
    list(APPEND options "--format=${formats}")
  endif()
  _hccl_build_add_target(${name} "" package ${arg_MANIFEST} ${options} ${arg_OPTIONS})
  add_dependencies(${name} ${arg_KERNELS} ${arg_DEPENDS})
endfunction()

function(_hccl_build_add_target name all)
  add_custom_target(${name} ${all} COMMAND "${HCCL_BUILD_EXECUTABLE}" ${ARGN}
    WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" USES_TERMINAL VERBATIM)
endfunction()

function(_hccl_build_append_path list option path base)
  if(NOT path STREQUAL "")
    get_filename_component(path "${path}" ABSOLUTE BASE_DIR "${base}")
    set(${list} ${${list}} "${option}=${path}" PARENT_SCOPE)
  endif()
endfunction()

function(_hccl_build_check_arguments function)
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "${function}: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
endfunction()
