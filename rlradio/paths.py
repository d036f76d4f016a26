"""Where RLradio keeps its files."""

import os
from pathlib import Path

LIBRARY_FILE = "library.db"


def listener_folder(data: Path, listener: str) -> Path:
    """For a listener's files that are not in the database. It is erased with them."""
    return data / "listeners" / listener


class Paths:
    """The folders of one radio: the listener's own, the demo's or a study's."""

    def __init__(self, config: Path, data: Path, cache: Path) -> None:
        self.config, self.data, self.cache = config, data, cache
        self.settings = config / "settings.json"
        self.database = data / "rlradio.db"
        self.policy = data / "policy.json"
        self.deep_model = data / "deep-model.npz"
        self.studies = data / "studies"
        self.library = data / LIBRARY_FILE
        self.shelf = cache / "shelf"
        self.covers = cache / "covers"
        self.directory = cache / "directory"
        self.diagnostics = cache / "rlradio.log"
        self.lock = data / "running.lock"

    @classmethod
    def under(cls, home: Path) -> "Paths":
        return cls(home / "config", home / "data", home / "cache")

    @classmethod
    def own(cls) -> "Paths":
        """The listener's own folders: under RLRADIO_HOME, or where the platform expects."""
        if home := os.environ.get("RLRADIO_HOME"):
            return cls.under(Path(home).expanduser().absolute())
        from platformdirs import PlatformDirs

        dirs = PlatformDirs("rlradio", appauthor=False)
        return cls(dirs.user_config_path, dirs.user_data_path, dirs.user_cache_path)

    def demo(self) -> "Paths":
        return Paths.under(self.cache / "demo")

    def create(self) -> None:
        for folder in (self.config, self.data, self.cache):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
