"""The C interface of the model's library. It mirrors `verifier/api.cpp` and its structs."""

import ctypes
from ctypes import (
    POINTER,
    Structure,
    c_bool,
    c_char,
    c_char_p,
    c_int32,
    c_uint8,
    c_uint32,
    c_uint64,
    c_void_p,
)
from pathlib import Path


class Range(Structure):
    _fields_ = (("begin", c_uint64), ("end", c_uint64))


class Config(Structure):
    _fields_ = (
        ("cores", c_uint32),
        ("local_bytes", c_uint32),
        ("device_type", c_uint32),
        ("ranks", c_uint32),
        ("buffer_bytes", c_uint64),
        ("first_tag", c_uint32),
        ("seed", c_uint64),
        ("clear_flags", c_void_p),
        ("rdma_barrier", c_void_p),
    )


class Message(Structure):
    _fields_ = (
        ("buffer", Range),
        ("element_bytes", c_uint32),
        ("peer", c_uint32),
        ("is_receive", c_bool),
    )


class RankArguments(Structure):
    _fields_ = (
        ("input", Range),
        ("output", Range),
        ("send_counts", POINTER(c_uint64)),
        ("send_displacements", POINTER(c_uint64)),
        ("recv_counts", POINTER(c_uint64)),
        ("recv_displacements", POINTER(c_uint64)),
        ("messages", POINTER(Message)),
        ("message_count", c_uint32),
        ("counters", c_void_p),
    )


class Call(Structure):
    _fields_ = (
        ("entry", c_void_p),
        ("layout", c_char_p),
        ("operator", c_char_p),
        ("ranks", POINTER(RankArguments)),
        ("count", c_uint64),
        ("data_type", c_uint32),
        ("element_bytes", c_uint32),
        ("reduce_op", c_uint32),
        ("root", c_uint32),
        ("core_limit", c_uint32),
        ("spare_cores", c_uint32),
        ("servers", c_uint32),
        ("is_graph_mode", c_bool),
        ("starts_graph", c_bool),
        ("is_deterministic", c_bool),
        ("drives_network_card", c_bool),
        ("is_fusable", c_bool),
        ("appended", Range),
        ("appended_offset", c_uint64),
    )


class ElementwiseCall(Structure):
    _fields_ = (
        ("entry", c_void_p),
        ("x", Range),
        ("y", Range),
        ("result", Range),
        ("element_bytes", c_uint32),
        ("block_factor", c_uint32),
        ("has_key_word", c_bool),
    )


class LastWords(Structure):
    _fields_ = (("file", c_char * 4096), ("line", c_int32), ("step", c_uint32))


class Site(Structure):
    _fields_ = (("file", c_char_p), ("line", c_int32))


class Act(Structure):
    _fields_ = (
        ("what", c_char_p),
        ("site", Site),
        ("tick", c_uint64),
        ("step", c_uint32),
        ("rank", c_uint32),
        ("block", c_uint32),
        ("pipe", c_uint8),
        ("code", c_uint64),
    )


class Acts(Structure):
    _fields_ = (("items", POINTER(Act)), ("count", c_uint64))


class Frame(Structure):
    _fields_ = (("library", c_char_p), ("offset", c_uint64))


class Frames(Structure):
    _fields_ = (("items", POINTER(Frame)), ("count", c_uint64))


class Report(Structure):
    _fields_ = (("kind", c_char_p), ("message", c_char_p), ("parties", Acts))


_CLUSTER, _STEP, _RANK, _FAILURE = c_void_p, c_uint32, c_uint32, c_char_p
_SIGNATURES: dict[str, tuple[type | None, ...]] = {
    "hccl_object_format": (c_uint32,),
    "hccl_record_last_words": (None, POINTER(LastWords)),
    "hccl_cluster_create": (_CLUSTER, POINTER(Config)),
    "hccl_cluster_destroy": (None, _CLUSTER),
    "hccl_enqueue_call": (_FAILURE, _CLUSTER, _STEP, _RANK, POINTER(Call)),
    "hccl_enqueue_replay": (_FAILURE, _CLUSTER, _STEP, _RANK),
    "hccl_enqueue_copy": (_FAILURE, _CLUSTER, _STEP, _RANK, POINTER(Range), POINTER(Range)),
    "hccl_enqueue_elementwise": (_FAILURE, _CLUSTER, _STEP, POINTER(ElementwiseCall)),
    "hccl_enqueue_memset": (_FAILURE, _CLUSTER, _STEP, c_void_p, POINTER(Range), c_uint32),
    "hccl_flag_area": (_FAILURE, _CLUSTER, _RANK, c_bool, POINTER(Range)),
    "hccl_run": (_FAILURE, _CLUSTER, POINTER(Report)),
    "hccl_last_write": (c_bool, _CLUSTER, c_uint64, POINTER(Act)),
    "hccl_acts_around": (Acts, _CLUSTER, POINTER(Act), c_uint32),
    "hccl_watch": (None, _CLUSTER, c_uint64),
    "hccl_stack_of": (Frames, _CLUSTER, POINTER(Act)),
    "hccl_moved_bytes": (c_uint64, _CLUSTER, _RANK, c_uint32),
}
"""The result type of each function, then those of its parameters."""


def load_library(path: Path) -> ctypes.CDLL:
    # Globally, because objects take the model's instructions from it.
    library = ctypes.CDLL(str(path.resolve()), mode=ctypes.RTLD_GLOBAL)
    for name, (result, *parameters) in _SIGNATURES.items():
        function = getattr(library, name)
        function.restype = result
        function.argtypes = parameters
    return library
