"""Runs an experiment outside the window's process, and ends it together with its own workers."""

import os
import pickle
import signal
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress

from PySide6.QtCore import QObject, QProcess, QProcessEnvironment, Signal

from ssl_core.experiments import worker
from ssl_core.experiments.plan import Plan
from ssl_core.scenes.scene import Scene, Setup
from ssl_core.text import Text


class ExperimentProcess(QObject):
    progressed = Signal(int, int)
    reported = Signal(object)
    """With a curve it comes twice: first without it."""
    ended = Signal(object)
    """Why it failed, or None. It does not follow `stop`."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._process: QProcess | None = None
        self.pid = 0
        self.is_running = False

    def warm_up(self) -> None:
        """Start the process, which loads scikit-learn and then waits for its job."""
        if self._process is not None:
            return
        self._process = process = QProcess(self)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("PYTHONPATH", os.pathsep.join(sys.path))
        process.setProcessEnvironment(environment)
        if sys.platform != "win32":
            process.setUnixProcessParameters(QProcess.UnixProcessFlag.CreateNewSession)
        process.readyReadStandardOutput.connect(self._read)
        process.finished.connect(self._died)
        process.start(sys.executable, ["-P", "-m", worker.__name__])
        process.waitForStarted()
        self.pid = process.processId()  # Qt forgets it when the process dies, but its workers may live on.

    def start(self, scenes: Mapping[str, Scene], setups: Sequence[Setup], plan: Plan) -> None:
        self.warm_up()
        assert self._process is not None
        self.is_running = True
        if not self.pid:
            self._died()
            return
        self._process.write(pickle.dumps((scenes, setups, plan)))
        self._process.closeWriteChannel()

    def stop(self) -> None:
        process, self._process, self.is_running = self._process, None, False
        if process is None:
            return
        process.blockSignals(True)
        if self.pid:
            _end_family(self.pid)
        process.kill()
        process.waitForFinished()
        process.deleteLater()

    def _read(self) -> None:
        while self._process is not None and self._process.canReadLine():
            kind, *values = worker.decode(bytes(self._process.readLine().data()))
            if kind == "progress":
                self.progressed.emit(*values)
            elif kind == "report":
                self.reported.emit(*values)
            else:
                self.stop()
                self.ended.emit(values[0] if kind == "error" else None)

    def _died(self) -> None:
        self._read()
        if self._process is not None:
            said = bytes(self._process.readAllStandardError().data()).decode(errors="replace").strip()
            why = said.splitlines()[-1] if said else self._process.errorString()
            was_running = self.is_running
            self.stop()
            if was_running:
                self.ended.emit(Text("The experiment's process ended early: {why}", why=why))


def _end_family(pid: int) -> None:
    if sys.platform == "win32":
        command = ["taskkill", "/F", "/T", "/PID", str(pid)]
        subprocess.run(command, capture_output=True, creationflags=subprocess.CREATE_NO_WINDOW)
    else:
        # joblib's resource tracker outlives SIGTERM just long enough to remove its temporary files.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(pid, signal.SIGTERM)
