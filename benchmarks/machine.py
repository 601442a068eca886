"""One line about the machine, for the head of every page in results/."""

import os
import platform
import subprocess
from pathlib import Path

import psutil


def describe() -> str:
    """The CPU model, cores, memory, and the versions of Python and Java."""
    memory = psutil.virtual_memory().total / 2**30
    return (
        f"{_cpu()}, {_cores()} cores, {memory:.0f} GB, {platform.system()}, "
        f"Python {platform.python_version()}, {_java()}"
    )


def _cpu() -> str:
    info = Path("/proc/cpuinfo")
    for line in info.read_text().splitlines() if info.exists() else []:
        if line.startswith("model name"):
            return " ".join(line.partition(":")[2].split())
    return platform.processor() or platform.machine()


def _cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _java() -> str:
    home = os.environ.get("JAVA_HOME")
    java = str(Path(home, "bin", "java")) if home else "java"
    shown = subprocess.run([java, "--version"], capture_output=True, text=True, check=True)
    return "Java " + shown.stdout.split()[1]


if __name__ == "__main__":
    print(describe())
