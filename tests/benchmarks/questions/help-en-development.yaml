# Objectives for tuning context packs. Model-written and model-labelled, without running any search.
- query: Write a base filter that keeps notes with a given tag but leaves out one folder.
  expected:
  - Bases/Bases syntax.md
  - Bases/Functions.md
  answer:
  - inFolder
  - hasTag
- query: Show one particular view of a base inside a note.
  expected:
  - Bases/Create a base.md
  - Bases/Views.md
  answer:
  - \.base#
- query: Add a column to a base that works out a due date two weeks after the start date.
  expected:
  - Bases/Formulas.md
  - Bases/Bases syntax.md
  answer:
  - \+ "(2 ?w|14 ?d|\d+ ?(d|w|M))
- query: Display a number in a base with exactly two decimal places.
  expected:
  - Bases/Functions.md
  - Bases/Formulas.md
  - Bases/Bases syntax.md
  answer:
  - toFixed\(
- query: Give each book in a gallery-style base its cover picture.
  expected:
  - Bases/Layouts/Cards view.md
  answer:
  - image property
- query: Plot the user's restaurant notes as pins on a map.
  expected:
  - Bases/Layouts/Map view.md
  answer:
  - marker coordinates
  - latitude
- query: Show the total of a numeric column at the bottom of a base table.
  expected:
  - Bases/Layouts/Table view.md
  answer:
  - Summarize
  - column header
- query: Get the results of a base into a spreadsheet.
  expected:
  - Bases/Views.md
  answer:
  - Export CSV
- query: Make a base in the sidebar list the notes that link to whichever note is open.
  expected:
  - Bases/Bases syntax.md
  answer:
  - hasLink\(this\.file\)
- query: Fix a Markdown table that breaks when a cell holds a link with display text.
  expected:
  - Editing and formatting/Advanced formatting syntax.md
  answer:
  - \\\||`\\` before
  - vertical bar
- query: Make the nodes of a Mermaid flowchart open the matching notes.
  expected:
  - Editing and formatting/Advanced formatting syntax.md
  answer:
  - class \S+ internal-link|`internal-link`
- query: Stop pasted images from piling up in the root of the vault.
  expected:
  - Editing and formatting/Attachments.md
  - User interface/Settings.md
  answer:
  - location for new attachments
- query: Leave a remark in a note that does not show up when reading it.
  expected:
  - Editing and formatting/Basic formatting syntax.md
  - Editing and formatting/Obsidian Flavored Markdown.md
  answer:
  - '%%'
  - comments
- query: Explain why single newlines get merged into one paragraph in reading view.
  expected:
  - Editing and formatting/Basic formatting syntax.md
  - User interface/Settings.md
  answer:
  - strict line breaks
  - single (line|return)
- query: Make a callout start out collapsed.
  expected:
  - Editing and formatting/Callouts.md
  answer:
  - \[!\w+\]-|minus sign
  - foldable|collapses
- query: Define a new callout type with its own colour and icon.
  expected:
  - Editing and formatting/Callouts.md
  answer:
  - data-callout
  - --callout-color
  - --callout-icon
- query: Put a playable YouTube video in a note.
  expected:
  - Editing and formatting/Embed web pages.md
  answer:
  - '!\[\]\(https://www\.youtube'
- query: Collapse every heading and list in a long note at once.
  expected:
  - Editing and formatting/Folding.md
  answer:
  - \bfold all headings
- query: Find out why bold syntax is not rendered inside a div.
  expected:
  - Editing and formatting/HTML content.md
  - Editing and formatting/Obsidian Flavored Markdown.md
  answer:
  - not render Markdown|No Markdown inside
- query: Type the same text on several lines at the same time.
  expected:
  - Editing and formatting/Multiple cursors.md
  answer:
  - \bAlt\b
  - additional cursors|Shift\+Alt
- query: Show frontmatter as raw YAML instead of the form at the top of the note.
  expected:
  - Editing and formatting/Properties.md
  - User interface/Settings.md
  answer:
  - Properties in document
  - \bsource\b
- query: 'Work out why #2024 is not recognised as a tag.'
  expected:
  - Editing and formatting/Tags.md
  answer:
  - non-numerical
- query: Keep all Markdown syntax visible while editing by default.
  expected:
  - Editing and formatting/Views and editing mode.md
  - User interface/Settings.md
  answer:
  - Default editing mode
  - Source mode
- query: Install a small piece of custom CSS in the user's vault.
  expected:
  - Extending Obsidian/CSS snippets.md
  answer:
  - snippets folder
- query: Bring all the installed community plugins up to date.
  expected:
  - Extending Obsidian/Community plugins.md
  answer:
  - Check for updates
  - Update all
  - community plugins
- query: Append a task to today's daily note from the terminal.
  expected:
  - Extending Obsidian/Obsidian CLI.md
  answer:
  - daily:append
- query: Reload a plugin under development from a shell script.
  expected:
  - Extending Obsidian/Obsidian CLI.md
  answer:
  - plugin:reload
- query: Build a link another app can use to create a note with prefilled text.
  expected:
  - Extending Obsidian/Obsidian URI.md
  answer:
  - obsidian://new
  - '`content`|content='
- query: Find out whether third-party plugins can be kept from reading files or using the network.
  expected:
  - Extending Obsidian/Plugin security.md
  answer:
  - cannot reliably restrict
- query: Check which audio formats Obsidian can open.
  expected:
  - Files and folders/Accepted file formats.md
  answer:
  - \.flac
  - \.m4a
- query: Use different settings on phone and desktop for the same vault.
  expected:
  - Files and folders/Configuration folder.md
  - Obsidian Sync/Sync settings and selective syncing.md
  - User interface/Settings.md
  answer:
  - Override config folder
- query: Decide which Obsidian files to put in .gitignore.
  expected:
  - Files and folders/How Obsidian stores data.md
  answer:
  - workspace\.json
  - gitignore
- query: Make deleted notes go to a folder in the vault rather than the system bin.
  expected:
  - Files and folders/Manage notes.md
  - User interface/Settings.md
  answer:
  - \.trash\b
  - Obsidian trash
- query: Take a vault off the vault list without deleting its files.
  expected:
  - Files and folders/Manage vaults.md
  answer:
  - Remove from list
- query: Find out whether it is safe to symlink an outside folder into a vault.
  expected:
  - Files and folders/Symbolic links and junctions.md
  answer:
  - symlink loops|fully disjoint
- query: Install Obsidian on Linux with Flatpak.
  expected:
  - Getting started/Download and install Obsidian.md
  answer:
  - flatpak install
- query: Keep a vault in step between a Mac and an iPhone for free.
  expected:
  - Getting started/Sync your notes across devices.md
  answer:
  - iCloud Drive
  - Store in iCloud
- query: Resolve a warning that the installer is out of date even though the app updates itself.
  expected:
  - Getting started/Update Obsidian.md
  answer:
  - obsidian\.md/download
  - installer version
- query: Change what happens when the user pulls down on the screen on their phone.
  expected:
  - Getting started/Mobile app.md
  answer:
  - Configure mobile Quick Action
- query: Move a Notion workspace into Obsidian with its databases intact.
  expected:
  - Import notes/Import from Notion.md
  answer:
  - (integration|access) token
  - preserve Databases
- query: Migrate the user's Evernote notebooks into a vault.
  expected:
  - Import notes/Import from Evernote.md
  answer:
  - \.enex
- query: Turn each row of a spreadsheet into its own note.
  expected:
  - Import notes/Import CSV files.md
  answer:
  - CSV
  - each row
- query: Find out what happens to locked notes when importing from Apple Notes.
  expected:
  - Import notes/Import from Apple Notes.md
  answer:
  - must be unlocked|locked notes will
- query: Check whether the user can get their money back for a Sync subscription.
  expected:
  - Licenses and payment/Refund policy.md
  answer:
  - within 7 days
- query: Find out how much a student saves on Sync and Publish.
  expected:
  - Licenses and payment/Education and non-profit discount.md
  answer:
  - 40%
- query: Give a friend Obsidian Sync as a present.
  expected:
  - Licenses and payment/Obsidian Credit.md
  answer:
  - Send credit|gift of Obsidian Credit
- query: Let a note be found and linked by its acronym as well as its full name.
  expected:
  - Linking notes and files/Aliases.md
  answer:
  - aliases:|`aliases` property
  - acronym|alternative name|add an alias
- query: Show a specific page of a PDF inside a note.
  expected:
  - Linking notes and files/Embed files.md
  answer:
  - '#page='
- query: Make an embedded image smaller.
  expected:
  - Linking notes and files/Embed files.md
  - Editing and formatting/Basic formatting syntax.md
  answer:
  - \|100(x145)?\]
