import argparse


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("shell", choices=("bash", "zsh", "fish", "tcsh"))
    parser.epilog = 'For bash, put this in ~/.bashrc: eval "$(rlradio completion bash)"'
    parser.set_defaults(run=run)


def run(args: argparse.Namespace) -> None:
    import shtab

    from rlradio.cli.main import COMMANDS, build_parser

    print(shtab.complete(build_parser(list(COMMANDS)), args.shell))
