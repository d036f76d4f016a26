"""Cover art: pictures from files and stations, checked, made small and cached."""
