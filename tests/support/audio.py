"""Audio files made by the ffmpeg program, which also gives a second opinion on loudness."""

import re
import subprocess


def ffmpeg(*arguments):
    command = ["ffmpeg", "-nostdin", "-hide_banner", "-y", *map(str, arguments)]
    return subprocess.run(command, check=True, capture_output=True, errors="replace").stderr


def generate(path, graph, *options):
    ffmpeg("-f", "lavfi", "-i", graph, *options, path)
    return path


def convert(source, path, *options):
    ffmpeg("-i", source, *options, path)
    return path


def ffmpeg_loudness(path, before="anull"):
    meter = f"{before},ebur128=dualmono=true:framelog=verbose"
    report = ffmpeg("-i", path, "-vn", "-af", meter, "-f", "null", "-")
    return float(re.findall(r"I: +(\S+) LUFS", report)[-1])
