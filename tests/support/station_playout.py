"""Real playout software: Liquidsoap, feeding Icecast with MP3 and Ogg, and writing HLS.

with Icecast() as icecast, Station() as web, Playout(folder, items, icecast, web) as playout:
    playout.addresses["mp3"] ...
    playout.play()
"""

import json
import re
import subprocess
from dataclasses import dataclass
from pathlib import Path

from tests.support.station import Reply
from tests.support.waiting import wait_for

NAME = "Harbour FM"

_SCRIPT = r"""
settings.init.allow_root.set(true)
settings.frame.audio.channels.set(1)
log.level.set(2)
music = playlist(mode="normal", loop=false, reload_mode="never", prefetch=3, "items.m3u")
mixed = crossfade(deduplicate=false, fade_in=0.1, fade_out=0.1, music)
started = {file.exists("start")}
tone = sine(amplitude=0.1, 440.)
radio = insert_metadata(
  drop_metadata(switch(track_sensitive=false, [(started, mixed), ({not started()}, tone)]))
)
on_air = ref(("", ""))
shown = ref(("", ""))
next_change = ref(infinity)
slogan_count = ref(0)

def show(names) =
  shown := names
  radio.insert_metadata([("artist", fst(names)), ("title", snd(names))])
end

# A presenter has no title, so the last song's stays up. Only songs alternate with slogans.
mixed.on_metadata(fun (item) ->
  if item["name"] != "" and (item["by"], item["name"]) != !on_air then
    on_air := (item["by"], item["name"])
    show(!on_air)
    next_change := if slogans == [] then infinity else radio.time() + title_seconds end
  end
)

def rotate() =
  if radio.time() >= !next_change then
    if !shown == !on_air then
      show(("", list.nth(slogans, !slogan_count mod list.length(slogans))))
      slogan_count := !slogan_count + 1
      next_change := radio.time() + slogan_seconds
    else
      show(!on_air)
      next_change := radio.time() + title_seconds
    end
  end
end

live = sleeper(delay=if speed > 1. then 1. / speed else 0. end, source.on_frame(radio, rotate))
clock.assign_new(sync=if speed > 1. then "none" else "auto" end, [live])

# Outputs share their frames, metadata included, so each one words `shown` afresh.
def as_icy(_) =
  let (artist, title) = !shown
  [("title", if artist == "" then title else "#{name} | #{artist} - #{title}" end)]
end
def as_tags(_) = [("artist", fst(!shown)), ("title", snd(!shown))] end

def to_icecast(mount, format, stream) =
  output.icecast(
    host="127.0.0.1", port=port, password=password, name=name, public=false, fallible=true,
    encoding="UTF-8", mount=mount, format, stream
  )
end
to_icecast("/mp3", %mp3(mono, bitrate=96, internal_quality=7),
  metadata.map(update=false, as_icy, live))
to_icecast("/ogg", %vorbis(channels=1, quality=0.2),
  metadata.map(update=false, as_tags, live))

def segment_name(~position, ~extname, _) =
  let (artist, title) = !shown
  text = if artist == "" then title else "#{title} by #{artist}" end
  print("segment #{position}.#{extname}: #{text}")
  "#{position}.#{extname}"
end
output.file.hls(
  fallible=true, segment_duration=4., segments=200, segment_name=segment_name, persist_at="state",
  on_stop=fun () -> thread.run(delay=6., fun () -> shutdown()), "hls",
  [("live", %ffmpeg(format="mpegts", %audio(codec="aac", channels=1, b="64k", aac_coder="fast")))],
  live
)
"""


@dataclass(frozen=True)
class Item:
    """A file to play. One with no title is sent under the title before it."""

    path: Path
    artist: str = ""
    title: str = ""
    overlap: float = 0.5
    """Seconds for which the next item is mixed with its end."""


class Playout:
    """Owns one run of Liquidsoap. Each of its three outputs words its titles in another way."""

    def __init__(self, folder, items, icecast, web, *, slogans=(), rotation=(60, 20), speed=1):
        """A song's title and the next slogan alternate, for the seconds in `rotation`."""
        self._folder, self._icecast = folder, icecast
        (folder / "hls").mkdir(parents=True)
        fades_in = [0.1, *(item.overlap / 2 for item in items)]
        (folder / "items.m3u").write_text("".join(map(_entry, items, fades_in)))
        values = {
            "name": NAME,
            "port": icecast.port,
            "password": icecast.password,
            "slogans": list(slogans),
            "title_seconds": float(rotation[0]),
            "slogan_seconds": float(rotation[1]),
            "speed": float(speed),
        }
        head = "".join(f"{name} = {json.dumps(value)}\n" for name, value in values.items())
        (folder / "radio.liq").write_text(head + _SCRIPT)
        self._web = web
        self.addresses = {
            "mp3": f"http://127.0.0.1:{icecast.port}/mp3",
            "ogg": f"http://127.0.0.1:{icecast.port}/ogg",
            "hls": web.serve("/live.m3u8", self._playlist),
        }

    def __enter__(self):
        with (self._folder / "output").open("w") as output:
            self._process = subprocess.Popen(
                ["liquidsoap", "radio.liq"], cwd=self._folder, stdout=output, stderr=output
            )
        try:
            wait_for(self._is_on_air, seconds=90)
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *exception):
        self._process.kill()
        self._process.wait()

    def play(self):
        """Until the last item has ended. Before this it sends a tone, while listeners join."""
        (self._folder / "start").touch()
        self._process.wait()

    def _is_on_air(self):
        assert self._process.poll() is None, (self._folder / "output").read_text()
        mounted = all(map(self._icecast.has_mount, ("/mp3", "/ogg")))
        return mounted and (self._folder / "hls/1.ts").exists()

    def _playlist(self, request):
        """Liquidsoap 2.1 puts no titles in HLS, so each segment's is added to its #EXTINF."""
        hls = self._folder / "hls"

        def titled(entry):
            segment = hls / entry[2]
            self._web.serve(f"/{segment.name}", lambda asked: Reply(segment.read_bytes())(asked))
            return f"{entry[1]},{titles[segment.name]}\n{segment.name}"

        playlist = hls / "live.m3u8"
        text = wait_for(lambda: playlist.exists() and playlist.read_text())
        said = (self._folder / "output").read_text(encoding="utf-8")
        titles = dict(re.findall(r"segment (\d+\.ts): (.*)", said))
        Reply(re.sub(r"(#EXTINF:[\d.]+),\s+(\d+\.ts)", titled, text))(request)


def _entry(item, fade_in):
    fields = {
        "by": item.artist,
        "name": item.title,
        "liq_cross_duration": str(float(item.overlap)),
        "liq_fade_out": str(float(item.overlap)),
        "liq_fade_in": str(float(fade_in)),
    }
    listed = ",".join(f'{name}="{value}"' for name, value in fields.items())
    return f"annotate:{listed}:{item.path}\n"
