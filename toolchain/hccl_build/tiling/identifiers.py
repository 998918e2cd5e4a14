"""Which names a generated header can declare."""

import re

from hccl_build.toml_tables import TableError

_KEYWORDS = """
    alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t
    char32_t class co_await co_return co_yield compl concept const const_cast consteval constexpr
    constinit continue decltype default delete do double dynamic_cast else enum explicit export
    extern false float for friend goto if inline int long mutable namespace new noexcept not not_eq
    nullptr operator or or_eq private protected public register reinterpret_cast requires return
    short signed sizeof static static_assert static_cast struct switch template this thread_local
    throw true try typedef typeid typename union unsigned using virtual void volatile wchar_t while
    xor xor_eq
"""
_TAKEN = frozenset(_KEYWORDS.split())
# The standard's integer types, and the padding of the plain structs.
_TAKEN_PATTERN = re.compile(r"u?int\d+_t|size_t|padding\d+_")
_IDENTIFIER = re.compile(r"[A-Za-z_][A-Za-z0-9_]*")


def check_identifier(name: str) -> None:
    if not _IDENTIFIER.fullmatch(name):
        remedy = "use only letters, digits and _, and begin with a letter"
        raise TableError("bad-name", f'"{name}" cannot be a name in C++', remedy)
    if name in _TAKEN or _TAKEN_PATTERN.fullmatch(name):
        raise TableError("bad-name", f'"{name}" already has a meaning in C++', "rename it")
