"""`ltsym prove` and `ltsym verify`."""

from pathlib import Path

import click

from ltsym.api.proving import prove, verify
from ltsym.cli.shared import command, given_option, output_file, prints_result, timeout_option
from ltsym.files import read_text, write_whole
from ltsym.render.result import Result

MAX_CERTIFICATE = 50_000_000  # bytes


@command
@click.argument("claim")
@given_option
@timeout_option
@click.option(
    "--certificate",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=output_file,
    help="Save the certificate here.",
)
@prints_result
def prove_command(claim: str, given: tuple[str, ...], timeout: float, certificate: Path | None) -> Result:
    """Prove CLAIM, or refute it with a counterexample.

    \b
    ltsym prove "cosh(x) <= exp(x^2/2)"
    ltsym prove "(1 - eps)^m <= exp(-eps*m)" --given "0 < eps < 1" --given "m >= 1"
    """
    verdict = prove(claim, given, timeout)
    if certificate and verdict.derivation:
        write_whole(certificate, verdict.derivation.to_json().encode())
    return verdict


@command
@click.argument("file", type=click.Path(path_type=Path))
@timeout_option
@prints_result
def verify_command(file: Path, timeout: float) -> Result:
    """Replay the certificate in FILE, with no search, and print what it establishes.

    One in format version 1 is migrated first.
    """
    return verify(read_text(file, MAX_CERTIFICATE), timeout)
