"""`dislocate setup`."""

from pathlib import Path
from typing import Annotated

from typer import Option

from dislocate.cli.failures import say


def setup(
    method: Annotated[
        list[str] | None,
        Option(metavar="NAME", help="Prepare this method only; repeatable. Default: all."),
    ] = None,
    database: Annotated[
        str | None,
        Option(
            metavar="SOURCE",
            help="The profile database: debian, uniprot, a FASTA file or a BLAST database. "
            "Default: debian where apt exists, or else uniprot.",
        ),
    ] = None,
    encoder_folder: Annotated[
        list[Path] | None,
        Option(
            metavar="DIR",
            exists=True,
            file_okay=False,
            help="Take ESM-2 checkpoints from this folder or those below it, and download none; "
            "repeatable.",
        ),
    ] = None,
) -> None:
    """Prepare the language models and the profile database. Safe to repeat or interrupt."""
    from dislocate.encoder.catalogue import ENCODERS
    from dislocate.errors import DislocateError, UnavailableError
    from dislocate.methods import METHODS
    from dislocate.options import Options
    from dislocate.profiles import database as profile_database
    from dislocate.settings import Settings

    settings = Settings()
    names = Options.parse(methods=method or []).methods or ["all"]
    methods = [m for m in METHODS.values() if m.name in names or "all" in names]
    wanted = dict.fromkeys(ENCODERS[name] for m in methods for name in m.encoders)
    encoders = [encoder for encoder in wanted if not encoder.path(settings).exists()]
    uses_database = database is not None or any(m.uses_profiles for m in methods)

    plan = [
        f"ESM-2 {encoder.name}: "
        + ("from your folder" if encoder_folder else f"a download of {encoder.download_mb:,} MB")
        for encoder in encoders
    ]
    if uses_database and not (settings.database or profile_database.prepared(settings)):
        size = "a download of up to 225 MB, and about 3 GB on disk"
        own = database not in (None, "debian", "uniprot")
        plan.insert(0, f"The profile database: {f'from {database}' if own else size}")
    if plan:
        say(f"To prepare in {settings.cache_dir}:" + "".join(f"\n  {step}" for step in plan))

    # One failed download does not keep the other methods from being prepared.
    failures = []
    if uses_database:
        try:
            profile_database.prepare(settings, database, say)
        except DislocateError as error:
            failures.append(error.message)
    for encoder in encoders:
        from dislocate.encoder.prepare import prepare

        try:
            prepare(encoder, settings, encoder_folder or [], say)
        except DislocateError as error:
            failures.append(error.message)
    missing = {m.name: m.missing(settings) for m in methods}
    if ready := [name for name, cause in missing.items() if not cause]:
        say(f"Ready: {', '.join(ready)}.")
    if failures:
        raise UnavailableError("unavailable", "\n".join(failures))
    for name, cause in missing.items():
        if cause:
            say(f"Method {name} is unavailable. {cause}")
