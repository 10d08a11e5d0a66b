"""The owner's view of a vault: a first configuration, the policy in force, and its health."""
