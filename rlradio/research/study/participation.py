"""Taking part in a study. It has folders and a database of its own, so the listener's data is
untouched and withdrawing deletes all of it. Every launch imports this: keep it light."""

import hashlib
import secrets
import shutil
import tempfile
from collections.abc import Callable, Sequence
from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rlradio.errors import RadioError
from rlradio.files import replacing
from rlradio.paths import Paths
from rlradio.radio.rules import Rules
from rlradio.research.study.consent import consent_text
from rlradio.research.study.protocol import Arm, Protocol, parse_protocol, read_protocol
from rlradio.research.study.record import SCALE, Record, Survey, checked_answers, parse_record
from rlradio.research.study.schedule import Stage, Step, stage_at
from rlradio.settings import change_settings, load_settings, read_policy

__all__ = ["SCALE", "Participation", "Stage", "Step", "consent_text", "join", "read_protocol"]

RECORD, PROTOCOL, WITHDRAWN = "record.json", "protocol.toml", ".withdrawn"
COMFORTS = (
    *("volume", "output_device", "shelf_mb", "data_saver", "daily_cap_mb"),
    *("notifications", "theme", "welcomed"),
)
"""The listener's settings that carry over, since they do not bear on what is chosen."""


class Participation:
    def __init__(self, folder: Path) -> None:
        self.folder, self.paths = folder, Paths.under(folder)
        self.record = self._stored_record()
        self.protocol = parse_protocol((folder / PROTOCOL).read_text("utf-8"), folder / PROTOCOL)
        self.title, self.statements = self.protocol.title, self.protocol.statements

    @classmethod
    def current(cls, own: Paths) -> "Participation | None":
        """The study joined last."""
        # A radio that was playing at the withdrawal may have held files open, or written more.
        for note in own.studies.glob(f"*{WITHDRAWN}"):
            shutil.rmtree(note.with_suffix(""), ignore_errors=True)
        joined = [cls(record.parent) for record in own.studies.glob(f"[!.]*/{RECORD}")]
        return max(joined, key=lambda each: each.record.consented_at, default=None)

    def stage(self, now: datetime | None = None) -> Stage:
        return stage_at(self.protocol, self.record, now or datetime.now(UTC))

    def rules(self, now: datetime | None = None) -> Rules | None:
        """None outside a listening phase, when the listener's own radio plays."""
        stage = self.stage(now)
        if stage.step is not Step.LISTENING:
            return None
        index = self.record.arms.index(self.record.order[stage.phase - 1])
        arm = self.protocol.arms[index]
        switches: dict[str, Any] = self.protocol.switches
        return Rules(
            agent=arm.agent,
            policy=self._policy(index),
            explore=arm.explore,
            explore_all=arm.explore_all,
            options=arm.options_with(_model_copy(self.folder, index, arm)),
            freedom=arm.freedom,
            phase=str(stage.phase),
            blind=True,
            **switches,
        )

    def answer_survey(self, answers: Sequence[int | None], now: datetime | None = None) -> None:
        """One answer for each of `statements`: 1 to 5 on SCALE, or None for no answer."""
        now = now or datetime.now(UTC)
        self.record = self._stored_record()  # The window and the command line may both be open.
        self.check_survey_due(now)
        survey = Survey(now, checked_answers(list(answers), len(self.statements)))
        self._change(surveys=[*self.record.surveys, survey])

    def check_survey_due(self, now: datetime | None = None) -> None:
        if (stage := self.stage(now)).step is not Step.SURVEY:
            raise RadioError(f"No survey is due. {stage.sentence}")

    def take_policy(self, file: Path, now: datetime | None = None) -> None:
        """Start the phases still to come from a policy that the researcher has sent."""
        from rlradio.learning import make_agent

        now = now or datetime.now(UTC)
        self.record = self._stored_record()
        to_come = self.record.order[self.stage(now).phase :]
        arms = self.protocol.arms
        places = [n for n, arm in enumerate(arms) if arm.takes_policy and arm.label in to_come]
        if not places:
            raise RadioError("No phase that is still to come needs this file, so nothing changed.")
        make_agent("rlearning", policy=read_policy(file))
        data = file.read_bytes()
        for index in places:
            with replacing(self.folder / f"policy-{index}.json") as scratch:
                scratch.write_bytes(data)
        checksum = hashlib.sha256(data).hexdigest()
        self._change(policy_checksum=checksum, policy_at=self.record.policy_at or now)

    def hand_back(self, file: Path, now: datetime | None = None) -> int:
        """Save everything for the researcher as one .zip, and return the number of plays.
        Someone who stops early may hand back what there is."""
        from rlradio.research.logs.bundle import write_bundle
        from rlradio.research.logs.export import stored_plays
        from rlradio.research.logs.privacy import own_pseudonym_key

        if file.suffix.lower() != ".zip":
            raise RadioError(f"The name {file.name} must end in .zip.")
        self.record = self._stored_record()
        key = own_pseudonym_key(self.paths) if self.protocol.pseudonyms else None
        # Anyone else who was added to this radio as a listener has not consented.
        theirs = (p for p in stored_plays(self.paths) if p.listener == self.record.listener)
        policies = {arm: p for n, arm in enumerate(self.record.arms) if (p := self._policy(n))}
        count = write_bundle(file, self.record.to_json(), theirs, policies, key)
        if self.stage(now).step is Step.FINISHED:
            self._change(handed_back_at=now or datetime.now(UTC))
        return count

    @property
    def file_name(self) -> str:
        """A good name for the file to hand back."""
        return f"{self.record.study}-{self.record.number or self.record.listener[:8]}.zip"

    def withdraw(self, let_go: Callable[[], object] = lambda: None) -> None:
        """Leave, and delete everything about the study. `let_go` is called once `current` no
        longer finds it, to make a running radio close the study's files."""
        self.folder.with_suffix(WITHDRAWN).touch()
        (self.folder / RECORD).unlink(missing_ok=True)
        try:
            let_go()
        finally:
            shutil.rmtree(self.folder, ignore_errors=True)
        if self.paths.database.exists():
            raise RadioError(
                f"You have withdrawn, but {self.folder} could not be deleted yet. RLradio tries "
                "again at every launch."
            )

    def _policy(self, index: int) -> dict[str, Any] | None:
        arm, file = self.protocol.arms[index], self.folder / f"policy-{index}.json"
        return read_policy(file) if arm.policy or file.exists() else None

    def _stored_record(self) -> Record:
        try:
            return parse_record((self.folder / RECORD).read_bytes(), self.folder)
        except FileNotFoundError:
            raise RadioError("You have withdrawn from this study.") from None
        except RadioError as error:
            raise RadioError(f"{error} To leave the study, delete that folder.") from error

    def _change(self, **changes: Any) -> None:
        self.record = replace(self.record, **changes)
        with replacing(self.folder / RECORD) as scratch:
            scratch.write_text(self.record.to_json())


