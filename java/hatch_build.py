"""Puts the compiled solver and our floors into the package, so that users need no Gradle."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


def _jdk_tool(name: str) -> str:
    home = os.environ.get("JAVA_HOME")
    tool = (home and shutil.which(name, path=Path(home, "bin"))) or shutil.which(name)
    if not tool:
        raise RuntimeError(f"`{name}` was not found: install a JDK 17 or newer, or set JAVA_HOME")
    return tool


class SolverHook(BuildHookInterface[Any]):
    """Compiles `java/solver` into `motalab/solver/solver.jar`."""

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if self.target_name != "wheel":
            return
        root = Path(self.root)
        jar = "python/motalab/solver/solver.jar"
        # Java's tools get relative paths only: they garble others in some locales.
        with tempfile.TemporaryDirectory() as work:
            shutil.copytree(root / "java/solver/src/main/java", Path(work, "src"))
            sources = sorted(str(path.relative_to(work)) for path in Path(work).rglob("*.java"))
            javac = [_jdk_tool("javac"), "--release", "17", "-encoding", "UTF-8", "-d", "classes"]
            if subprocess.run([*javac, *sources], cwd=work, check=False).returncode:
                raise RuntimeError("the solver did not compile: it needs a JDK 17 or newer")
            pack = [_jdk_tool("jar"), "--create", "--file", "solver.jar", "-C", "classes", "."]
            subprocess.run(pack, cwd=work, check=True)
            shutil.copyfile(Path(work, "solver.jar"), root / jar)
        build_data["artifacts"].append(jar)
        if version != "editable":
            build_data["force_include"]["floors"] = "motalab/floors"
