"""Merging every source of settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from vaultkit.config import files, values
from vaultkit.config.discovery import absolute, find_vault
from vaultkit.config.environment import Given, strongest, variables
from vaultkit.config.folding import fold, is_under
from vaultkit.config.packaged import packaged
from vaultkit.config.settings import (
    AUTHORITY_LISTS,
    BUDGET_RANGES,
    CONFIG_NAME,
    PRESETS,
    REVIEW_DAYS,
    AuditSettings,
    Budgets,
    Options,
    Rule,
    SearchSettings,
    Settings,
)
from vaultkit.errors import ConfigError, did_you_mean

_prefixes = values.list_of(values.inner_path)


class _Layer(NamedTuple):
    """What one source says about policy."""

    lists: Mapping[str, tuple[str, ...]]
    protected: tuple[str, ...]
    origin: str


def load_settings(options: Options, environ: Mapping[str, str] | None = None) -> Settings:
    return _Loader(options, os.environ if environ is None else environ).load()


def is_current(settings: Settings) -> bool:
    """Whether every file that the settings came from is as it was."""
    return all(files.read_bytes(path) == data for path, data in settings.inputs.items())


class _Loader:
    def __init__(self, options: Options, environ: Mapping[str, str]) -> None:
        self.options = options
        self.environ = environ
        self.origins: dict[str, str] = {}
        self.inputs: dict[Path, bytes | None] = {}

    def load(self) -> Settings:
        named, self.origins["vault"] = find_vault(self.options.vault, self.environ)
        root = named.resolve()
        for spelling in dict.fromkeys((root, named)):
            self._refuse_protected_root(spelling)
        config = self._config(root)
        for section in ("budgets", "search", "audit"):
            self.origins.update({f"{section}.{key}": CONFIG_NAME for key in config.get(section, ())})
        layers = self._layers(config)
        audit = config.get("audit", {})
        review_days = {kind.lower(): days for kind, days in audit.get("review_days", {}).items()}
        return Settings(
            root=root,
            has_config=self.inputs[root / CONFIG_NAME] is not None,
            policy_chosen=any(layer.lists for layer in layers),
            authority=self._authority([*layers, _preset("curated", "the default")]),
            protected=tuple(Rule(prefix, layer.origin) for layer in layers for prefix in layer.protected),
            ignore_filters=self._ignore_filters(root),
            budgets=self._budgets(config.get("budgets", {})),
            search=self._search(config.get("search", {})),
            audit=AuditSettings(**{**audit, "review_days": {**REVIEW_DAYS, **review_days}}),
            sidecar=self._folder("sidecar", self.options.sidecar),
            repo=self._folder("repo", self.options.repo),
            origins=self.origins,
            inputs=self.inputs,
        )

    def _read(self, path: Path) -> bytes | None:
        data = self.inputs[path] = files.read_bytes(path)
        return data

    def _refuse_protected_root(self, root: Path) -> None:
        for above in root.parents:
            path = above / CONFIG_NAME
            if (data := self._read(path)) is None:
                continue
            outer = files.checked(files.parse_toml(data, str(path)), files.CONFIG_KEYS, str(path))
            if is_under(fold(root.relative_to(above).as_posix()), {*map(fold, outer.get("protected", ()))}):
                raise ConfigError(f"{root} is protected by {path}; use {above} as the vault.")

    def _config(self, root: Path) -> dict[str, Any]:
        path = root / CONFIG_NAME
        if os.path.islink(path):
            raise ConfigError(f"{path} is a symlink, which vaultkit does not follow; replace it with a copy.")
        data = self._read(path)
        if data is not None:
            return files.checked(files.parse_toml(data, CONFIG_NAME), files.CONFIG_KEYS, CONFIG_NAME)
        if self.options.require_config:
            raise ConfigError(
                f"{path} is missing, and it is required; restore it (Obsidian Sync skips it by default) "
                "or run `vaultkit init`."
            )
        return {}

    def _layers(self, config: dict[str, Any]) -> list[_Layer]:
        """Every source of policy, the strongest first."""
        flag = "--protected-prefix"
        layers = [_Layer({}, _prefixes(self.options.protected, flag), flag)]
        if self.options.policy is not None:
            layers.append(self._named_policy(Given(self.options.policy, "--policy")))
        for name in AUTHORITY_LISTS:
            for given in variables(self.environ, f"AUTHORITY_{name.upper()}_PATTERNS"):
                patterns = values.list_of(values.pattern)(given.as_list(), given.origin)
                layers.append(_Layer({name: patterns}, (), given.origin))
        for given in variables(self.environ, "PROTECTED_PREFIXES"):
            layers.append(_Layer({}, _prefixes(given.as_list(), given.origin), given.origin))
        layers.extend(map(self._named_policy, variables(self.environ, "POLICY")))
        layers.append(_Layer(config.get("authority", {}), config.get("protected", ()), CONFIG_NAME))
        if "policy" in config:
            layers.append(_preset(config["policy"], CONFIG_NAME))
        return layers

    def _named_policy(self, given: Given) -> _Layer:
        if given.value in PRESETS:
            return _preset(*given)
        data = self._read(absolute(given.value)) if given.value else None
        if data is None:
            hint = did_you_mean(given.value, PRESETS) or f" The presets are {', '.join(PRESETS)}."
            raise ConfigError(f'{given.origin}: "{given.value}" is neither a preset nor a file.{hint}')
        policy = files.checked(files.parse_toml(data, given.value), files.POLICY_KEYS, given.value)
        base = (
            _preset(policy["policy"], "").lists if "policy" in policy else dict.fromkeys(AUTHORITY_LISTS, ())
        )
        lists = {**base, **policy.get("authority", {})}
        return _Layer(lists, policy.get("protected", ()), f"{given.value} ({given.origin})")

    def _authority(self, layers: list[_Layer]) -> dict[str, tuple[Rule, ...]]:
        authority = {}
        for name in AUTHORITY_LISTS:
            layer = next(layer for layer in layers if name in layer.lists)
            authority[name] = tuple(Rule(pattern, layer.origin) for pattern in layer.lists[name])
            self.origins[f"authority.{name}"] = layer.origin
        return authority

    def _ignore_filters(self, root: Path) -> tuple[str, ...]:
        name = ".obsidian/app.json"
        # Vaults often share one .obsidian by symlink. That is followed, but never into the notes.
        target = Path(os.path.realpath(root / name))
        if target.is_relative_to(root) and not target.relative_to(root).as_posix().startswith("."):
            raise ConfigError(f"{name} is a symlink into the vault's notes; replace it with a copy.")
        data = self._read(root / name)
        return () if data is None else files.ignore_filters(data, name)

    def _budgets(self, configured: dict[str, int]) -> Budgets:
        chosen = dict(configured)
        for key, allowed in BUDGET_RANGES.items():
            if given := strongest(self.environ, key.upper()):
                chosen[key] = values.integer(*allowed)(given.as_integer(), given.origin)
                self.origins[f"budgets.{key}"] = given.origin
        budgets = Budgets(**chosen)
        if budgets.default_search_limit <= budgets.max_search_results:
            return budgets
        if "default_search_limit" in chosen:
            raise ConfigError(
                f"{self.origins['budgets.default_search_limit']}: default_search_limit must be from 1 to "
                f"max_search_results ({budgets.max_search_results}); lower it, or raise the maximum."
            )
        return budgets._replace(default_search_limit=budgets.max_search_results)

    def _search(self, configured: dict[str, Any]) -> SearchSettings:
        search = SearchSettings(**configured)
        given = strongest(self.environ, "MODEL", self.options.model)
        if given is None:
            return search
        self.origins["search.model"] = given.origin
        if given.value != "none" and os.path.isdir(absolute(given.value)):
            return search._replace(model=str(absolute(given.value)))
        if given.value != "none" and not values.is_hub_name(given.value):
            raise ConfigError(
                f'{given.origin}: "{given.value}" is not a folder; give a model\'s folder, its hub name or "none".'
            )
        return search._replace(model=given.value)

    def _folder(self, name: str, flag: str | None) -> Path | None:
        given = strongest(self.environ, name.upper(), flag)
        if given is None:
            return None
        self.origins[name] = given.origin
        return absolute(values.text(given.value, given.origin)).resolve()


def _preset(name: str, chosen_by: str) -> _Layer:
    lists = files.parse_toml(packaged("policies", f"{name}.toml").read_bytes(), name)["authority"]
    return _Layer(
        {key: tuple(patterns) for key, patterns in lists.items()}, (), f"preset {name} ({chosen_by})"
    )
