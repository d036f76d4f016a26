"""Tells the radio whether the connection is metered. It needs Qt's loop, but no screen."""

from PySide6.QtCore import QCoreApplication, QMetaObject, Qt
from PySide6.QtNetwork import QNetworkInformation

from rlradio.app.program import Program
from rlradio.radio import commands as cmd


def report_metering(program: Program) -> None:
    """This is what lets the radio connect."""
    network = _network()
    program.send(cmd.SetMetered(bool(network and network.isMetered())))


def run_until_ended(program: Program, application: QCoreApplication) -> None:
    def leave(_: object) -> None:
        QMetaObject.invokeMethod(application, "quit", Qt.ConnectionType.QueuedConnection)

    def report_change(metered: bool) -> None:
        if program.status.metered is not None:
            program.send(cmd.SetMetered(metered))

    if network := _network():
        network.isMeteredChanged.connect(report_change)
    program.ended.add_done_callback(leave)
    application.exec()


def run_without_window(program: Program) -> None:
    application = QCoreApplication([])
    report_metering(program)
    run_until_ended(program, application)


def _network() -> QNetworkInformation | None:
    known = QNetworkInformation.loadBackendByFeatures(QNetworkInformation.Feature.Metered)
    return QNetworkInformation.instance() if known else None
