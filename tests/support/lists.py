"""The same two invented stations in every list format."""

from rlradio.model import Station

ONE, TWO = "http://one.test:8000/live?a=1&b=2", "https://two.test/;"
FIRST, SECOND = "Café Crème, la radio de l'été", "Rock & Blues à Genève"
STATIONS = (Station(FIRST, (ONE,)), Station(SECOND, (TWO,)))
_ONE, _SECOND = ONE.replace("&", "&amp;"), SECOND.replace("&", "&amp;")

SAMPLES = {
    "m3u": f'#EXTM3U\n# A comment\n#EXTINF:-1 group-title="a, b",{FIRST}\n{ONE}\n\n'
    f"#extinf:0, {SECOND}\n#EXTVLCOPT:network-caching=1000\n{TWO}\n",
    "pls": f"[Playlist]\nNumberOfEntries=7\nFILE10={TWO}\nTitle10={SECOND}\n"
    f"title2={FIRST}\nFile2 = {ONE}\n",
    "xspf": '<?xml version="1.0" encoding="UTF-8"?>\n<playlist xmlns="http://xspf.org/ns/0/">\n'
    f"<title>Mine</title><trackList>\n<track><location>{_ONE}</location><title>{FIRST}</title>"
    f"</track>\n<track><creator>{_SECOND}</creator><location>\n{TWO}\n</location></track>\n"
    "</trackList></playlist>\n",
    "asx": f'<ASX version="3.0">\n<Title>Mine</TITLE>\n<Entry><TITLE>{FIRST}</title>\n'
    f'<REF HREF="{ONE}"/></ENTRY>\n<entry><title>{SECOND}</title><ref href="{TWO}"></Ref></entry>'
    "</asx>\n",
    "opml": '<opml version="1"><head><title>Mine</title></head>\n<body><outline text="Group">\n'
    f'<outline type="audio" text="{FIRST}" URL="{_ONE}"/></outline>\n'
    f'<outline text="{_SECOND}" url="{TWO}"/></body></opml>\n',
    "goodvibes": f"<Stations>\n<Station><uri>{_ONE}</uri><name>{FIRST}</name></Station>\n"
    f"<Station><name><![CDATA[{SECOND}]]></name><uri>{TWO}</uri></Station>\n</Stations>\n",
    "rhythmbox": '<?xml version="1.0" standalone="yes"?>\n<rhythmdb version="2.0">\n'
    '<entry type="song"><title>Dusk</title><location>file:///dusk.ogg</location></entry>\n'
    f'<entry type="iradio"><title>{FIRST}</title><artist/><location>{_ONE}</location></entry>\n'
    '<entry type="podcast-feed"><title>Talk</title><location>http://talk.test/</location></entry>'
    f'<entry type="iradio"><location>{TWO}</location><title>{_SECOND}</title></entry></rhythmdb>',
    "pyradio": f'# name,url,encoding\nGroup,-\n"{FIRST}",{ONE},,icon.png\n{SECOND}, {TWO}\n',
    "spreadsheet": f'My stations\n\nStream URL;Votes;Name\n{ONE};3;{FIRST}\n;;\n"{TWO}";4;{SECOND}',
    "radiotray": f'[\n{{"group": "Jazz", "stations": [{{"name": "{FIRST}", "url": "{ONE}"}}]}},\n'
    f'{{"group": "Empty", "stations": []}},\n{{"stations": [{{"name": "{SECOND}", '
    f'"url": "{TWO}"}}]}}]\n',
    "radiobrowser": f'[{{"name": "{FIRST}", "url": "{ONE}", "url_resolved": "{ONE}"}},\n'
    f'{{"name": "\\t{SECOND}", "url": "{TWO}", "url_resolved": "", "geo_lat": null}}]',
}
