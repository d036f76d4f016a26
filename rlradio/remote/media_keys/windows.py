"""The helper for Windows' System Media Transport Controls."""

from winrt.windows.media import MediaPlaybackStatus, MediaPlaybackType
from winrt.windows.media import SystemMediaTransportControlsButton as Button
from winrt.windows.media.playback import MediaPlayer

from rlradio.remote.media_keys.helper import press, updates

COMMANDS = {
    Button.NEXT: "next",
    Button.PREVIOUS: "previous",
    Button.PLAY: "resume",
    Button.PAUSE: "pause",
    Button.STOP: "pause",
}


def main() -> None:
    player = MediaPlayer()  # It plays nothing. A program with no window gets its controls from one.
    player.command_manager.is_enabled = False
    controls = player.system_media_transport_controls
    controls.is_next_enabled = controls.is_previous_enabled = True
    controls.is_play_enabled = controls.is_pause_enabled = controls.is_stop_enabled = True
    controls.add_button_pressed(lambda _, event: press(COMMANDS[event.button]))
    controls.is_enabled = True
    display = controls.display_updater
    display.type = MediaPlaybackType.MUSIC
    for shown in updates():
        controls.playback_status = (
            MediaPlaybackStatus.PAUSED if shown.paused else MediaPlaybackStatus.PLAYING
        )
        display.music_properties.artist = shown.artist
        display.music_properties.title = shown.title
        display.update()


if __name__ == "__main__":
    main()
