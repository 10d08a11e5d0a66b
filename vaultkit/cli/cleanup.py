"""`vaultkit inventory`, `audit` and `review`."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, NamedTuple

import typer

from vaultkit.cli import output
from vaultkit.cli.options import Common
from vaultkit.errors import counted

if TYPE_CHECKING:
    from vaultkit.vault import Vault

Format = Literal["text", "json", "markdown", "html"]

_BY_SUFFIX: dict[str, Format] = {".html": "html", ".htm": "html", ".md": "markdown"}


def _limit(name: str, metavar: str, help: str, least: float, most: float) -> Any:
    return typer.Option(name, metavar=metavar, help=help, min=least, max=most, rich_help_panel="Thresholds")


class Thresholds(NamedTuple):
    stale_days: Annotated[
        int | None,
        _limit("--stale-days", "N", "Days after which a task list is stale. Default: 45.", 0, 36_500),
    ] = None
    max_bytes: Annotated[
        int | None, _limit("--max-bytes", "N", "The size of the largest note. Default: 65536.", 1, 2**31)
    ] = None
    max_lines: Annotated[
        int | None, _limit("--max-lines", "N", "The lines of the longest note. Default: 1200.", 1, 2**31)
    ] = None
    near_threshold: Annotated[
        float | None, _limit("--near-threshold", "X", "How alike near-duplicates are. Default: 0.88.", 0.1, 1)
    ] = None


def _wants_json(common: Common) -> bool:
    return common.json or not sys.stdout.isatty()


@contextmanager
def _without_note_warnings() -> Iterator[None]:
    """The report holds them, and on a first run they would bury its summary."""
    log = logging.getLogger("vaultkit.notes")
    log.disabled = True
    try:
        yield
    finally:
        log.disabled = False


def inventory(common: Common) -> None:
    """List every file that is not protected, with its properties, headings and links.

    Prints a summary on a terminal, and everything as JSON otherwise.

    Example: vaultkit inventory --vault ~/Notes > inventory.json
    """
    found = common.open().inventory()
    if _wants_json(common):
        output.print_json(found)
    else:
        from vaultkit.cli.cleanup_view import show_inventory

        show_inventory(found)


def audit(
    common: Common,
    thresholds: Thresholds,
    file: Annotated[
        Path | None,
        typer.Option("--output", metavar="FILE", help="Write the report there, outside the vault."),
    ] = None,
    format: Annotated[
        Format | None,
        typer.Option(
            "--format", help="Default: by the ending of --output, else text on a terminal, else json."
        ),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option("--only", metavar="KIND", help="Look for this kind alone. Repeatable.")
    ] = None,
    skip: Annotated[
        list[str] | None, typer.Option("--skip", metavar="KIND", help="Leave out this kind. Repeatable.")
    ] = None,
    fail_on: Annotated[
        Literal["info", "warning", "error"] | None,
        typer.Option("--fail-on", help="Exit with 3 if a finding is this bad or worse."),
    ] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(
            "--baseline", metavar="REPORT", help="Leave out the findings of this earlier JSON report."
        ),
    ] = None,
) -> None:
    """Find broken links, duplicates, orphans and notes that are out of date.

    It covers every tier, opens no protected file and changes nothing.

    Example: vaultkit audit --vault ~/Notes --output ~/audit.html
    """
    if file and format == "text":
        raise typer.BadParameter(
            "text is for the screen; write json, markdown or html", param_hint="--format"
        )
    if common.json and not file and format not in (None, "json"):
        raise typer.BadParameter(
            f"--json and {format} cannot both be printed; add --output", param_hint="--format"
        )

    from vaultkit.audit import outputs
    from vaultkit.audit.report import reaches, since
    from vaultkit.vault import keeper_of

    vault = common.open()
    if file:
        file = file.expanduser()
        format = format or _BY_SUFFIX.get(file.suffix.lower(), "json")
    baseline = baseline and baseline.expanduser()
    target = file and outputs.destination(keeper_of(vault).setup().gate, file, {"--baseline": baseline})
    known = _report(baseline, common) if baseline else None
    with _without_note_warnings():
        report = vault.audit(only=_kinds(only), skip=_kinds(skip), **thresholds._asdict())
    report = since(report, known) if known else report
    format = format or ("json" if _wants_json(common) else "text")
    if file and target:
        outputs.write_whole(target, _document(vault, report, format).encode(errors="replace"))
    if file and _wants_json(common):
        output.print_json({"reportPath": str(file.absolute()), "summary": report["summary"]})
    elif file or format == "text":
        from vaultkit.cli.cleanup_view import show_report

        show_report(report, file, at_length=bool(only))
    else:
        output.write(_document(vault, report, format))
    if fail_on and (count := reaches(report, fail_on)):
        output.check_failed(f"{counted(count, 'finding')} at or above --fail-on {fail_on}.")


def _report(file: Path, common: Common) -> dict[str, Any]:
    from vaultkit.audit.report import load_report, refuse_protected

    refuse_protected(file, common.options())
    return load_report(file)


def _kinds(given: list[str] | None) -> list[str]:
    return [kind.strip() for each in given or () for kind in each.split(",")]


def _document(vault: "Vault", report: dict[str, Any], format: Format) -> str:
    if format == "html":
        from vaultkit.audit.shape import shape_of
        from vaultkit.audit.writers.as_html import to_html
        from vaultkit.vault import keeper_of

        return to_html(report, shape_of(keeper_of(vault).catalogue()))
    if format == "markdown":
        from vaultkit.audit.writers.as_markdown import to_markdown

        return to_markdown(report)
    from vaultkit.audit.writers.as_json import to_json

    return to_json(report)


def review(
    common: Common,
    source: Annotated[
        Path,
        typer.Option(
            "--report", metavar="FILE", help="From `vaultkit audit --output audit.json`; it names the vault."
        ),
    ],
    file: Annotated[
        Path, typer.Option("--output", metavar="FILE", help="Write the manifest there, outside the vault.")
    ],
    historical: Annotated[
        list[str] | None,
        typer.Option("--historical-prefix", metavar="PATH", help="A folder to keep as it is. Repeatable."),
    ] = None,
    patch_file: Annotated[
        Path | None,
        typer.Option(
            "--patch", metavar="FILE", help="Also write the sure repairs as a patch for `git apply`."
        ),
    ] = None,
) -> None:
    """Turn an audit report into a cleanup manifest: what to do, how sure it is, and how to undo it.

    It applies nothing.

    Example: vaultkit review --report audit.json --output manifest.json --patch repairs.patch
    """
    from vaultkit.audit import outputs
    from vaultkit.audit.report import vault_of
    from vaultkit.audit.writers.as_json import to_json
    from vaultkit.vault import keeper_of

    source, file, patch_file = source.expanduser(), file.expanduser(), patch_file and patch_file.expanduser()
    report = _report(source, common)
    prefixes = [*(common.protected_prefixes or ()), *report.get("protectedPrefixes", ())]
    vault = common._replace(vault=common.vault or str(vault_of(report)), protected_prefixes=prefixes).open()
    keeper = keeper_of(vault)
    gate = keeper.setup().gate
    target = outputs.destination(gate, file, {"--report": source})
    patch_target = patch_file and outputs.destination(
        gate, patch_file, {"--report": source, "--output": file}
    )
    manifest = vault.review(report, historical_prefixes=historical or ())
    result: dict[str, Any] = {"manifestPath": str(file.absolute()), "items": len(manifest["items"])}
    if patch_file and patch_target:
        from vaultkit.audit.patch import make_patch

        patch = keeper.answer(lambda view: make_patch(view.snapshot, manifest), search=False)
        outputs.write_whole(patch_target, patch.data)
        result |= {"patchPath": str(patch_file.absolute()), "repairs": patch.repairs}
        if patch.left_out:
            output.warn(
                f"The patch leaves out repairs in {_some(patch.left_out)}. Audit again if they have changed; "
                "otherwise correct the links by hand."
            )
    outputs.write_whole(target, to_json(manifest).encode())
    files = (each for item in manifest["items"] for each in item["files"])
    if changed := sorted({each["path"] for each in files if each["state"] in ("changed", "missing")}):
        output.warn(f"Changed or gone since the audit: {_some(changed)}. Audit again before you act on them.")
    if _wants_json(common):
        output.print_json(result)
    else:
        from vaultkit.cli.cleanup_view import show_manifest

        show_manifest(manifest, result)


def _some(paths: list[str]) -> str:
    named = ", ".join(map(output.one_line, paths[:3]))
    return f"{named} and {len(paths) - 3:,} more" if paths[3:] else named
