"""The one door to the JVM, which starts on first need and lives as long as the process."""

import atexit
import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from motalab.game import MotaError

JAR = Path(__file__).with_name("solver.jar")
LEAST_JAVA = 17
_FIX = f"install a JDK {LEAST_JAVA} or newer, or point JAVA_HOME at one"
_LIBRARIES = ("lib/server/libjvm.so", "lib/server/libjvm.dylib", "bin/server/jvm.dll")
_FLAGS = (
    "-XX:+UseParallelGC",
    "-XX:MaxRAMPercentage=85",  # only an address range: searches keep to their own budgets
    "-Xms96m",
    "-Xmn32m",  # the tables are long-lived, so nearly all of the heap is for them
    "-XX:-UsePerfData",
    "-XX:+IgnoreUnrecognizedVMOptions",  # not every system or JVM has the next four
    "-XX:+UseTransparentHugePages",
    # Smaller compilations end sooner, which halves the time of a short search.
    "-XX:FreqInlineSize=50",
    "-XX:InlineSmallCode=1000",
    "-XX:LoopUnrollLimit=0",
    "--enable-native-access=ALL-UNNAMED",  # Java 24 and later warn about JPype without it
    "-Xrs",  # signals are Python's, so Ctrl-C raises KeyboardInterrupt and the JVM lives on
)


class JavaError(MotaError):
    """The solver cannot be started on this machine."""


class _Starter(threading.Thread):
    """Starts the JVM on a thread of its own, where Ctrl-C cannot leave it half started."""

    def __init__(self) -> None:
        super().__init__(name="motalab-jvm", daemon=False)
        self.classes: dict[str, Any] = {}
        self.failure: Exception | None = None
        self.done = threading.Event()

    def run(self) -> None:
        try:
            self.classes = _load_classes()
        except Exception as error:  # raised again in every caller
            self.failure = error
        self.done.set()


_lock = threading.Lock()
_starter: _Starter | None = None


def java_class(name: str) -> Any:
    """A public class of the solver, for use on any thread."""
    global _starter
    with _lock:
        if _starter is None or _starter.failure:
            _import_jpype()
            _starter = _Starter()
            _starter.start()
        starter = _starter
    starter.done.wait()
    if starter.failure:
        raise starter.failure
    return starter.classes[name]


def warm_up() -> None:
    """Start the JVM now. Raises JavaError if Java is missing or too old."""
    java_class("Job")


def _import_jpype() -> None:
    """JPype imports NumPy if it can, which takes a tenth of a second; we pass it no such arrays."""
    hide = "numpy" not in sys.modules and threading.active_count() == 1
    if hide:
        sys.modules["numpy"] = None  # type: ignore[assignment]
    try:
        import jpype  # noqa: F401
    finally:
        if hide:
            del sys.modules["numpy"]


def _load_classes() -> dict[str, Any]:
    # Classes are named through JClass: `jpype.java` would first index the whole JDK.
    import jpype

    if not JAR.is_file():
        raise JavaError("the solver has not been built: run  pip install .  in the checkout")
    if not jpype.isJVMStarted():
        _start()
    try:
        jar = jpype.JClass("java.net.URL")(JAR.as_uri())
        loader = jpype.JClass("java.net.URLClassLoader")([jar])
        return {
            name: jpype.JClass(f"motalab.solver.{name}", loader=loader) for name in ("Tower", "Job")
        }
    except jpype.JException as error:
        raise JavaError(f"this Java cannot load the solver ({error}): {_FIX}") from None
    finally:
        # The thread that starts a JVM is no daemon. JPype attaches all later ones as daemons.
        jpype.JClass("java.lang.Thread").detach()


def _start() -> None:
    import jpype
    import jpype.config

    library = _find_library()
    _require_recent(library)
    try:
        with _paths_in_utf8(f"{JAR}{jpype.__file__}{library}"):
            jpype.startJVM(str(library), *_FLAGS, classpath=[], interrupt=False)
    except (OSError, RuntimeError, jpype.JVMNotSupportedException) as error:
        raise JavaError(f"Java did not start ({error}): {_FIX}") from None
    jpype.config.destroy_jvm = False  # at exit, do not wait for the JIT compiler
    # This thread calls Python after each Java GC, which aborts a Python that is shutting down.
    atexit.register(jpype.JClass("org.jpype.ref.JPypeReferenceQueue").getInstance().stop)


@contextmanager
def _paths_in_utf8(paths: str) -> Iterator[None]:
    """A JVM takes the encoding of paths from the locale at its start, and "C" means ASCII."""
    if paths.isascii() or sys.getfilesystemencoding() != "utf-8":
        yield
        return
    before = os.environ.get("LC_ALL")
    os.environ["LC_ALL"] = "C.UTF-8"
    try:
        yield
    finally:
        if before is None:
            del os.environ["LC_ALL"]
        else:
            os.environ["LC_ALL"] = before


def _find_library() -> Path:
    """From JAVA_HOME, else the `java` on PATH, as the build does; else where JPype looks."""
    import jpype

    home = os.environ.get("JAVA_HOME")
    if not home and (java := shutil.which("java")):
        home = str(Path(java).resolve().parent.parent)
    for library in (Path(home, name) for name in _LIBRARIES) if home else ():
        if library.is_file():
            return library
    with suppress(jpype.JVMNotFoundException, jpype.JVMNotSupportedException, OSError):
        return Path(jpype.getDefaultJVMPath())
    raise JavaError(f"the solver needs Java, and none was found: {_FIX}")


def _require_recent(library: Path) -> None:
    releases = (folder / "release" for folder in library.parents[:5])
    for release in filter(Path.is_file, releases):
        stated = re.search(r'JAVA_VERSION="(?:1\.)?(\d+)', release.read_text(errors="replace"))
        if stated and int(stated[1]) < LEAST_JAVA:
            raise JavaError(f"Java {stated[1]} in {release.parent} is too old: {_FIX}")
