"""The arguments of `dislocate predict`."""

from typing import Annotated, Any

import typer
from typer import Argument, Option

_KNOWN = "What you already know"
_OUTPUT = "Output"
_FORMATS = (
    "text, json, jsonl, tsv, summary, svg, gff3, uniprot, ssbond, pymol, tleap, rosetta, boltz, "
    "jalview or proforma."
)
Repeated = list[str] | None


def _known(metavar: str, help: str) -> Any:
    return Option(metavar=metavar, help=help, rich_help_panel=_KNOWN)


def _output(metavar: str, help: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=help, rich_help_panel=_OUTPUT)


def predict(
    file: Annotated[
        str,
        Argument(
            metavar="FILE",
            help="FASTA, a bare sequence, or UniProt or GenBank records; - for standard input.",
        ),
    ],
    method: Annotated[
        Repeated,
        Option(
            metavar="NAME",
            help="esm (the default), esm-fast, dislocate, nearest or all; repeatable.",
        ),
    ] = None,
    kingdom: Annotated[
        str, Option(metavar="NAME", help="animal, fungi, plant, or other to skip localization.")
    ] = "animal",
    region: Annotated[
        str | None,
        Option(metavar="FROM-TO", help="Predict on this stretch, keeping the numbering."),
    ] = None,
    first_residue: Annotated[
        int, Option(metavar="N", help="The number of the first residue, in options and exports.")
    ] = 1,
    nearest_mode: Annotated[
        str, Option(metavar="NAME", help="The bonding state of nearest: combined, kernel, grhcrf.")
    ] = "combined",
    allow_nucleotides: Annotated[
        bool, Option("--allow-nucleotides", help="Read as protein what looks like DNA or RNA.")
    ] = False,
    threads: Annotated[
        int | None, Option(min=1, metavar="N", help="Processor cores to use. Default: all.")
    ] = None,
    require: Annotated[Repeated, _known("A-B,...", "Bonds that must be present.")] = None,
    forbid: Annotated[Repeated, _known("A-B,...", "Bonds that must be absent.")] = None,
    bonded: Annotated[Repeated, _known("N,...", "Cysteines bonded within the chain.")] = None,
    unbonded: Annotated[Repeated, _known("N,...", "Cysteines without a bond.")] = None,
    interchain: Annotated[Repeated, _known("N,...", "Cysteines taken by another chain.")] = None,
    state_known: Annotated[
        bool,
        Option(
            "--state-known",
            help="--bonded and --require name every bonded cysteine: predict only the pairing.",
            rich_help_panel=_KNOWN,
        ),
    ] = False,
    localization: Annotated[
        str | None, _known("NAME", "secretory, cytoplasm, nucleus, mitochondrion or chloroplast.")
    ] = None,
    format: Annotated[str, _output("NAME", _FORMATS, "--format", "-f")] = "text",
    output: Annotated[
        str | None,
        _output(
            "PATH",
            "A file; a folder or a .zip where the format needs a file for each protein.",
            *("--output", "-o"),
        ),
    ] = None,
    resume: Annotated[
        bool,
        Option(
            "--resume",
            help="Continue an interrupted run with the same --output.",
            rich_help_panel=_OUTPUT,
        ),
    ] = False,
    export_method: Annotated[
        str | None, _output("NAME", "Whose prediction to export. Default: the most accurate.")
    ] = None,
    pattern: Annotated[int, _output("N", "0 for the best pattern, n for the nth alternative.")] = 0,
    min_probability: Annotated[float, _output("P", "Leave out less probable bonds.")] = 0,
    chain: Annotated[str, _output("ID", "The chain id in structure formats.")] = "A",
) -> None:
    """Predict the disulfide bonds of each sequence in a file.

    Exit status: 0 all predicted; 1 some records refused; 2 nothing usable, or a wrong call.
    """
    from dislocate.cli.batch import Request, run_request
    from dislocate.options import Options
    from dislocate.outputs import ExportOptions
    from dislocate.outputs.table import format_named
    from dislocate.settings import Settings

    options = Options.parse(
        methods=method or [],
        kingdom=kingdom,
        region=region,
        first_residue=first_residue,
        require=require or [],
        forbid=forbid or [],
        bonded=bonded or [],
        unbonded=unbonded or [],
        interchain=interchain or [],
        state_known=state_known,
        localization=localization,
        nearest_mode=nearest_mode,
        allow_nucleotides=allow_nucleotides,
    )
    export_options = ExportOptions.parse(
        method=export_method, pattern=pattern, min_probability=min_probability, chain=chain
    )
    settings = Settings(threads=threads) if threads else Settings()
    request = Request(file, options, settings, format_named(format), export_options, output, resume)
    raise typer.Exit(run_request(request))
