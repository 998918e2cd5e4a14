"""Turns a preprocessed Ascend C source into plain C++, and keeps every line where it is.

    translate.py object INPUT OUTPUT [INSTANCE...]    exports the kernels, and drops the launches
    translate.py program INPUT OUTPUT                 turns the launches into calls

Builds run this file as a script, so it imports only the standard library. After preprocessing,
whatever headers and macros have brought is in plain sight.
"""

import json
import re
import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TypeAlias

Edit: TypeAlias = tuple[int, int, str]
"""The start and end of some text, and what takes its place."""

_NOT_CODE = re.compile(
    r"""//.* | /\*(?s:.*?)\*/ | ^[ \t]*\#(?:\\\n|.)*
      | R"([^\s()\\"]{0,16})\((?s:.*?)\)\1" | "(?:\\.|[^"\\\n])*"
      | '(?:(?<![0-9a-fA-F]')|(?<=u8'))(?:\\.|[^'\\\n])+'  # Not a separator of digits.""",
    re.VERBOSE | re.MULTILINE,
)
_DIRECTIVE_OR_BREAK = re.compile(r"\n(?:#.*)?")
_GLOBAL = re.compile(r"\b__global__\b")
_LAUNCH = re.compile(r"<<<")
_LAUNCH_END = re.compile(r">>>\s*(?=\()|;")
_NAME = r"[^\W\d]\w*(?:\s*::\s*[^\W\d]\w*)*"
_FUNCTION = re.compile(rf"(?P<name>{_NAME})\s*(?P<arguments><[^;{{}}]*?>)?\s*\(|[;{{]")
_ATTRIBUTE = re.compile(r"__\w+__|alignas|decltype")
_PARAMETER_NAME = re.compile(
    r"(?P<type>.*[\s*&>.])(?P<name>[^\W\d]\w*)\s*(?:\[.*\]\s*)?", re.DOTALL
)
_NO_TYPE_YET = re.compile(r"(?:\s|const|volatile|struct|enum|__\w+__)*|.*::\s*", re.DOTALL)
_TYPE_WORDS = {"int", "long", "short", "char", "double", "const", "volatile", "__restrict"}
_PAIRS = ("()", "[]", "{}", "<>")


@dataclass(frozen=True, slots=True)
class KernelDefinition:
    name: str
    parameters: list[str]  # Empty for one that has no name.
    is_template: bool
    end: int


def only_code(text: str) -> str:
    """With spaces for comments, directives and literals, so that offsets stay the same."""
    return _NOT_CODE.sub(lambda found: " " * len(found[0]), text)


def find_kernels(code: str) -> Iterator[KernelDefinition]:
    for marker in _GLOBAL.finditer(code):
        head = _FUNCTION.search(code, marker.end())
        while head and head["name"] and _ATTRIBUTE.fullmatch(head["name"]):
            head = _FUNCTION.search(code, _closing(code, head.end() - 1))
        if not head or not head["name"]:
            continue
        end = _closing(code, head.end() - 1)
        body = re.compile(r"[;{]").search(code, end)
        if body and body[0] == "{":
            start = max(code.rfind(stop, 0, marker.start()) for stop in ";{}") + 1
            yield KernelDefinition(
                name="".join(head["name"].split()),
                parameters=list(map(_parameter_name, _split(code[head.end() : end - 1]))),
                is_template=bool(re.search(r"\btemplate\b", code[start : head.start()])),
                end=_closing(code, body.start()),
            )


def translate(text: str, *, is_program: bool, instances: Sequence[str] = ()) -> str:
    code = only_code(text)
    edits: list[Edit] = [(*found.span(), " " * len(found[0])) for found in _GLOBAL.finditer(code)]
    edits += _launches(text, code, is_program)
    if not is_program:
        edits += _exports(code, instances)
    parts, done = [], 0
    for start, end, replacement in sorted(edits):
        parts += [text[done:start], replacement]
        done = end
    return "".join([*parts, text[done:]])


def _exports(code: str, instances: Sequence[str]) -> Iterator[Edit]:
    """A template, or a name that two kernels share, is exported only if it is asked for."""
    kernels = list(find_kernels(code))
    uses = Counter(_unqualified(kernel.name) for kernel in kernels)
    for kernel in kernels:
        if not kernel.is_template and uses[name := _unqualified(kernel.name)] == 1:
            yield kernel.end, kernel.end, _export(name, kernel.name, [name, *kernel.parameters])
    tail = '\nextern "C" [[gnu::visibility("default")]] const unsigned hccl_cpu_object'
    tail += " = ::cpu_model::kObjectFormat;\n"
    for number, instance in enumerate(instances):
        is_plain = instance.isidentifier()
        if is_plain and (instance in uses or not re.search(rf"\b{instance}\s*\(", code)):
            continue  # It is exported already, or the engine will report it as missing.
        lists = {
            tuple(k.parameters) for k in kernels if _unqualified(k.name) == _unqualified(instance)
        }
        names = lists.pop() if len(lists) == 1 else ()
        tail += _export(instance if is_plain else str(number), instance, [instance, *names]) + "\n"
    yield len(code), len(code), tail