def join(
    own: Paths,
    protocol_file: Path,
    *,
    number: int | None = None,
    now: datetime | None = None,
    progress: Callable[[int, int], None] | None = None,
) -> Participation:
    """Join, whole or not at all. Call it only once `consent_text` has been accepted.

    `number`, given out by the researcher from 1 up, sets the order of the agents; without it the
    order is drawn. Checking a corpus takes a while: `progress` is told files done and in all.
    """
    from rlradio.research.study.channels import study_channels
    from rlradio.store import Store

    protocol, now = read_protocol(protocol_file), now or datetime.now(UTC)
    agents = check_can_join(own, protocol, now)
    if number is not None and number < 1:
        raise RadioError("A participant number is 1 or more.")
    channels, corpus_checksum = study_channels(protocol, progress)
    own.create()
    own.studies.mkdir(mode=0o700, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=own.studies, prefix=".") as scratch:
        folder = Path(scratch) / protocol.id
        paths = Paths.under(folder)
        paths.create()
        with Store(paths.database, channels) as store:
            listener = store.listeners.current().id
        settings, _ = load_settings(own.settings)
        change_settings(paths.settings, **{name: getattr(settings, name) for name in COMFORTS})
        for index, arm in enumerate(protocol.arms):
            if arm.policy:
                shutil.copyfile(arm.policy, folder / f"policy-{index}.json")
            if arm.model and (copy := _model_copy(folder, index, arm)):
                shutil.copyfile(arm.model, copy)
        record = Record.of(
            protocol,
            number or 1 + secrets.randbits(64),
            listener=listener,
            number=number,
            agents=agents,
            consented_at=now,
            corpus_checksum=corpus_checksum,
        )
        (folder / PROTOCOL).write_text(protocol.text, "utf-8")
        (folder / RECORD).write_text(record.to_json())
        (own.studies / f"{protocol.id}{WITHDRAWN}").unlink(missing_ok=True)
        return Participation(folder.rename(own.studies / protocol.id))


def _model_copy(folder: Path, index: int, arm: Arm) -> Path | None:
    return arm.model and folder / f"model-{index}{arm.model.suffix}"


def check_can_join(own: Paths, protocol: Protocol, now: datetime | None = None) -> list[str]:
    """Find now what would otherwise fail in the second phase, weeks later. Returns the name
    under which each arm's agent logs."""
    from rlradio.research.study.arms import arm_setup

    present = Participation.current(own)
    if (own.studies / protocol.id).exists():
        raise RadioError(f"You have already joined {protocol.title!r}.")
    if present and not present.record.handed_back_at:
        raise RadioError(
            f"You are taking part in {present.title!r}. {present.stage(now).sentence} "
            "Finish it or withdraw before you join another."
        )
    return [arm_setup(protocol, arm).name for arm in protocol.arms]
