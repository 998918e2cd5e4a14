"""One gzip stream, compressed on several threads. Their number does not change its bytes."""

import struct
import zlib
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor

LEVEL = 4  # As CANN's packages have it: higher levels cost much time and save little.
CHUNK_BYTES = 2**18
WINDOW_BYTES = 2**zlib.MAX_WBITS
MAX_THREADS = 16  # More would outrun the reader, and only hold memory.

HEADER = b"\x1f\x8b\x08\x00\x00\x00\x00\x00\x00\x03"  # Deflate, with no name and no date.
LAST_BLOCK = b"\x03\x00"


def gzipped(pieces: Iterable[bytes], threads: int) -> Iterator[bytes]:
    threads = min(threads, MAX_THREADS)
    checksum, size, window = 0, 0, b""
    pending: deque[Future[bytes]] = deque()
    yield HEADER
    with ThreadPoolExecutor(threads) as pool:
        for chunk in _chunks(pieces):
            pending.append(pool.submit(_deflate, chunk, window))
            checksum, size = zlib.crc32(chunk, checksum), size + len(chunk)
            window = chunk[-WINDOW_BYTES:]
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        yield from (future.result() for future in pending)
    yield LAST_BLOCK + struct.pack("<II", checksum, size % 2**32)


def _chunks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    buffer = bytearray()
    for piece in pieces:
        buffer += piece
        while len(buffer) >= CHUNK_BYTES:
            yield bytes(buffer[:CHUNK_BYTES])
            del buffer[:CHUNK_BYTES]
    yield bytes(buffer)


def _deflate(chunk: bytes, window: bytes) -> bytes:
    """Blocks that may refer back into `window`, and end on a byte, so that others can follow."""
    compressor = zlib.compressobj(LEVEL, wbits=-zlib.MAX_WBITS, zdict=window)
    return compressor.compress(chunk) + compressor.flush(zlib.Z_SYNC_FLUSH)
