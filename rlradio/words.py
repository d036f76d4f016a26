"""How names and numbers are put, in the window and at the command line alike."""


def track_name(artist: str | None, title: str | None) -> str:
    return " – ".join(filter(None, (artist, title)))


def counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'' if number == 1 else 's'}"


def clock(seconds: float) -> str:
    minutes, rest = divmod(int(seconds), 60)
    return (
        f"{minutes // 60}:{minutes % 60:02}:{rest:02}" if minutes > 59 else f"{minutes}:{rest:02}"
    )
