"""One module a check. Each has `check(survey) -> Iterable[Finding]`, and a row in `audit.kinds`."""
