"""Registering vaultkit with MCP clients, and the prompt hook."""
