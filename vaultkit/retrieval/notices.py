"""The warnings that answers carry. None depends on a protected note, or counts notes outside the scope."""

from vaultkit.index.keeper import View
from vaultkit.index.setup import Setup
from vaultkit.retrieval.answers import Mode, Notice

WEAK_MATCH = "Weak match: no note found has most of the words asked for. Try other words, fewer filters, or another scope."
FILTERED_OUT = (
    "No note in this scope passes the filters, phrases and operators. Loosen them, or try another scope."
)


def standing(view: View) -> list[Notice]:
    """Those that any answer may need."""
    warnings: list[Notice] = []
    if view.snapshot.mostly_unmatched:
        message = (
            "No policy is chosen, and the default one leaves most of this vault out of search: "
            "run `vaultkit init`, or pass `--policy open`."
        )
        warnings.append({"code": "no-policy", "message": message})
    if view.behind:
        message = (
            "Recent changes are still being indexed, so changed notes may be missing; call again shortly."
        )
        warnings.append({"code": "index-updating", "message": message})
    return warnings


def corrections(made: dict[str, str]) -> list[Notice]:
    changes = ", ".join(f'"{new}" instead of "{old}"' for old, new in made.items())
    return (
        [{"code": "corrected", "message": f"Searched for {changes}; quote a word to keep it."}]
        if made
        else []
    )


def model(setup: Setup) -> Notice:
    return {"code": "model-fallback" if setup.model else "no-model", "message": setup.model_warning or ""}


def not_semantic(setup: Setup, asked: Mode) -> list[Notice]:
    """Why a search fell back to keywords, where the model's own warning does not say."""
    if setup.model_warning and not setup.model:
        return []
    if not setup.model:
        return [{"code": "no-model", "message": 'The model is set to "none", so search is by keyword only.'}]
    message = "The model cannot read this query, so it was searched by keyword."
    return [{"code": "keyword-only", "message": message}] if asked == "semantic" else []
