"""The helper for macOS's Now Playing and its remote commands."""

from collections.abc import Callable
from threading import Thread

import MediaPlayer
from AppKit import NSApplication, NSApplicationActivationPolicyProhibited
from PyObjCTools.AppHelper import callAfter

from rlradio.remote.media_keys.helper import Shown, press, updates

PLAYING = MediaPlayer.MPNowPlayingPlaybackStatePlaying
PAUSED = MediaPlayer.MPNowPlayingPlaybackStatePaused


def main() -> None:
    application = NSApplication.sharedApplication()
    application.setActivationPolicy_(NSApplicationActivationPolicyProhibited)  # No Dock icon.
    now_playing = MediaPlayer.MPNowPlayingInfoCenter.defaultCenter()
    remote = MediaPlayer.MPRemoteCommandCenter.sharedCommandCenter()

    def toggle() -> str:
        return "resume" if now_playing.playbackState() == PAUSED else "pause"

    remote.nextTrackCommand().addTargetWithHandler_(_handler(lambda: "next"))
    remote.previousTrackCommand().addTargetWithHandler_(_handler(lambda: "previous"))
    remote.playCommand().addTargetWithHandler_(_handler(lambda: "resume"))
    remote.pauseCommand().addTargetWithHandler_(_handler(lambda: "pause"))
    remote.togglePlayPauseCommand().addTargetWithHandler_(_handler(toggle))

    def show(shown: Shown) -> None:
        now_playing.setNowPlayingInfo_(
            {
                MediaPlayer.MPMediaItemPropertyArtist: shown.artist,
                MediaPlayer.MPMediaItemPropertyTitle: shown.title,
            }
        )
        now_playing.setPlaybackState_(PAUSED if shown.paused else PLAYING)

    def follow() -> None:
        for shown in updates():
            callAfter(show, shown)
        callAfter(application.terminate_, None)

    Thread(target=follow, daemon=True).start()
    application.run()


def _handler(command: Callable[[], str]) -> Callable[[object], int]:
    def handle(_event: object) -> int:
        press(command())
        return int(MediaPlayer.MPRemoteCommandHandlerStatusSuccess)

    return handle


if __name__ == "__main__":
    main()
