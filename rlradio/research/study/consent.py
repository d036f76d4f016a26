"""What a participant reads before joining."""

from urllib.parse import urlsplit

from rlradio.research.study.protocol import Protocol

_FEATURES = {"bans": "banning tracks", "seek": "seeking", "back": "Back"}


def consent_text(protocol: Protocol) -> str:
    """Plain text, in paragraphs. It names no agent."""
    paragraphs = [
        protocol.title,
        protocol.about,
        protocol.contact and f"Who runs it: {protocol.contact}",
        f"What you do: {_task(protocol)}",
        f"The music: {_music(protocol)}",
        "What is recorded: for each track played during a phase, the date, the time and your time "
        f"zone; the channel; {_names(protocol)}; numbers that describe its sound; how much of it "
        "you heard; whether you liked it, paused it, moved within it or touched the player; a "
        "number for its station; your sliders; and the other tracks that "
        "could have played. Also your survey answers and your participant number, if you were "
        "given one. You appear under a random id.",
        "What is not: your name, your own channels and listening history, and anything played "
        "outside a phase.",
        "Where it goes: nowhere by itself. It stays on this computer until you save it as one file "
        "and hand that to the researcher.",
        "Withdrawing: you can leave at any time, without a reason. That deletes everything about "
        "the study from this computer. To recall a file that you have handed back, ask the "
        "researcher.",
    ]
    return "\n\n".join(filter(None, paragraphs))


def _task(protocol: Protocol) -> str:
    count, days = len(protocol.arms), _days(protocol.days)
    task = f"listen as you like for {days}."
    if count > 1:
        pause = f", with a pause of {_days(protocol.pause_days)} between" * bool(
            protocol.pause_days
        )
        task = (
            f"listen as you like in {count} phases of {days}{pause}. The phases differ in how the "
            "music is chosen, and you are not told how."
        )
    task += " You set the sliders each time you sit down to listen."
    if any(arm.awaits_policy for arm in protocol.arms):
        task += (
            " One phase waits for a file that the researcher sends you, made from what "
            "participants have handed back by then."
        )
    if protocol.statements:
        task += " After each phase you answer a short survey."
    if off := [name for switch, name in _FEATURES.items() if not protocol.switches[switch]]:
        task += f" Turned off meanwhile: {', '.join(off)}."
    if any(arm.explore_all for arm in protocol.arms):
        task += " Now and then a channel may play although its slider is at zero."
    return task


def _music(protocol: Protocol) -> str:
    if protocol.corpus:
        return f"it plays from the folder {protocol.corpus.name!r}, which must stay where it is."
    addresses = (station.mirrors[0] for c in protocol.channels for station in c.stations)
    hosts = sorted({urlsplit(address).hostname or "" for address in addresses})
    named = f" The study adds stations at: {', '.join(hosts)}." * bool(hosts)
    return f"it comes from internet stations, which see your internet address.{named}"


def _names(protocol: Protocol) -> str:
    return "the artist and title" + ", handed back only as pseudonyms" * protocol.pseudonyms


def _days(days: float) -> str:
    return "1 day" if days == 1 else f"{days:g} days"
