#!/usr/bin/env python3
"""Tests a controller's ECC, its handling of bad blocks and a power loss, by steering the part from cocotb 2.

Run this file, with nandscope on the PATH and `nandscope rtl folder` on PYTHONPATH.
"""

import random
import subprocess
import sys
from pathlib import Path
from typing import Any

import cocotb
from cocotb.triggers import FallingEdge, Timer
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner
from controller import PAGES_PER_BLOCK, SECTOR, Controller
from nandscope import Nand, Transaction

OLD, NEW = (random.Random(seed).randbytes(SECTOR) for seed in (1, 2))


async def power_up(board: Any) -> tuple[Nand, Controller]:
    await Timer(100, "ns")
    flash, controller = Nand(board.flash), Controller(board)
    flash.power_off()
    flash.power_on()
    await controller.mount()
    return flash, controller


@cocotb.test()
async def ecc_mends_one_bit_and_refuses_two(board: Any) -> None:
    flash, controller = await power_up(board)
    await controller.write(0, OLD)
    row = controller.rows[0]
    assert flash.read_page(row)[:SECTOR] == OLD
    flash.flip_bit(row, 100, 3)
    assert await controller.read(0) == OLD
    flash.flip_bit(row, 400, 6)
    assert await controller.read(0) is None


@cocotb.test()
async def writes_go_round_a_failure_and_a_bad_block(board: Any) -> None:
    flash, controller = await power_up(board)
    flash.mark_bad(PAGES_PER_BLOCK)
    await controller.mount()
    failing = controller.free[0]
    flash.fail_next_program(failing)
    seen: list[Transaction] = []
    flash.on_transaction(seen.append)
    await controller.write(1, OLD)
    assert [each.row for each in seen if each.name == "program"] == [failing, 2 * PAGES_PER_BLOCK]
    assert await controller.read(1) == OLD


@cocotb.test()
async def a_power_loss_keeps_the_old_data(board: Any) -> None:
    flash, controller = await power_up(board)
    await controller.write(2, OLD)
    row = controller.free[0]
    writing = cocotb.start_soon(controller.write(2, NEW))
    await FallingEdge(board.rb_n)
    await Timer(100, "us")  # Half of tPROG.
    writing.cancel()
    flash.power_off()

    flash, controller = await power_up(board)
    assert flash.read_page(row)[:SECTOR] not in (NEW, b"\xff" * SECTOR)
    assert await controller.read(2) == OLD
    assert flash.violations() == 0


if __name__ == "__main__":
    part = subprocess.check_output(["nandscope", "rtl", "icarus"], text=True).split()
    runner = get_runner("icarus")
    runner.build(
        sources=[Path(__file__).with_name("board.v")],
        hdl_toplevel="board",
        build_args=part,
        parameters={"CONFIG": '"slc-1g sdr5"'},
        always=True,
    )
    _, failures = get_results(runner.test(test_module="faults", hdl_toplevel="board"))
    sys.exit(failures)
