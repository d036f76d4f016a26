"""Finds libVLC, or says how to install it."""

import ctypes
import shutil
import sys
from contextlib import suppress
from typing import Any

from rlradio.errors import RadioError

OPTIONS = ["--quiet", "--ignore-config", "--no-video", "--no-lua", "--no-sub-autodetect-file"]
OPTIONS += ["--no-audio-time-stretch"]
# The default resampler takes a fifth of all our CPU time, even when it has no rate to change.
OPTIONS += ["--audio-resampler=speex_resampler,any"]
# Sound servers keep one volume for all streams of a role. With no role, ours is kept by our name.
OPTIONS += ["--role="]
# Windows' default output has one volume for the whole program, so a fade would take both tracks.
OPTIONS += ["--aout=directsound"] if sys.platform == "win32" else []

if sys.platform == "darwin":
    INSTALL = "brew install --cask vlc"
elif sys.platform == "win32":
    INSTALL = "winget install VideoLAN.VLC"
elif shutil.which("dnf"):
    INSTALL = "sudo dnf install vlc"
else:
    INSTALL = "sudo apt install libvlc5 vlc-plugin-base"


def open_libvlc() -> Any:
    try:
        import vlc

        instance = vlc.Instance(OPTIONS)
    except (NameError, OSError, NotImplementedError, SystemExit):  # Each is python-vlc's way.
        instance = None
    if instance is None:
        raise RadioError(f"libVLC, which plays the sound, was not found. Install it: {INSTALL}")
    instance.set_user_agent("RLradio", "RLradio")
    instance.set_app_id("rlradio", "", "rlradio")
    if sys.platform == "linux":
        _silence_alsa()
    return instance


def _silence_alsa() -> None:
    """With no sound card, ALSA would print a page of errors each time that libVLC tries it."""
    with suppress(OSError):
        does_nothing = ctypes.CDLL(None).getpid  # A handler in Python would need the interpreter.
        ctypes.CDLL("libasound.so.2").snd_lib_error_set_handler(does_nothing)