- query: Link to one specific paragraph in another note.
  expected:
  - Linking notes and files/Internal links.md
  answer:
  - '#\^'
  - block identifier
- query: Have Obsidian write standard Markdown links instead of double brackets.
  expected:
  - Linking notes and files/Internal links.md
  - User interface/Settings.md
  answer:
  - Use \W*Wikilinks
- query: Serve a Publish site from the user's own domain through Cloudflare.
  expected:
  - Obsidian Publish/Custom domains.md
  answer:
  - CNAME
  - publish-main\.obsidian\.md
- query: Apply a custom stylesheet to a published site.
  expected:
  - Obsidian Publish/Customize your site.md
  answer:
  - publish\.css
  - root (directory|folder)
- query: Give a published page a short, stable URL.
  expected:
  - Obsidian Publish/Permalinks.md
  answer:
  - 'permalink: about|`permalink` property'
- query: Keep a particular note from ever being selected for publishing.
  expected:
  - Obsidian Publish/Publish your content.md
  answer:
  - 'publish: false'
- query: Restrict a published site to readers who know a password.
  expected:
  - Obsidian Publish/Security and privacy.md
  - Obsidian Publish/Manage sites.md
  answer:
  - New password|Set a password
- query: Set the picture and blurb shown when a published page is shared on social media.
  expected:
  - Obsidian Publish/Social media link previews.md
  answer:
  - 'description:'
  - '(image|cover): "'
