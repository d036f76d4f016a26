"""The one kind of failure that is shown to people."""


class RadioError(Exception):
    """Its message is a sentence that names the cause and, where there is one, the remedy."""


class RadioClosed(RadioError):
    def __init__(self) -> None:
        super().__init__("The radio has closed.")


def require_extra(extra: str, *modules: str) -> None:
    """Name the install line unless the libraries of an optional extra are there."""
    from importlib.util import find_spec

    if missing := [module for module in modules if find_spec(module) is None]:
        raise RadioError(
            f"This needs the {extra} extra ({', '.join(missing)} not found). In RLradio's folder, "
            f'run: uv sync --extra {extra}   (with pip: pip install ".[{extra}]")'
        )
