"""`regulars eval`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import httpx
import typer
from rich.progress import Progress

from regulars.adapters.business_folder import find_folder, read_business
from regulars.agent.actions import open_routes
from regulars.agent.context import Setup
from regulars.app.app import App
from regulars.app.business.publishing import plan_push
from regulars.cli.eval import labelled
from regulars.cli.eval.flagged import add_flagged
from regulars.cli.eval.report import NO_MODEL, EvalReport, as_page, show
from regulars.cli.eval.runs import Evaluation, Result
from regulars.cli.eval.sandbox import Cast
from regulars.cli.eval.scenarios import Scenario, read_scenarios
from regulars.cli.local.runtime import Local
from regulars.cli.opening import open_app
from regulars.cli.terminal import aside, out, safe
from regulars.domain.errors import BadInput
from regulars.settings import Settings, Target

_PATHS = (
    "A business folder, scenario files or their folder, or a labelled .jsonl. By default, the business's scenarios."
)


def evaluate(
    paths: Annotated[list[Path] | None, typer.Argument(help=_PATHS)] = None,
    runs: Annotated[int | None, typer.Option(min=1, max=100, help="Of each scenario: 3, or 1 for a .jsonl.")] = None,
    threshold: Annotated[float, typer.Option(min=0, max=1, help="Below this pass rate, exit with 1.")] = 0.9,
    only: Annotated[str, typer.Option(help="Only scenarios with this in their name.")] = "",
    parallel: Annotated[int, typer.Option(min=1, max=32, help="Runs at once.")] = 4,
    html: Annotated[Path, typer.Option(dir_okay=False, help="Where the page goes.")] = Path("rehearsal.html"),
    prompts: Annotated[Path | None, typer.Option(file_okay=False, help="Save each request to the model here.")] = None,
    label: Annotated[list[str] | None, typer.Option(help="LABEL=ROUTE, for a .jsonl. Can be repeated.")] = None,
    sample: Annotated[int | None, typer.Option(min=1, help="Only so many lines of a .jsonl.")] = None,
    add_flags: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Turn the console's download into scenarios.")
    ] = None,
) -> None:
    """Rehearse: play scenarios against your model, on scratch state. Nothing is sent to anyone."""
    folder, files = _split(paths or [])
    if add_flags:
        written = add_flagged(add_flags, folder)
        out.print(safe("\n".join([*map(str, written), f"{len(written)} new. Read each, and sharpen its checks."])))
        return
    is_labelled = any(file.suffix.lower() == ".jsonl" for file in files)
    if (is_labelled and (len(files) > 1 or only)) or (not is_labelled and (label or sample)):
        raise BadInput("A labelled .jsonl goes by itself, without --only. --label and --sample need one.")
    for directory in filter(None, (html.parent, prompts)):
        directory.mkdir(parents=True, exist_ok=True)
    with httpx.Client() as http:
        cast = _cast(folder, http)
        if is_labelled:
            business = cast.business
            routes = open_routes(Setup(business, has_catalog=bool(cast.products), has_records=_has_records(cast)))
            lines = labelled.read_labelled(files[0], routes, label or (), sample)
            # Only the route counts, so the model is not paid to word a reply.
            evaluation = Evaluation(replace(cast, business=business.replace(wording="strict")), prompts=prompts)
            results = list(map(labelled.by_route_alone, _play(evaluation, lines.scenarios, runs or 1, parallel)))
            report = EvalReport(
                cast, evaluation.model.name, results, threshold, labelled.confusion(results), lines.unmapped
            )
        else:
            evaluation = Evaluation(cast, prompts=prompts)
            results = _play(evaluation, _scenarios(files or [folder / "scenarios"], cast, only), runs or 3, parallel)
            report = EvalReport(cast, evaluation.model.name, results, threshold)
    show(report)
    html.write_text(as_page(report), encoding="utf-8")
    out.print(safe(f"The whole report: {html}" + (f". The prompts: {prompts}" if prompts else "")))
    raise typer.Exit(0 if report.passed else 1)


def _split(paths: Sequence[Path]) -> tuple[Path, list[Path]]:
    """The business is the one named, else the one that holds the scenarios, else REGULARS_BUSINESS."""
    if paths and ((paths[0] / "business.toml").is_file() or not (paths[0].exists() or paths[0].suffix)):
        return find_folder(str(paths[0])), list(paths[1:])
    above = [place.parent for path in paths[:1] for place in (path, path.parent) if place.name == "scenarios"]
    holder = next((str(place) for place in above if (place / "business.toml").is_file()), "")
    return find_folder(holder or Target.load().regulars_business), list(paths)


def _cast(folder: Path, http: httpx.Client) -> Cast:
    """The business as a push would leave it, with the console's changes and an imported catalog. It is only read."""

    def as_pushed(app: App) -> Cast:
        plan = plan_push(app, folder, asked=True)
        live = () if plan.drops_catalog else app.store.shop.catalog()
        settings = app.settings.model_copy(update={"regulars_business": str(folder)})
        corrected = app.store.flags.examples(app.store.shop.state())
        business = plan.business.replace(examples=(*plan.business.examples, *corrected))
        return Cast(settings, business, plan.catalog.rows if plan.catalog else list(live), http)

    where = Target.load()
    if where.regulars_stack or where.regulars_data.exists():
        with open_app(publishes=False, regulars_business=str(folder)) as (app, _):
            version = app.store.shop.state().business
            if not version or app.store.shop.published(version).folder.name == read_business(folder).name:
                return as_pushed(app)
            settings = app.settings  # It holds another business, whose catalog is not this one's.
    else:
        settings = Settings.load()
    with Local(settings.model_copy(update={"regulars_business": str(folder)}), keeps=False, publishes=False) as empty:
        return as_pushed(empty.app)


def _has_records(cast: Cast) -> bool:
    return not cast.business.skills_of(owner=False).isdisjoint(cast.business.records)


def _scenarios(paths: Sequence[Path], cast: Cast, only: str) -> list[Scenario]:
    found = read_scenarios(paths, cast.business, cast.products)
    if chosen := [scenario for scenario in found if only.casefold() in scenario.name.casefold()]:
        return chosen
    raise BadInput(f'No scenario has "{only}" in its name.' if found else f"{paths[0]} holds no [[scenario]].")


def _play(evaluation: Evaluation, scenarios: Sequence[Scenario], times: int, at_once: int) -> list[Result]:
    cast = evaluation.cast
    about = f"{len(cast.products)} products, {len(scenarios) * times} runs, model: {evaluation.model.name}"
    out.print(safe(f"{cast.business.name}: {about}", "bold"))
    if cast.settings.uses_stand_in:
        out.print(NO_MODEL, style="bold yellow")
    with Progress(console=aside, transient=True, disable=not aside.is_terminal) as progress:
        task = progress.add_task("Rehearsing", total=len(scenarios) * times)
        return evaluation.run(scenarios, times=times, at_once=at_once, done=lambda: progress.advance(task))
