"""What commands are made of. Each group of flags reaches a command as one object.

@command
@input_options      # source: Input
@output_options     # output: Output
@jobs_option        # n_jobs
@analyzer_options   # settings: Settings
def lengths(source, output, n_jobs, settings):
    analyze = partial(settings.analyzer().analyze_batch, n_jobs=n_jobs)
    output.table(source.with_columns(["length"], lambda texts: map(len, analyze(texts))))
"""

import re
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from types import ModuleType
from typing import Any

import click

import janlp
from janlp.cleaning.kinds import PLACEHOLDERS
from janlp.cli.masking import masking
from janlp.errors import JanlpError, check_choice

Function = Callable[..., Any]
Decorator = Callable[[Function], Function]

KINDS = ["personal", *PLACEHOLDERS]
COUNT: dict[str, Any] = {"type": click.IntRange(1), "metavar": "N"}


class _Option(click.Option):
    def __init__(self, *args: Any, section: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.section = section


class _Command(click.Command):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        try:
            self._refuse_repeats(ctx, args)
            return super().parse_args(ctx, list(args))
        except (click.UsageError, JanlpError, OSError):
            # The message may quote an argument, so the masks are read past the mistake.
            lenient = click.Context(self, resilient_parsing=True, ignore_unknown_options=True)
            with suppress(Exception):
                super().parse_args(lenient, args)
                self._bundles["settings"](lenient.params)
            raise

    def _refuse_repeats(self, ctx: click.Context, args: list[str]) -> None:
        """Refuse a second value, as in `-c Q1 -c Q2`, for which click would drop the first."""
        given = self.make_parser(ctx).parse_args(list(args))[2]
        for each in given:
            takes_one = isinstance(each, click.Option) and not (each.multiple or each.is_flag)
            if takes_one and given.count(each) > 1:
                raise click.UsageError(f"{each.opts[-1]} takes one value, but is given twice.", ctx)

    @property
    def _bundles(self) -> dict[str, Function]:
        return getattr(self.callback, "bundles", {})

    def invoke(self, ctx: click.Context) -> Any:
        typed = [each if isinstance(each, tuple) else (each,) for each in ctx.params.values()]
        masking().arguments = [each for own in typed for each in own if isinstance(each, str)]
        values = dict(ctx.params)
        # The settings bring masks, which must hold for what is said of the other flags.
        for name in sorted(self._bundles, key=lambda name: name != "settings"):
            values[name] = self._bundles[name](values)
        assert self.callback is not None
        return ctx.invoke(self.callback, **values)

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for parameter in self.get_params(ctx):
            if isinstance(parameter, click.Option) and (record := parameter.get_help_record(ctx)):
                sections.setdefault(getattr(parameter, "section", "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


def command(function: Function) -> click.Command:
    """Make a command whose help lists its options by section. If it has data, it has --mask."""
    made = click.command(function.__name__.replace("_", "-"), cls=_Command)(function)
    names = {parameter.name for parameter in made.params}
    if names & {"source", "output", "config"}:
        option(
            "Cleaning" if "remove" in names else "Options",
            "--mask",
            multiple=True,
            metavar="KIND",
            expose_value=False,
            callback=lambda *given: masking().ask(names_among(KINDS, *given)),
            help="Leave a placeholder word for a kind, and keep it out of all output: "
            "personal for all personal data, or emails, phones, addresses, names, urls, ...",
        )(made)
    return made


def names_among(
    known: Collection[str], _: click.Context, flag: click.Parameter, typed: Sequence[str] | None
) -> list[str]:
    """Read the values of a flag that takes several names, as in `--mask urls,postal-codes`."""
    parts = (part for each in typed or () for part in re.split("[,，、]", each))
    names = [part.strip().lower().replace("-", "_") for part in parts]
    for name in names:
        check_choice(flag.opts[-1], name, known)
    return names


def option(section: str, *names: str, **attributes: Any) -> Decorator:
    """Like `click.option`, under a heading. It is None, or empty, unless it is given."""
    return click.option(*names, cls=_Option, section=section, **{"default": None} | attributes)


def choice(*names: str) -> click.Choice[str]:
    return click.Choice(names, case_sensitive=False)


def only_given(options: dict[str, Any]) -> dict[str, Any]:
    """Leave out the flags that were not given, so that the library's defaults hold."""
    return {name: value for name, value in options.items() if value not in (None, ())}


def bundle(name: str, make: Function, parameters: Sequence[Decorator]) -> Decorator:
    """Return a decorator that adds `parameters`, and passes `make(**their values)` as `name`."""

    def decorate(function: Function) -> Function:
        added: list[click.Parameter] = vars(function).setdefault("__click_params__", [])
        before = len(added)
        for parameter in reversed(parameters):
            parameter(function)
        keys = [str(parameter.name) for parameter in added[before:]]

        def made_from(values: dict[str, Any]) -> Any:
            return make(**{key: values.pop(key) for key in keys})

        vars(function)["bundles"] = {name: made_from, **getattr(function, "bundles", {})}
        return function

    return decorate


jobs_option = click.option(
    "-j", "--jobs", "n_jobs", type=int, metavar="N", help="Workers.  [default: all on a large job]"
)
seed_option = click.option(
    "--seed",
    "random_state",
    type=click.IntRange(0, 2**32 - 1),
    metavar="N",
    default=0,
    help="Seed of the random choices.  [default: 0]",
)
clusters_option = click.option(
    "-n",
    "--clusters",
    "n_clusters",
    type=lambda value: value if value == "auto" else click.IntRange(1)(value),
    default="auto",
    metavar="N",
    help="How many clusters.  [default: auto]",
)
ENCODER_FLAGS = [
    click.option(
        "--encoder",
        metavar="MODEL",
        help="Also go by meaning, with this sentence-transformers model: a hub name or a folder.",
    ),
    click.option("--query-prompt", metavar="TEXT", help="What the encoder reads before a query."),
    click.option("--document-prompt", metavar="TEXT", help="What it reads before any other text."),
]


def named_encoder(
    encoder: str | None, query_prompt: str | None, document_prompt: str | None
) -> Any:
    """Return the `encoder` argument that `ENCODER_FLAGS` stand for."""
    prompts = only_given({"query": query_prompt, "document": document_prompt})
    if not prompts:
        return encoder
    if encoder is None:
        raise click.UsageError("--query-prompt and --document-prompt need --encoder.")
    return janlp.Encoder(encoder, prompts=prompts)


encoder_option = bundle("encoder", named_encoder, ENCODER_FLAGS)
scheduler_option = click.option(
    "--scheduler",
    metavar="ADDRESS",
    help="Analyze on a Dask cluster, such as tcp://HOST:8786. The result is the same.",
)


def on_cluster(scheduler: str) -> ModuleType:
    """Connect until the command ends, and return `janlp.distributed`."""
    from janlp import distributed

    click.get_current_context().with_resource(distributed.connected(scheduler))
    return distributed
