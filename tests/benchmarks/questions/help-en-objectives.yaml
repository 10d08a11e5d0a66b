# Objectives as an agent would word them. Model-written and model-labelled, without running any search. Never used for tuning.
- query: Make a callout in the user's note that starts out collapsed and expands when clicked.
  expected:
  - Editing and formatting/Callouts.md
  answer:
  - foldable
  - minus|\[!\w+\]-
- query: Put a wikilink with custom display text inside a Markdown table cell without breaking the columns.
  expected:
  - Editing and formatting/Advanced formatting syntax.md
  - Editing and formatting/Basic formatting syntax.md
  answer:
  - \\\|
  - vertical bar|\bpipe\b
  - \btables?\b
- query: Leave a reminder in a note that shows while editing but is hidden in the rendered view.
  expected:
  - Editing and formatting/Basic formatting syntax.md
  - Editing and formatting/Obsidian Flavored Markdown.md
  answer:
  - '%%'
  - \bcomments?\b
- query: Link to one particular paragraph in another note and give it a readable identifier.
  expected:
  - Linking notes and files/Internal links.md
  answer:
  - '#\^quote-of|human-readable'
  - block identifier
- query: Show a specific page of a PDF inline in the user's note.
  expected:
  - Linking notes and files/Embed files.md
  answer:
  - '#page='
- query: Let the user find and link to a note by its abbreviation as well as its full title.
  expected:
  - Linking notes and files/Aliases.md
  answer:
  - add an alias|add `aliases`
- query: 'Work out why the user''s tag #2024 is not recognized as a tag.'
  expected:
  - Editing and formatting/Tags.md
  answer:
  - non-numeric
- query: Change the editor so that frontmatter appears as raw YAML instead of the properties form.
  expected:
  - Editing and formatting/Properties.md
  - User interface/Settings.md
  - Plugins/Templates.md
  answer:
  - Properties in document
  - \bsource\b
- query: Rename a property across every note in the vault at once.
  expected:
  - Editing and formatting/Properties.md
  - Plugins/Properties view.md
  answer:
  - rename (a property|it globally)
  - right-click
- query: Write a base filter that lists only the notes modified in the past week.
  expected:
  - Bases/Bases syntax.md
  - Bases/Formulas.md
  answer:
  - mtime\s*>=?\s*(now|today)\(\)\s*-
- query: Build a sidebar base that shows the notes linking to whichever note is currently open.
  expected:
  - Bases/Bases syntax.md
  answer:
  - hasLink\(this
- query: Add a total for a price column at the bottom of the user's Bases table.
  expected:
  - Bases/Layouts/Table view.md
  - Bases/Bases syntax.md
  answer:
  - Summarize…|`summaries` maps
- query: Set up daily notes so they are filed automatically into year and month subfolders.
  expected:
  - Plugins/Daily notes.md
  answer:
  - YYYY/MM
- query: Write a search query that finds all unfinished tasks mentioning a client.
  expected:
  - Plugins/Search.md
  answer:
  - 'task-todo:'
- query: Recover text the user accidentally overwrote yesterday, given that they have no Sync subscription or backups.
  expected:
  - Plugins/File recovery.md
  answer:
  - File recovery
  - Snapshots\W+select\W+View
- query: Insert today's date in a custom format in a template for the core Templates plugin.
  expected:
  - Plugins/Templates.md
  answer:
  - '\{\{date:'
  - format string
- query: Find out why the user's community plugins are not showing up on their second device with Obsidian Sync.
  expected:
  - Obsidian Sync/Sync settings and selective syncing.md
  answer:
  - Installed community plugin list
- query: Determine the largest attachment the user can sync on each Sync plan.
  expected:
  - Obsidian Sync/Plans and storage limits.md
  - Obsidian Sync/Frequently asked questions.md
  - Obsidian Sync/Sync settings and selective syncing.md
  - Obsidian Sync/Collaborate on a shared vault.md
  answer:
  - \b5 ?MB
  - \b200 ?MB
- query: Keep a vault continuously synced on a Linux server that has no desktop environment.
  expected:
  - Obsidian Sync/Headless Sync.md
  answer:
  - --continuous
- query: Explain what the user can do after forgetting the encryption password for their remote vault.
  expected:
  - Obsidian Sync/Security and privacy.md
  answer:
  - encryption password
  - new remote vault
  - forg[eo]t|re-setup
- query: Give a published note a short, stable URL that does not depend on its folder.
  expected:
  - Obsidian Publish/Permalinks.md
  answer:
  - '`permalink` property|permalink: about'
- query: Stop search engines from indexing the user's Publish site.
  expected:
  - Obsidian Publish/Manage sites.md
  - Obsidian Publish/SEO.md
  answer:
  - disallow search engine indexing
- query: Migrate the user's Notion workspace into Obsidian while keeping its databases.
  expected:
  - Import notes/Import from Notion.md
  answer:
  - Notion
  - (integration|API|access) token
  - databases
- query: Get the user's Evernote notebooks exported in a format that Obsidian can import.
  expected:
  - Import notes/Import from Evernote.md
  answer:
  - \benex\b
  - export
- query: Have Web Clipper pick the recipe template automatically whenever the user clips from a certain site.
  expected:
  - Obsidian Web Clipper/Templates.md
  answer:
  - template triggers|triggers? (a )?templates?
  - page URL|URL pattern
- query: Pull the text of a specific HTML element on the page into a Web Clipper template.
  expected:
  - Obsidian Web Clipper/Variables.md
  answer:
  - '\{\{selector:'
- query: Construct a link that another app can open to add text to the end of an existing note.
  expected:
  - Extending Obsidian/Obsidian URI.md
  answer:
  - '`append`'
  - existing file|end of the file
- query: Apply custom CSS to just one note rather than the whole vault.
  expected:
  - Extending Obsidian/CSS snippets.md
  - Editing and formatting/Properties.md
  answer:
  - '`cssclasses`'
  - individual notes|CSS class|red-border
- query: Check whether the user has to pay for a licence to use Obsidian at their company.
  expected:
  - Teams/Commercial license.md
  answer:
  - Obsidian is (100% )?free to use
  - commercial licen[sc]e
- query: Find out whether the user can get their money back for a Sync subscription bought two weeks ago.
  expected:
  - Licenses and payment/Refund policy.md
  answer:
  - refunds? (within|past) 7 days
