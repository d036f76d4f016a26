"""An arm of a protocol as an agent that can run."""

from rlradio.errors import RadioError
from rlradio.research.agents import Setup
from rlradio.research.study.protocol import Arm, Protocol
from rlradio.settings import read_policy


def arm_setup(protocol: Protocol, arm: Arm, *, shared: bool = False) -> Setup:
    """Raises RadioError unless the very agent that the arm names can run here."""
    for file in filter(None, (arm.policy, arm.model)):
        if not file.is_file():
            raise RadioError(f"The protocol needs the file {file}. Ask the researcher.")
    return Setup(
        arm.agent,
        read_policy(arm.policy) if arm.policy else None,
        arm.explore,
        arm.explore_all,
        protocol.switches["track_choice"],
        shared,
        options=arm.options_with(arm.model),
        freedom=arm.freedom,
    )