- query: Track visitors to a Publish site with Google Analytics.
  expected:
  - Obsidian Publish/Analytics.md
  - Obsidian Publish/Manage sites.md
  answer:
  - Google Analytics tracking code
- query: Find the largest file that can be uploaded to a Publish site.
  expected:
  - Obsidian Publish/Publish limitations.md
  answer:
  - \b50 ?mb
- query: Invite a colleague to work in the same synced vault.
  expected:
  - Obsidian Sync/Collaborate on a shared vault.md
  answer:
  - Invite user
  - remote vault
- query: Keep a vault continuously synced on a server that has no display.
  expected:
  - Obsidian Sync/Headless Sync.md
  answer:
  - --continuous
- query: Compare the storage and file size limits of the Sync plans.
  expected:
  - Obsidian Sync/Plans and storage limits.md
  answer:
  - \b5 MB
  - 200 MB
  - \b10 GB
- query: Find out what can be done after forgetting the Sync encryption password.
  expected:
  - Obsidian Sync/Security and privacy.md
  answer:
  - forget (or lose )?(the|your) encryption password
  - forever
- query: Stop one large folder from syncing to a device.
  expected:
  - Obsidian Sync/Sync settings and selective syncing.md
  answer:
  - Excluded folders
  - sync
- query: Explain what Sync does when the same note is edited on two devices.
  expected:
  - Obsidian Sync/Troubleshoot Obsidian Sync.md
  answer:
  - diff-match-patch
