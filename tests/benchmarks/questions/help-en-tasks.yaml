# Task questions, for tuning.
# Model-written and model-labelled, before any tuning. Do not change them to suit a result.
# expected: notes of Obsidian's English help, any of which answers the question.
# answer: regular expressions, matched without case; passages that hold the answer match them all.

- query: "I overwrote half of a note yesterday and I don't pay for any service. Can I get the old text back?"
  expected:
    - Plugins/File recovery.md
  answer: ['snapshot', 'restore|recover']

- query: "Make my journal entries land in year and month folders by themselves"
  expected:
    - Plugins/Daily notes.md
  answer: ['YYYY/MMMM']

- query: "I have two notes about the same thing. How do I combine them without breaking links?"
  expected:
    - Plugins/Note composer.md
  answer: ['merge (entire|current) file|updates all links']

- query: "hide the dots that aren't connected to anything in the graph"
  expected:
    - Plugins/Graph view.md
  answer: ['orphans']

- query: "My wikilink with display text splits the table cell in two. What's the fix?"
  expected:
    - Editing and formatting/Advanced formatting syntax.md
  answer: ['syntax\\\||before the vertical bar']

- query: "Pasted screenshots are cluttering the top level of my vault, send them somewhere else"
  expected:
    - Editing and formatting/Attachments.md
    - User interface/Settings.md
  answer: ['location for new attachments']

- query: "Why doesn't #2024 work as a tag?"
  expected:
    - Editing and formatting/Tags.md
  answer: ['non-numerical']

- query: "I want a warning box that starts closed and opens when clicked"
  expected:
    - Editing and formatting/Callouts.md
  answer: ['minus|\]- ', 'foldable']

- query: "Show page 12 of a PDF inside my note"
  expected:
    - Linking notes and files/Embed files.md
  answer: ['#page=']

- query: "Can a third-party add-on read other things on my laptop or phone home?"
  expected:
    - Extending Obsidian/Plugin security.md
  answer: ['access files', 'connect to internet']

- query: "What's the biggest attachment I can sync on the cheaper plan?"
  expected:
    - Obsidian Sync/Plans and storage limits.md
    - Obsidian Sync/Collaborate on a shared vault.md
    - Obsidian Sync/Frequently asked questions.md
  answer: ['\b5 ?MB']

- query: "When my phone and laptop both change a note I'd rather get two copies than a garbled mix"
  expected:
    - Obsidian Sync/Troubleshoot Obsidian Sync.md
    - Obsidian Sync/Sync settings and selective syncing.md
  answer: ['conflict file']

- query: "I moved a page on my public site and the old URL now gives a 404"
  expected:
    - Obsidian Publish/Permalinks.md
  answer: ['redirect', 'alias']

- query: "Make sure this one note never ends up on my website"
  expected:
    - Obsidian Publish/Publish your content.md
  answer: ['publish: false']

- query: "I bought Sync three days ago and regret it. Can I get my money back?"
  expected:
    - Licenses and payment/Refund policy.md
  answer: ['7 days|request refund']

- query: "Leave a remark to myself in a note that doesn't show when reading"
  expected:
    - Editing and formatting/Basic formatting syntax.md
    - Editing and formatting/Obsidian Flavored Markdown.md
  answer: ['%%', 'comment']

- query: "find all unchecked checkboxes that mention the dentist"
  expected:
    - Plugins/Search.md
  answer: ['task-todo:']

- query: "Can another app create a note by opening a URL?"
  expected:
    - Extending Obsidian/Obsidian URI.md
  answer: ['obsidian://new']

- query: "Have the browser extension summarise articles with an LLM that runs on my own machine"
  expected:
    - Obsidian Web Clipper/Interpreter.md
  answer: ['ollama']

- query: "bring my Evernote notebooks over"
  expected:
    - Import notes/Import from Evernote.md
  answer: ['\.enex']

- query: "Which DNS record do I need so that my notes are served from my own address?"
  expected:
    - Obsidian Publish/Custom domains.md
  answer: ['CNAME']

- query: "Plot my restaurant notes as pins by where they are"
  expected:
    - Bases/Layouts/Map view.md
  answer: ['coordinates']

- query: "Is it cheaper for students, and by how much?"
  expected:
    - Licenses and payment/Education and non-profit discount.md
  answer: ['40%']

- query: "Point at one particular paragraph of another note rather than the whole thing"
  expected:
    - Linking notes and files/Internal links.md
  answer: ['#\^', 'block']

- query: "Keep a vault up to date on a Linux server that has no display"
  expected:
    - Obsidian Sync/Headless Sync.md
  answer: ['ob sync']

- query: "iCloud keeps removing the local copies of my notes on my Mac"
  expected:
    - Getting started/Sync your notes across devices.md
  answer: ['keep downloaded']

- query: "Type on several lines at once"
  expected:
    - Editing and formatting/Multiple cursors.md
  answer: ['\bAlt\b', 'cursors|dragging']

- query: "Use different settings and plugins on my tablet than on my desktop, with the same notes"
  expected:
    - Files and folders/Configuration folder.md
    - Obsidian Sync/Sync settings and selective syncing.md
    - User interface/Settings.md
  answer: ['override config folder']

- query: "Text only fills a narrow column in the middle of my wide monitor"
  expected:
    - User interface/Settings.md
  answer: ['readable line length']

- query: "Where do I put a bit of my own CSS so that the app loads it?"
  expected:
    - Extending Obsidian/CSS snippets.md
    - Teams/Deploy Obsidian across your team.md
  answer: ['`snippets`|/snippets|snippets folder']
