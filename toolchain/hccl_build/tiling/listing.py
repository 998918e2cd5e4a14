"""A struct's layout, for people."""

from hccl_build.tiling.model import Field, Struct


def describe(struct: Struct) -> str:
    heading = f"{struct.name}: {struct.size} bytes"
    if struct.deprecated is not None:
        heading += f" (deprecated: {struct.deprecated})"
    types = [f.type.name + (f"[{f.count}]" if f.count else "") for f in struct.fields]
    type_width = max(map(len, types), default=0)
    name_width = max((len(field.name) for field in struct.fields), default=0)
    lines = [heading]
    for field, type_name in zip(struct.fields, types, strict=True):
        start = f"{field.offset:6}  {type_name:{type_width}}  {field.name:{name_width}}  "
        lines.append((start + f"\n{'':{len(start)}}".join(_values(field))).rstrip())
    return "\n".join(lines)


def _values(field: Field) -> list[str]:
    notes = [
        "reserved" if field.reserved else "",
        field.allowed_text if field.ranges else "",
        field.enum.hccl_type if field.enum else "",
        "" if field.default is None else f"{field.default} by default",
    ]
    return [line for line in ("; ".join(filter(None, notes)), *field.choices) if line]
