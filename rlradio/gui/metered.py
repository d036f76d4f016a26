"""Tells the radio whether the connection is metered. It needs Qt's loop, but no screen."""

from PySide6.QtCore import QCoreApplication, QMetaObject, Qt
from PySide6.QtNetwork import QNetworkInformation

from rlradio.app.program import Program
from rlradio.radio import commands as cmd


def report_metering(program: Program) -> None:
    """The first report is what lets the radio connect."""

    def report(metered: bool) -> None:
        program.send(cmd.SetMetered(metered))

    known = QNetworkInformation.loadBackendByFeatures(QNetworkInformation.Feature.Metered)
    if known and (network := QNetworkInformation.instance()):
        network.isMeteredChanged.connect(report)
        report(network.isMetered())
    else:
        report(False)


def run_until_ended(program: Program, application: QCoreApplication) -> None:
    def leave(_: object) -> None:
        QMetaObject.invokeMethod(application, "quit", Qt.ConnectionType.QueuedConnection)

    program.ended.add_done_callback(leave)
    application.exec()


def run_without_window(program: Program) -> None:
    application = QCoreApplication([])
    report_metering(program)
    run_until_ended(program, application)
