"""How to set each simulator up for a workload, and how to tell that it served all of it."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import workloads as drive
from workloads import Workload


@dataclass
class Simulator(ABC):
    binary: Path

    @abstractmethod
    def prepare(self, workload: Workload, seed: int, folder: Path) -> list[str]:
        """Writes the inputs into the folder where it will run, and returns its arguments."""

    @abstractmethod
    def served(self, folder: Path) -> int:
        """The workload's requests that the last run completed. Its standard output is in `stdout`."""


@dataclass
class Nandscope(Simulator):
    settings: list[str]

    def prepare(self, workload: Workload, seed: int, folder: Path) -> list[str]:
        workload.write(folder / "trace", seed)
        keys = {
            "drive.channels": drive.CHANNELS,
            "drive.ways": drive.WAYS,
            "drive.dies": drive.DIES,
            "drive.planes": drive.PLANES,
            "drive.blocks": workload.blocks,
            "drive.pages": drive.PAGES,
            "drive.page_size": f"{drive.PAGE_SIZE}B",
            "nand.t_read": f"{drive.T_READ_NS}ns",
            "nand.t_read_4k": 0,
            "nand.t_prog": f"{drive.T_PROG_NS}ns",
            "nand.t_erase": f"{drive.T_ERASE_NS}ns",
            "bus.rate": drive.RATE,
            "ftl.spare": workload.spare,
            "ftl.gc_free_blocks": workload.gc_free_blocks,
            "host.queue_depth": drive.QUEUE_DEPTH,
        }
        settings = [f"{key}={value}" for key, value in keys.items()] + self.settings
        return ["run", "--trace=trace", "--format=mqsim", "--json=-", *(f"--set={each}" for each in settings)]

    def served(self, folder: Path) -> int:
        result = json.loads((folder / "stdout").read_text())
        return 0 if result["errors"] else int(result["host"]["requests"])


class SSDsim(Simulator):
    SUBPAGE = 4 * drive.KIB

    def prepare(self, workload: Workload, seed: int, folder: Path) -> list[str]:
        workload.write(folder / "trace", seed, self.SUBPAGE)
        # Its report divides by the counts of reads and of writes, and it drains only while a line is left.
        end = workload.requests * workload.gap_ns + 10**12
        with (folder / "trace").open("a") as trace:
            trace.write(f"{end} 0 0 4 0\n{end + 10**9} 0 0 4 1\n{end + 10**12} 0 0 4 1")
        byte_ns = round(1000 / drive.RATE)
        keys = {
            "dram capacity": 0,
            "channel number": drive.CHANNELS,
            "chip number": drive.CHANNELS * drive.WAYS,
            **{f"chip number[{channel}]": drive.WAYS for channel in range(drive.CHANNELS)},
            "die number": drive.DIES,
            "plane number": drive.PLANES,
            "block number": workload.blocks,
            "page number": drive.PAGES,
            "subpage page": drive.PAGE_SIZE // self.SUBPAGE,
            "page capacity": drive.PAGE_SIZE,
            "subpage capacity": self.SUBPAGE,
            "t_R": drive.T_READ_NS,
            "t_PROG": drive.T_PROG_NS,
            "t_BERS": drive.T_ERASE_NS,
            "t_WC": byte_ns,
            "t_RC": byte_ns,
            "erase limit": 100_000,
            "address mapping": 1,
            "gc": 1,
            "overprovide": workload.spare,
            "gc hard threshold": workload.gc_free_blocks / workload.blocks,
            "scheduling algorithm": 1,
            "allocation": 1,
            "static_allocation": 1,
            "advanced command": 0,
            "queue_length": drive.QUEUE_DEPTH,
        }
        (folder / "page.parameters").write_text("".join(f"{key} = {value};\n" for key, value in keys.items()))
        (folder / "stdin").write_text("trace\n")
        (folder / "ex.out").symlink_to("/dev/null")  # Its log of every request.
        return []

    def served(self, folder: Path) -> int:
        counts = re.findall(r"request count: +(\d+)", (folder / "statistic10.dat").read_text())
        return sum(map(int, counts)) - 2


def xml(tree: Mapping[str, object]) -> str:
    return "".join(
        f"<{tag}>{xml(value) if isinstance(value, dict) else value}</{tag}>\n" for tag, value in tree.items()
    )


class MQSim(Simulator):
    def prepare(self, workload: Workload, seed: int, folder: Path) -> list[str]:
        workload.write(folder / "trace", seed)
        flash = {
            "Flash_Technology": "MLC",
            "CMD_Suspension_Support": "NONE",
            **{f"Page_Read_Latency_{page}": drive.T_READ_NS for page in ("LSB", "CSB", "MSB")},
            **{f"Page_Program_Latency_{page}": drive.T_PROG_NS for page in ("LSB", "CSB", "MSB")},
            "Block_Erase_Latency": drive.T_ERASE_NS,
            "Die_No_Per_Chip": drive.DIES,
            "Plane_No_Per_Die": drive.PLANES,
            "Block_No_Per_Plane": workload.blocks,
            "Page_No_Per_Block": drive.PAGES,
            "Page_Capacity": drive.PAGE_SIZE,
        }
        device = {
            "Enabled_Preconditioning": "false",
            "HostInterface_Type": "NVME",
            "IO_Queue_Depth": 65535,
            "Queue_Fetch_Size": drive.QUEUE_DEPTH,
            "Ideal_Mapping_Table": "true",
            "Plane_Allocation_Scheme": "CWDP",
            "Transaction_Scheduling_Policy": "PRIORITY_OUT_OF_ORDER",
            "Overprovisioning_Ratio": workload.spare,
            "GC_Exec_Threshold": workload.gc_free_blocks / workload.blocks,
            "GC_Block_Selection_Policy": "GREEDY",
            "Preemptible_GC_Enabled": "false",
            "Static_Wearleveling_Enabled": "false",
            "Flash_Channel_Count": drive.CHANNELS,
            "Channel_Transfer_Rate": drive.RATE,
            "Chip_No_Per_Channel": drive.WAYS,
            "Flash_Parameter_Set": flash,
        }
        units = {"Channel": drive.CHANNELS, "Chip": drive.WAYS, "Die": drive.DIES, "Plane": drive.PLANES}
        flow = {
            "Priority_Class": "HIGH",
            "Device_Level_Data_Caching_Mode": "TURNED_OFF",
            **{f"{unit}_IDs": ",".join(map(str, range(count))) for unit, count in units.items()},
            "Initial_Occupancy_Percentage": 0,
            "File_Path": "trace",
            "Percentage_To_Be_Executed": 100,
            "Relay_Count": 1,
            "Time_Unit": "NANOSECOND",
        }
        host = {"PCIe_Lane_Bandwidth": 1, "PCIe_Lane_Count": 4}
        (folder / "drive.xml").write_text(
            xml({"Execution_Parameter_Set": {"Host_Parameter_Set": host, "Device_Parameter_Set": device}})
        )
        (folder / "flows.xml").write_text(
            xml({"MQSim_IO_Scenarios": {"IO_Scenario": {"IO_Flow_Parameter_Set_Trace_Based": flow}}})
        )
        return ["-i", "drive.xml", "-w", "flows.xml"]

    def served(self, folder: Path) -> int:
        return sum(map(int, re.findall(r"requests serviced:(\d+)", (folder / "stdout").read_text())))
