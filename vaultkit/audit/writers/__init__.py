"""Reports as JSON, Markdown and HTML. Text from notes stays text in each."""
