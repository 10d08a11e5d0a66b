"""vaultkit.toml, .obsidian/app.json, variables and flags, merged into frozen Settings."""
