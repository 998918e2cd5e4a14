"""Finds the lines of the keys and values in a valid TOML document, which tomllib does not tell."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterator
from typing import TypeAlias

from msgspec import Struct

KeyPath: TypeAlias = tuple[str | int, ...]
"""Keys and array indexes, from the top of a document."""

_TOKEN = re.compile(
    r"""
      \#[^\n]* | \s+ | (?P<token>
        "{3} (?: \\. | [^\\] )*? "{3,5} | '{3} .*? '{3,5}
      | " (?: \\. | [^\\"] )*+ "        | ' [^']* '
      | [][{}=,.] | [^][{}=,.\s\#"']+ )
    """,
    re.VERBOSE | re.DOTALL,
)


class _Token(Struct, frozen=True):
    text: str
    line: int


class Lines:
    def __init__(self, document: str) -> None:
        self._lines: dict[KeyPath, int] = {}
        self._words: dict[str, list[tuple[KeyPath, int]]] = {}
        self._array_tables = Counter[KeyPath]()
        self._tokens = list(_tokens(document))[::-1]
        table: KeyPath = ()
        while self._tokens:
            if self._take("["):
                table = self._header()
            else:
                self._pair(table)

    def find(self, path: KeyPath, value: str | None = None) -> int | None:
        """The line of that value below `path`, or else of as much of `path` as there is."""
        for found, line in self._words.get(value.strip(), ()) if value else ():
            if found[: len(path)] == path:
                return line
        parents = (path[:length] for length in range(len(path), 0, -1))
        return next((self._lines[parent] for parent in parents if parent in self._lines), None)

    def _take(self, text: str) -> bool:
        is_next = bool(self._tokens) and self._tokens[-1].text == text
        if is_next:
            self._tokens.pop()
        return is_next

    def _header(self) -> KeyPath:
        line = self._tokens[-1].line
        is_array = self._take("[")
        path = self._key(())
        del self._tokens[-1 - is_array :]
        if is_array:
            self._array_tables[path] += 1
            path = self._last_item(path)
        self._lines[path] = line
        return path

    def _last_item(self, path: KeyPath) -> KeyPath:
        """A key that goes through an array of tables means its latest item."""
        return (*path, self._array_tables[path] - 1) if path in self._array_tables else path

    def _key(self, path: KeyPath) -> KeyPath:
        while True:
            token = self._tokens.pop()
            path = (*path, _unquoted(token.text))
            self._lines.setdefault(path, token.line)
            if not self._take("."):
                return path
            path = self._last_item(path)

    def _pair(self, table: KeyPath) -> None:
        path = self._key(table)
        self._take("=")
        self._value(path)

    def _value(self, path: KeyPath) -> None:
        token = self._tokens.pop()
        self._lines.setdefault(path, token.line)
        if token.text == "[":
            index = 0
            while not self._take("]"):
                self._value((*path, index))
                self._take(",")
                index += 1
        elif token.text == "{":
            while not self._take("}"):
                self._pair(path)
                self._take(",")
        else:
            self._words.setdefault(_unquoted(token.text).strip(), []).append((path, token.line))
            self._skip_rest_of_value(token.line)

    def _skip_rest_of_value(self, line: int) -> None:
        """A float or a date is several tokens."""
        while self._tokens and self._tokens[-1].line == line and self._tokens[-1].text not in ",]}":
            self._tokens.pop()


def _tokens(document: str) -> Iterator[_Token]:
    line = 1
    for match in _TOKEN.finditer(document):
        if match["token"]:
            yield _Token(match["token"], line)
        line += match[0].count("\n")


def _unquoted(token: str) -> str:
    if "\\" in token:
        return str(tomllib.loads(f"text = {token}")["text"])
    return token[1:-1] if token[0] in "\"'" else token