- query: Bring back a note that was deleted from a synced vault.
  expected:
  - Obsidian Sync/Version history.md
  answer:
  - Deleted files\W+select\W+View
  - restore
- query: Move a remote vault to a server in another part of the world.
  expected:
  - Obsidian Sync/Sync regions.md
  answer:
  - recreate your vault
- query: Have Web Clipper pick a template automatically for a certain website.
  expected:
  - Obsidian Web Clipper/Templates.md
  answer:
  - template triggers
  - URL
- query: Pull a specific element of a web page into a clipping template.
  expected:
  - Obsidian Web Clipper/Variables.md
  answer:
  - '\{\{selector(Html)?:'
- query: Reformat the publication date in a Web Clipper template.
  expected:
  - Obsidian Web Clipper/Filters.md
  answer:
  - \|date:"
- query: Summarise clipped pages with a model running on the user's own machine.
  expected:
  - Obsidian Web Clipper/Interpreter.md
  answer:
  - Ollama
- query: Include a section in a clipper template only when the page has an author.
  expected:
  - Obsidian Web Clipper/Logic.md
  answer:
  - \{% if
  - endif
- query: Protect the user's Obsidian account with an authenticator app.
  expected:
  - Obsidian/2-factor authentication.md
  answer:
  - authenticator app
  - QR code
- query: Get beta builds of Obsidian on desktop.
  expected:
  - Obsidian/Early access versions.md
  answer:
  - Receive early access
  - Catalyst
- query: Find places where a note's name appears without being linked.
  expected:
  - Plugins/Backlinks.md
  answer:
  - Unlinked mentions
  - unlinked occurrence
- query: Draw a labelled arrow between two cards on a canvas.
  expected:
  - Plugins/Canvas.md
  answer:
  - Double-click the line|Edit label
- query: Keep frequently used commands at the top of the command palette.
  expected:
  - Plugins/Command palette.md
  answer:
  - New pinned command
- query: File daily notes into year and month subfolders automatically.
  expected:
  - Plugins/Daily notes.md
  answer:
  - YYYY/MM
- query: Recover text that was overwritten an hour ago without Sync or a backup.
  expected:
  - Plugins/File recovery.md
  answer:
  - Under \W*Snapshots
  - File recovery
- query: Colour the nodes of the graph by folder or tag.
  expected:
  - Plugins/Graph view.md
  answer:
  - New group
  - colou?r
- query: Split a selected passage off into its own note and leave a link behind.
  expected:
  - Plugins/Note composer.md
  answer:
  - Extract current selection
- query: Search the vault for unfinished tasks that mention a word.
  expected:
  - Plugins/Search.md
  answer:
  - 'task-todo:'
- query: Show a live list of search results inside a note.
  expected:
  - Plugins/Search.md
  answer:
  - '```query'
- query: Present a note as a slide deck.
  expected:
  - Plugins/Slides.md
  answer:
  - Start presentation
- query: Insert today's date in a custom format from a note template.
  expected:
  - Plugins/Templates.md
  answer:
  - '\{\{date:'
  - format string
- query: Save the current arrangement of panes and come back to it later.
  expected:
  - Plugins/Workspaces.md
  answer:
  - Manage workspace layouts
- query: Rename a property in every note at once.
  expected:
  - Plugins/Properties view.md
  - Editing and formatting/Properties.md
  answer:
  - rename it globally|rename a property by
- query: Find out whether a company has to pay to use Obsidian at work.
  expected:
  - Teams/Commercial license.md
  answer:
  - Obsidian is (100% )?free to use
  - commercial license
- query: Assign a keyboard shortcut to a command.
  expected:
  - User interface/Hotkeys.md
  answer:
  - plus \(\+\) icon
- query: Move a note into a separate window for a second monitor.
  expected:
  - User interface/Pop-out windows.md
  - User interface/Tabs.md
  answer:
  - (in|to) (a )?new window
