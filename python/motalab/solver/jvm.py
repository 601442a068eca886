"""The one door to the JVM, which starts on first need and lives as long as the process."""

import re
import signal
import threading
from pathlib import Path
from typing import Any

from motalab.game import MotaError

JAR = Path(__file__).with_name("solver.jar")
LEAST_JAVA = 17
_FIX = f"install a JDK {LEAST_JAVA} or newer, or point JAVA_HOME at one"
_FLAGS = (
    "-XX:+UseParallelGC",
    "-XX:MaxRAMPercentage=85",  # only an address range: searches keep to their own budgets
    "-Xms96m",
    "-Xmn32m",  # the tables are long-lived, so nearly all of the heap is for them
    "-XX:-UsePerfData",
    "-Xrs",  # signals are Python's
)

_lock = threading.Lock()
_classes: dict[str, Any] = {}


class JavaError(MotaError):
    """The solver cannot be started on this machine."""


def java_class(name: str) -> Any:
    """A public class of the solver, ready for use on the calling thread."""
    import jpype

    with _lock:
        if not _classes:
            _start()
    thread = jpype.java.lang.Thread
    if not thread.isAttached():
        thread.attachAsDaemon()
    return _classes[name]


def warm_up() -> None:
    """Start the JVM now. Raises JavaError if Java is missing or too old."""
    java_class("Job")


def _start() -> None:
    import jpype
    import jpype.config

    if not JAR.is_file():
        raise JavaError("the solver has not been built: run  pip install .  in the checkout")
    if not jpype.isJVMStarted():
        library = _find_library()
        on_main_thread = threading.current_thread() is threading.main_thread()
        handler = signal.getsignal(signal.SIGINT)
        try:
            jpype.startJVM(library, *_FLAGS, interrupt=False)
        except (OSError, RuntimeError, jpype.JVMNotSupportedException) as error:
            raise JavaError(f"Java did not start ({error}): {_FIX}") from None
        if on_main_thread and handler is not None:
            signal.signal(signal.SIGINT, handler)
        if not on_main_thread:
            # As the JVM's main thread, a pool's thread would keep the process from exiting.
            jpype.java.lang.Thread.detach()
            jpype.java.lang.Thread.attachAsDaemon()
        jpype.config.destroy_jvm = False  # at exit, do not wait for its threads
    jar = jpype.JClass("java.net.URL")(JAR.as_uri())
    loader = jpype.JClass("java.net.URLClassLoader")([jar])
    for name in ("Tower", "Job"):
        _classes[name] = jpype.JClass(f"motalab.solver.{name}", loader=loader)


def _find_library() -> str:
    import jpype

    try:
        library = str(jpype.getDefaultJVMPath())
    except (jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError):
        raise JavaError(f"the solver needs Java, and none was found: {_FIX}") from None
    releases = (folder / "release" for folder in list(Path(library).parents)[:5])
    for release in filter(Path.is_file, releases):
        stated = re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', release.read_text(errors="replace"))
        if stated and int(stated[1]) < LEAST_JAVA:
            raise JavaError(f"Java {stated[1]} in {release.parent} is too old: {_FIX}")
    return library
