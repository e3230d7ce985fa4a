"""The list of commands, and one run of them."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

import click

import janlp
from janlp.cli.console import Stopped, console, ending

# The sections of --help. Each command is the function of that name in janlp/cli/<module>.py.
# Such a module imports NumPy and all that is heavier inside its functions, to keep start-up short.
JOBS = {
    "Prepare texts": {
        "normalize": "text",
        "clean": "text",
        "remove-boilerplate": "topics",
        "sentences": "text",
    },
    "Analyze words and sentences": {
        "tokenize": "text",
        "terms": "text",
        "read": "text",
        "parse": "parsing",
        "entities": "parsing",
    },
    "Find opinions": {"sentiment": "sentiment", "opinions": "sentiment", "themes": "sentiment"},
    "Count words": {
        "frequencies": "mining",
        "keywords": "mining",
        "kwic": "mining",
        "cooccurrence": "mining",
        "word-pairs": "mining",
    },
    "Code, compare and report": {
        "report": "report",
        "codes": "comparing",
        "crosstab": "comparing",
        "trends": "comparing",
        "group-terms": "mining",
        "correspondence": "comparing",
    },
    "Classify": {
        "train": "classifying",
        "evaluate": "classifying",
        "predict": "classifying",
        "label-issues": "classifying",
    },
    "Search and group": {
        "index": "indexing",
        "search": "search",
        "similar": "grouping",
        "cluster": "grouping",
        "topics": "topics",
    },
    "Make vectors": {"vectorize": "matrix", "vectors": "vectors"},
    "Set up": {
        "suggest-user-words": "mining",
        "suggest-synonyms": "mining",
        "warm-up": "about",
        "info": "about",
    },
}
COMMANDS = {name: module for job in JOBS.values() for name, module in job.items()}


def _command(name: str) -> click.Command:
    return getattr(import_module(f"janlp.cli.{COMMANDS[name]}"), name.replace("-", "_"))


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return _command(cmd_name) if cmd_name in COMMANDS else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, COMMANDS))  # so that all sections line up
        for job, names in JOBS.items():
            with formatter.section(job):
                formatter.write_dl(
                    [(name.ljust(width), _command(name).get_short_help_str(200)) for name in names]
                )

    def resolve_command(self, ctx: click.Context, args: list[str]) -> Any:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            from janlp.errors import did_you_mean

            ctx.fail(f"No such command {args[0]!r}.{did_you_mean(args[0], COMMANDS)}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (KeyboardInterrupt, EOFError, BrokenPipeError) as error:
            # Past click, which would give all of these the status of an ordinary error.
            raise Stopped(error) from error


@click.group(
    cls=_Commands,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
    epilog="'janlp COMMAND --help' shows a command's options.",
)
@click.version_option(janlp.__version__, message="janlp %(version)s")
def cli() -> None:
    """Process Japanese text from a file, a folder or standard input.

    \b
      echo "東京都渋谷区に行きました。" | janlp tokenize
      janlp terms survey.csv --column 自由回答 --pos nouns -o terms.csv
      janlp train reviews.xlsx --column 本文 --label 評価 -o model.janlp
      janlp predict model.janlp new.csv --column 本文 -o predicted.csv
    """


def run(arguments: Sequence[str] | None) -> int:
    try:
        with console():
            status = cli.main(arguments, "janlp", standalone_mode=False, windows_expand_args=False)
    except (Exception, KeyboardInterrupt, Stopped) as error:
        return ending(error)
    return status or 0
