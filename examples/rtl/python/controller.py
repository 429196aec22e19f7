"""A small controller for faults.py to test, which stands for yours. It drives board.v in SDR mode 5.

It keeps sectors of 512 bytes, one in each page, with a Hamming code that mends one bit and a CRC that
detects more. A sector's newest good copy counts, so a write that fails or is cut short loses nothing older.
"""

import zlib
from typing import Any

from cocotb.triggers import RisingEdge, Timer

SECTOR, PAGE, PAGES_PER_BLOCK, BLOCKS = 512, 2048, 64, 4
RECORD = SECTOR + 5  # The sector, its number and a CRC.


def syndrome(data: bytes) -> int:
    """The positions of all ones, XORed together, and above them their parity."""
    code = 0
    for position in range(8 * len(data)):
        if data[position // 8] >> position % 8 & 1:
            code ^= position | 0x8000
    return code


def decode(stored: bytes) -> bytes | None:
    """The record, mended if need be, or None."""
    record = bytearray(stored[:RECORD])
    error = syndrome(stored[:RECORD]) ^ int.from_bytes(stored[RECORD:], "little")
    for flip in (False, True):
        if flip and error & 0x8000 and (error & 0x7FFF) < 8 * RECORD:
            record[(error & 0x7FFF) // 8] ^= 1 << error % 8
        if zlib.crc32(record[:-4]).to_bytes(4, "little") == record[-4:]:
            return bytes(record)
    return None


class Controller:
    def __init__(self, board: Any) -> None:
        self.board = board
        self.rows: dict[int, int] = {}  # Where each sector is.
        self.free: list[int] = []

    async def mount(self) -> None:
        """Resets the part, and finds its bad blocks and its sectors."""
        self.board.ce_n.value = 0
        await self._confirm(0xFF)
        self.rows, self.free = {}, []
        for first in range(0, BLOCKS * PAGES_PER_BLOCK, PAGES_PER_BLOCK):
            if await self._read(first, 1, column=PAGE) != b"\xff":
                continue
            for row in range(first, first + PAGES_PER_BLOCK):
                stored = await self._read(row, RECORD + 2)
                if set(stored) == {0xFF}:
                    self.free += range(row, first + PAGES_PER_BLOCK)
                    break
                self.free = []  # Writes go on after the last page in use, so a later row is a newer copy.
                if record := decode(stored):
                    self.rows[record[SECTOR]] = row

    async def write(self, sector: int, data: bytes) -> None:
        record = data + bytes([sector])
        record += zlib.crc32(record).to_bytes(4, "little")
        while True:
            row = self.free.pop(0)
            await self._open(0x80, row)
            for byte in record + syndrome(record).to_bytes(2, "little"):
                await self._latch(byte)
            await self._confirm(0x10)
            await self._latch(0x70, cle=1)
            if not (await self._bytes_out(1))[0] & 1:
                self.rows[sector] = row
                return
            self.free = [other for other in self.free if other // PAGES_PER_BLOCK != row // PAGES_PER_BLOCK]

    async def read(self, sector: int) -> bytes | None:
        record = decode(await self._read(self.rows[sector], RECORD + 2))
        return record and record[:SECTOR]

    async def _read(self, row: int, count: int, column: int = 0) -> bytes:
        await self._open(0x00, row, column)
        await self._confirm(0x30)
        return await self._bytes_out(count)

    async def _open(self, opcode: int, row: int, column: int = 0) -> None:
        await self._latch(opcode, cle=1)
        for byte in (row << 16 | column).to_bytes(4, "little"):
            await self._latch(byte, ale=1)
        await Timer(70, "ns")  # tADL

    async def _confirm(self, opcode: int) -> None:
        await Timer(20, "ns")
        await self._latch(opcode, cle=1)
        await RisingEdge(self.board.rb_n)

    async def _latch(self, byte: int, cle: int = 0, ale: int = 0) -> None:
        board = self.board
        board.cle.value, board.ale.value, board.out.value, board.we_n.value = cle, ale, byte, 0
        await Timer(10, "ns")
        board.we_n.value = 1
        await Timer(10, "ns")
        board.cle.value, board.ale.value, board.out.value = 0, 0, "z" * 8

    async def _bytes_out(self, count: int) -> bytes:
        data = bytearray()
        await Timer(80, "ns")  # tWHR and tRR
        for _ in range(count):
            self.board.re_n.value = 0
            await Timer(10, "ns")
            self.board.re_n.value = 1
            await Timer(10, "ns")
            data.append(int(self.board.dq.value))
        await Timer(100, "ns")  # tRHW
        return bytes(data)
