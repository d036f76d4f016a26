"""From an address to frames and metadata: ICY streams, HLS and playlists."""
