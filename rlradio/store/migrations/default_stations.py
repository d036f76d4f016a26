"""Part of migration 0002. The stations that version 0.1.0 came with were not the listener's
choice, so from now on the radio may replace them."""

import json

from sqlalchemy import Connection

_KBPS = {
    "http://radio.stereoscenic.com/asp-h": 256,
    "http://radio.stereoscenic.com/ama-h": 256,
    "https://streams.radio.co/s0aa1e6f4a/listen": 0,
    "http://streams.greenhost.nl:8080/barok": 0,
    "http://play2.organlive.com:7002/320": 320,
    "http://jazzblues.ice.infomaniak.ch/jazzblues-high.mp3": 0,
    "http://edge4.peta.live365.net/b77280_128mp3": 128,
    "http://strm112.1.fm/blues_mobile_mp3": 0,
    "https://stream.srg-ssr.ch/srgssr/rsc_de/mp3/128": 128,
    "https://playerservices.streamtheworld.com/api/livestream-redirect/WCPE_FM.mp3": 0,
    "https://uk2.streamingpulse.com/ssl/vcr1": 0,
    "https://listen.radioking.com/radio/523747/stream/582004": 0,
    "https://streams.greenhost.nl:8006/jazz": 0,
    "https://channels.fluxfm.de/metal-fm/stream.mp3": 256,
    "https://c13.radioboss.fm:18099/stream": 0,
    "https://s2.voscast.com:11123/stream": 0,
    "http://listen.mrg.fm:8110/,": 0,
    "http://opera-stream.wqxr.org/operavore": 0,
    "http://strm112.1.fm/opera_mobile_mp3": 0,
    "https://stream.srg-ssr.ch/srgssr/rsp/mp3/128": 128,
    "http://icecast.vrtcdn.be/mnm_hits-high.mp3": 0,
    "https://mediaserv33.live-streams.nl:8036/stream": 320,
    "https://stream.radioparadise.com/rock-128": 128,
    "http://sc3.radiocaroline.net:8030": 0,
    "https://kexp.streamguys1.com/kexp160.aac": 160,
}
_LOUNGE = "https://mediaserv33.live-streams.nl:8036/stream"
_POP = "http://mediaserv30.live-streams.nl:8086/live"
"""Hi On Line Pop was given the address of its sister station."""


def mark_default_stations(connection: Connection) -> None:
    run = connection.exec_driver_sql
    # They were the first rows of the table, and only their channels had tags.
    rows = run(
        "SELECT stations.id, mirrors FROM stations JOIN channels ON channel = channels.id "
        "WHERE tag != '' AND stations.id <= ?",
        (len(_KBPS),),
    )
    for id_, listed in rows.all():
        address, *others = json.loads(listed)
        if address in _KBPS and not others:
            run(
                "UPDATE stations SET standing = 'automatic', public_only = 1, kbps = ?, "
                "mirrors = ? WHERE id = ?",
                (_KBPS[address], json.dumps([_POP if address == _LOUNGE else address]), id_),
            )
    # A channel that the listener has filled with only their own sources is to gain no others.
    run(
        "UPDATE channels SET tag = '' WHERE id IN (SELECT channel FROM stations "
        "GROUP BY channel HAVING max(standing = 'automatic') = 0)"
    )