def _export(suffix: str, function: str, names: Sequence[str]) -> str:
    """What CPU_MODEL_ENTRY expands to, with the parameters' names."""
    label = json.dumps("\n".join(names), ensure_ascii=False)
    return (
        f' extern "C" [[gnu::visibility("default")]] constexpr auto hccl_cpu_entry_{suffix} ='
        f" ::cpu_model::DescribeEntry<{function}, ::half, ::bfloat16_t>({label});"
    )


def _launches(text: str, code: str, is_program: bool) -> Iterator[Edit]:
    """One that is written wrongly stays as it is, for the compiler to point at."""
    for launch in _LAUNCH.finditer(code):
        start = _callee_start(code, launch.start())
        end = _LAUNCH_END.search(code, launch.end())
        callee = text[start : launch.start()]
        flat = " ".join(_DIRECTIVE_OR_BREAK.sub(" ", callee).split())
        if not end or end[0] == ";" or not flat or flat.endswith("operator"):
            continue
        if not is_program:
            stop = _closing(code, end.end())
            yield start, stop, "void()" + "".join(_DIRECTIVE_OR_BREAK.findall(text[start:stop]))
            continue
        typed = (
            f"[&](auto hccl_pick) -> decltype(hccl_pick({flat})) {{ return hccl_pick({flat}); }}"
        )
        deduced = f"[=](auto&... hccl_arguments) {{ {callee}(hccl_arguments...); }}"
        name = json.dumps(flat, ensure_ascii=False)
        yield (
            start,
            launch.end(),
            f"::cpu_model::PrepareLaunch({typed}, {deduced}, {name}, ::cpu_model::LaunchShape(",
        )
        yield end.start(), end.start() + 3, "))"


def _callee_start(code: str, end: int) -> int:
    """Walks back over `a::b<c>`, `table[i]`, `object.kernel` or `(*pointer)`."""
    start = at = end
    while (at := _skip_back(code, at, r"\s")) > 0:
        if code[at - 1] in ">])":
            start = at = _opening(code, at - 1)
            if code[at] == "(":
                break
            continue
        word = _skip_back(code, at, r"\w")
        if word == at or code[word:at] in ("else", "do", "return"):
            break
        start, at = word, _skip_back(code, word, r"\s")
        joint = next((j for j in ("::", "->", ".") if code.endswith(j, 0, at)), None)
        if not joint:
            break
        start = at = at - len(joint)
        if joint == "::" and code[_skip_back(code, at, r"\s") - 1] == ")":
            break  # As in `if (ready) ::kernel`.
    return start


def _skip_back(code: str, at: int, pattern: str) -> int:
    while at > 0 and re.match(pattern, code[at - 1]):
        at -= 1
    return at


def _opening(code: str, at: int) -> int:
    """Where the bracket that closes at `at` opens. Parentheses hide comparisons."""
    right = code[at]
    left = next(pair[0] for pair in _PAIRS if pair[1] == right)
    depth = 1
    while depth and at > 0:
        at -= 1
        if right == ">" and code[at] == ")":
            at = _opening(code, at)
        depth += (code[at] == right) - (code[at] == left)
    return at


def _closing(code: str, at: int) -> int:
    """Just past the bracket that closes the one at `at`."""
    pair = next(pair for pair in _PAIRS if pair[0] == code[at])
    depth = 0
    for bracket in re.compile(f"[{re.escape(pair)}]").finditer(code, at):
        depth += 1 if bracket[0] == pair[0] else -1
        if not depth:
            return bracket.end()
    return len(code)


def _split(parameters: str) -> list[str]:
    """At the commas between parameters. What stands in parentheses holds no name of theirs."""
    count = 1
    while count:
        parameters, count = re.subn(r"\([^()]*\)|\{[^{}]*\}|<[^<>()]*>", " ", parameters)
    return [] if parameters.strip() in ("", "void") else parameters.split(",")


def _parameter_name(declaration: str) -> str:
    found = _PARAMETER_NAME.fullmatch(declaration.partition("=")[0].replace("__attribute__", ""))
    if not found or found["name"] in _TYPE_WORDS or _NO_TYPE_YET.fullmatch(found["type"]):
        return ""
    return found["name"]


def _unqualified(name: str) -> str:
    return name.partition("<")[0].rpartition("::")[2].strip()


if __name__ == "__main__":
    mode, source, target = sys.argv[1:4]
    original = Path(source).read_bytes().decode(errors="surrogateescape")
    translated = translate(original, is_program=mode == "program", instances=sys.argv[4:])
    Path(target).write_bytes(translated.encode(errors="surrogateescape"))
