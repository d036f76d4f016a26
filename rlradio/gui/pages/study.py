"""The Study page: where the participant is, the survey, handing back and withdrawing."""

from pathlib import Path

from PySide6.QtWidgets import QButtonGroup, QRadioButton

from rlradio.gui.dialogs.form import Form, confirm, pick_file, pick_target
from rlradio.gui.pages.page import EmptyState, Page
from rlradio.gui.state.client import RadioClient
from rlradio.gui.state.study import StudyWatcher
from rlradio.gui.theme import font
from rlradio.gui.widgets.buttons import Button, Look
from rlradio.gui.widgets.labels import Label
from rlradio.gui.widgets.layouts import STRETCH, Part, column, row, scrolling
from rlradio.gui.words import shortened
from rlradio.radio import commands as cmd
from rlradio.research.study.participation import SCALE, Step
from rlradio.words import counted


class StudyPage(Page):
    def __init__(self, client: RadioClient, study: StudyWatcher) -> None:
        super().__init__(client)
        self._study = study
        self._survey = Button("Answer the survey", self._ask_survey, look=Look.PRIMARY)
        self._finish = Button(
            "Save the file to hand back…", self._hand_back, "export", Look.PRIMARY
        )
        self._early = Button("Hand back what there is…", self._hand_back, "export", Look.QUIET)
        withdraw = Button("Withdraw…", self._withdraw, look=Look.QUIET)
        self._policy = Button(
            "Open the researcher’s file…", self._take_policy, "import", Look.PRIMARY
        )
        self._where = EmptyState("study", self._survey, self._policy, self._finish)
        self.arrange("Study", [self._early, withdraw], self._where)
        study.changed.connect(self.refresh)

    def refresh(self) -> None:
        if now := self._study.current:
            study, stage = now
            self._where.show_text(shortened(study.title, 80), stage.sentence)
            self._survey.setVisible(stage.step is Step.SURVEY)
            self._policy.setVisible(stage.step is Step.WAITING)
            self._finish.setVisible(stage.step is Step.FINISHED)
            self._early.setVisible(stage.step is not Step.FINISHED)

    def _reopen_radio(self) -> None:
        """Not on the GUI thread."""
        self.client.send_and_wait(cmd.Reopen())

    def _ask_survey(self) -> None:
        if not (now := self._study.current):
            return
        study, groups, parts = now[0], list[QButtonGroup](), list[Part]()
        for statement in study.statements:
            choices = [QRadioButton(words) for words in SCALE]
            groups.append(group := QButtonGroup(choices[0]))
            for answer, choice in enumerate(choices, 1):
                choice.setAccessibleDescription(statement)
                group.addButton(choice, answer)
            parts += [Label(statement, face=font(bold=True), wrap=True), row(*choices, STRETCH), 8]

        def submit(form: Form) -> None:
            answers = [group.checkedId() if group.checkedButton() else None for group in groups]

            def answer() -> str:
                study.answer_survey(answers)
                self._reopen_radio()
                return f"Thank you. {study.stage().sentence}"

            self.client.write(answer, form.finish, form.refuse)

        sheet = scrolling(column(*parts, STRETCH, gap=6))
        sheet.setMinimumHeight(min(72 * len(groups), 400))
        hint = Label("Leave out any that you would rather not answer.", "muted")
        title = f"How was phase {now[1].phase}?"
        Form(self, self.client, title, hint, sheet, verb="Save", submit=submit, width=680)

    def _take_policy(self) -> None:
        if not (now := self._study.current):
            return
        study = now[0]

        def taking(file: Path) -> str:
            study.take_policy(file)
            self._reopen_radio()
            return study.stage().sentence

        def take(file: Path) -> None:
            self.client.write(lambda: taking(file), self.client.tell)

        pick_file(self, "Open the researcher’s file", "Policies (*.json)", take)

    def _hand_back(self) -> None:
        if not (now := self._study.current):
            return
        study = now[0]

        def saving(file: Path) -> str:
            count, contact = study.hand_back(file), study.protocol.contact or "the researcher"
            self._reopen_radio()
            return f"Saved {counted(count, 'play')} in {file}. Please send it to {contact}."

        def save(file: Path) -> None:
            self.client.write(lambda: saving(file), self.client.tell)

        pick_target(self, "Save the file to hand back", study.file_name, {"zip": "Zip"}, save)

    def _withdraw(self) -> None:
        if not (now := self._study.current):
            return

        def leave(form: Form) -> None:
            said = "You have withdrawn, and the study’s data is deleted from this computer."
            self.client.write(
                lambda: now[0].withdraw(self._reopen_radio),
                lambda _: form.finish(said),
                form.refuse,
            )

        detail = (
            "All that the study recorded is deleted from this computer. Your own radio is kept."
        )
        confirm(self, self.client, f"Withdraw from {now[0].title}?", detail, "Withdraw", leave)
