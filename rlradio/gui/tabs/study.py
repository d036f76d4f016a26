"""The Study tab: where the participant is, the survey, handing back and withdrawing."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from rlradio.gui.buttons import Button, Look
from rlradio.gui.forms import Form, confirm, pick_target
from rlradio.gui.labels import STRETCH, Part, Text, column, row, scrolling
from rlradio.gui.link import Link
from rlradio.gui.tabs.page import Blank, Page
from rlradio.gui.theme import font
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.research.study.participation import SCALE, Participation, Stage, Step
from rlradio.words import counted


class StudyPage(Page):
    def __init__(self, link: Link, study: Callable[[], tuple[Participation, Stage] | None]) -> None:
        super().__init__(link)
        self._study = study
        self._survey = Button("Answer the survey", self._ask_survey, look=Look.PRIMARY)
        self._finish = Button(
            "Save the file to hand back…", self._hand_back, "export", Look.PRIMARY
        )
        self._early = Button("Hand back what there is…", self._hand_back, "export", Look.QUIET)
        withdraw = Button("Withdraw…", self._withdraw, look=Look.QUIET)
        self._where = Blank(self._survey, self._finish)
        self.tools.setLayout(row(STRETCH, self._early, withdraw, gap=0))
        self.setLayout(column(self._where))

    def refresh(self) -> None:
        if now := self._study():
            study, stage = now
            self._where.say(shortened(study.title, 80), stage.sentence)
            self._survey.setVisible(stage.step is Step.SURVEY)
            self._finish.setVisible(stage.step is Step.FINISHED)
            self._early.setVisible(stage.step is not Step.FINISHED)

    def _look_again(self) -> None:
        """Not on the GUI thread."""
        self.link.send_and_wait(cmd.Reopen())

    def _ask_survey(self) -> None:
        if not (now := self._study()):
            return
        study, groups, parts = now[0], list[QButtonGroup](), list[Part]()
        for statement in study.statements:
            choices = [QRadioButton(words) for words in SCALE]
            groups.append(group := QButtonGroup(choices[0]))
            for answer, choice in enumerate(choices, 1):
                choice.setAccessibleDescription(statement)
                group.addButton(choice, answer)
            parts += [Text(statement, face=font(bold=True), wrap=True), row(*choices, STRETCH), 8]

        def submit(form: Form) -> None:
            answers = [group.checkedId() if group.checkedButton() else None for group in groups]

            def answer() -> str:
                study.answer_survey(answers)
                self._look_again()
                return f"Thank you. {study.stage().sentence}"

            self.link.write(answer, form.finish, form.refuse)

        sheet = scrolling(column(*parts, STRETCH, gap=6))
        sheet.setMinimumHeight(min(72 * len(groups), 400))
        hint = Text("Leave out any that you would rather not answer.", "muted")
        title = f"How was phase {now[1].phase}?"
        Form(self, self.link, title, hint, sheet, verb="Save", submit=submit, width=680)

    def _hand_back(self) -> None:
        if not (now := self._study()):
            return
        study = now[0]

        def saving(file: Path) -> str:
            count, contact = study.hand_back(file), study.protocol.contact or "the researcher"
            self._look_again()
            return f"Saved {counted(count, 'play')} in {file}. Please send it to {contact}."

        def save(file: Path) -> None:
            self.link.write(lambda: saving(file), lambda said: self.link.say(said, stays=True))

        pick_target(self, "Save the file to hand back", study.file_name, {"zip": "Zip"}, save)

    def _withdraw(self) -> None:
        if not (now := self._study()):
            return

        def leave(form: Form) -> None:
            said = "You have withdrawn, and the study’s data is deleted from this computer."
            self.link.write(
                lambda: now[0].withdraw(self._look_again), lambda _: form.finish(said), form.refuse
            )

        detail = (
            "All that the study recorded is deleted from this computer. Your own radio is kept."
        )
        confirm(self, self.link, f"Withdraw from {now[0].title}?", detail, "Withdraw", leave)
