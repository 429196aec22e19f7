"""Controls the pin-driven part from a cocotb test. Put `nandscope rtl folder` on PYTHONPATH."""

import ctypes
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

# The simulator has loaded this library already, so these calls reach its parts.
_library = ctypes.CDLL(str(Path(__file__).with_name("libnandscope_rtl.so")))
_library.nandscope_nand_find.restype = ctypes.c_void_p
_library.nandscope_nand_report.restype = ctypes.c_char_p


class Transaction(NamedTuple):
    """A command with its address, a confirm, a burst or a status byte. What it does not have is -1."""

    time: int  # In picoseconds.
    name: str
    opcode: int
    die: int
    row: int
    column: int
    bytes: int
    status: int


class _Fields(ctypes.Structure):
    _fields_ = (("time", ctypes.c_longlong), ("name", ctypes.c_char_p), ("numbers", ctypes.c_int * 6))


_Callback = ctypes.CFUNCTYPE(None, ctypes.POINTER(_Fields), ctypes.c_void_p)
_callbacks = []  # The library calls them until the simulation ends.


class Nand:
    """An instance of nandscope_nand, as in Nand(dut.flash). Make it once some time has passed."""

    def __init__(self, instance: Any) -> None:
        self._instance = instance
        self._part = ctypes.c_void_p(_library.nandscope_nand_find(instance._path.encode()))
        if not self._part:
            raise LookupError(f"{instance._path} is no part, or has not started: await a Timer first")

    def _call(self, name: str, *arguments: object) -> int:
        result = int(getattr(_library, f"nandscope_nand_{name}")(self._part, *arguments))
        if result < 0:
            raise ValueError(_library.nandscope_nand_report(self._part).decode())
        return result

    def _step(self) -> None:
        self._instance.calls.value = int(self._instance.calls.value) + 1

    def violations(self) -> int:
        return self._call("violations")

    def page_bytes(self) -> int:
        return self._call("page_bytes")

    def read_byte(self, row: int, column: int) -> int:
        return self._call("read_byte", row, column)

    def write_byte(self, row: int, column: int, value: int) -> None:
        self._call("write_byte", row, column, value)

    def read_page(self, row: int) -> bytes:
        page = ctypes.create_string_buffer(self.page_bytes())
        self._call("read_page", row, page)
        return page.raw

    def write_page(self, row: int, data: bytes) -> None:
        self._call("write_page", row, bytes(data), len(data))

    def flip_bit(self, row: int, column: int, bit: int) -> None:
        self._call("flip_bit", row, column, bit)

    def fail_next_program(self, row: int) -> None:
        self._call("fail_next_program", row)

    def fail_next_erase(self, row: int) -> None:
        self._call("fail_next_erase", row)

    def mark_bad(self, row: int) -> None:
        self._call("mark_bad", row)

    def power_off(self) -> None:
        self._call("power_off")
        self._step()

    def power_on(self) -> None:
        self._call("power_on")
        self._step()

    def on_transaction(self, callback: Callable[[Transaction], object]) -> None:
        def relay(fields: Any, _: object) -> None:
            callback(Transaction(fields[0].time, fields[0].name.decode(), *fields[0].numbers))

        _callbacks.append(_Callback(relay))
        _library.nandscope_nand_on_transaction(self._part, _callbacks[-1], None)
