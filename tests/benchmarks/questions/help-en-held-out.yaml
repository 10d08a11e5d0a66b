# Task questions, held out: for measuring only.
# Model-written and model-labelled, before any tuning. Do not change them to suit a result.
# expected: notes of Obsidian's English help, any of which answers the question.
# answer: regular expressions, matched without case; passages that hold the answer match them all.

- query: "What do I write in a template so that the note's name is filled in?"
  expected:
    - Plugins/Templates.md
  answer: ['\{\{title\}\}']

- query: "I'm giving a talk from a note. How do I mark where one screen ends and the next begins?"
  expected:
    - Plugins/Slides.md
  answer: ['separate slides']

- query: "Find places where I wrote this note's name but forgot to link it"
  expected:
    - Plugins/Backlinks.md
    - Linking notes and files/Aliases.md
  answer: ['unlinked mention']

- query: "Save my arrangement of panes for writing and switch back to it later"
  expected:
    - Plugins/Workspaces.md
  answer: ['manage workspace layouts']

- query: "I want new notes named with a timestamp, slip-box style"
  expected:
    - Plugins/Unique note creator.md
  answer: ['unique note']

- query: "keyboard shortcut to jump to a note by typing its name"
  expected:
    - Plugins/Quick switcher.md
  answer: ['(Ctrl|Cmd)\+O\b']

- query: "Is it safe to ln -s a folder from another drive into my vault?"
  expected:
    - Files and folders/Symbolic links and junctions.md
  answer: ['symlink|symbolic link', 'risk|different drive']

- query: "Make the boxes of a flowchart clickable so that they open notes"
  expected:
    - Editing and formatting/Advanced formatting syntax.md
  answer: ['internal-link']

- query: "How do I write an equation in the middle of a sentence?"
  expected:
    - Editing and formatting/Advanced formatting syntax.md
  answer: ['inline math']

- query: "Collapse every section of a long document in one go"
  expected:
    - Editing and formatting/Folding.md
  answer: ['fold all headings']

- query: "Play a YouTube clip right in my note"
  expected:
    - Editing and formatting/Embed web pages.md
  answer: ['!\[\]\(https://www\.youtube']

- query: "Define my own admonition type with its own colour and icon"
  expected:
    - Editing and formatting/Callouts.md
  answer: ['--callout-color', '--callout-icon']

- query: "I'd like typing NYC to suggest my New York City note"
  expected:
    - Linking notes and files/Aliases.md
  answer: ['`aliases`|alternative name|typing the alias']

- query: "This picture is huge, make it show at 300 pixels wide"
  expected:
    - Linking notes and files/Embed files.md
    - Editing and formatting/Basic formatting syntax.md
  answer: ['\|\d+', 'width']

- query: "How many colleagues can work in one synced vault?"
  expected:
    - Obsidian Sync/Collaborate on a shared vault.md
    - Obsidian Sync/Frequently asked questions.md
    - Teams/Syncing for teams.md
  answer: ['\b20 (users|collaborators|people)']

- query: "Images vanish from my vault on my Android phone after they arrive"
  expected:
    - Obsidian Sync/Troubleshoot Obsidian Sync.md
  answer: ['\.nomedia']

- query: "Choose the thumbnail that appears when someone posts my page on Twitter"
  expected:
    - Obsidian Publish/Social media link previews.md
    - Obsidian Publish/SEO.md
  answer: ['`cover`|cover:|og:image']

- query: "Only my clients should be able to read my published site"
  expected:
    - Obsidian Publish/Security and privacy.md
    - Obsidian Publish/Manage sites.md
  answer: ['site password|passwords']

- query: "Can I count the visitors to my site without using Google?"
  expected:
    - Obsidian Publish/Analytics.md
  answer: ['plausible|fathom']

- query: "I can't remember the passphrase for my remote vault. Can support reset it?"
  expected:
    - Obsidian Sync/Security and privacy.md
  answer: ['encryption password', 'forever|not able to recover']

- query: "Look for 'US' in capitals only, not 'us'"
  expected:
    - Plugins/Search.md
  answer: ['match-case|match case']

- query: "When saving a web page, pull the text of one particular HTML element into a property"
  expected:
    - Obsidian Web Clipper/Variables.md
  answer: ['\{\{selector']

- query: "Move everything out of Google Keep"
  expected:
    - Import notes/Import from Google Keep.md
  answer: ['takeout']

- query: "Show the total of a price column at the bottom of my database table"
  expected:
    - Bases/Layouts/Table view.md
    - Bases/Bases syntax.md
  answer: ['summar(y|ies|ize)', '\bsum\b|totals']

- query: "Lost the phone with my authenticator app, how do I sign in?"
  expected:
    - Obsidian/2-factor authentication.md
  answer: ['recovery code']

- query: "Add a line to today's journal from a shell script"
  expected:
    - Extending Obsidian/Obsidian CLI.md
  answer: ['daily:append']

- query: "Where does a note go after I delete it?"
  expected:
    - Files and folders/Manage notes.md
    - User interface/Settings.md
  answer: ['system trash']

- query: "Put a labelled frame around several cards on my whiteboard"
  expected:
    - Plugins/Canvas.md
  answer: ['create group']

- query: "How far back do the old revisions of a synced note go?"
  expected:
    - Obsidian Sync/Version history.md
    - Obsidian Sync/Frequently asked questions.md
    - Obsidian Sync/Plans and storage limits.md
  answer: ['12 months']

- query: "Where on a Mac does the app keep the settings that aren't part of any vault?"
  expected:
    - Files and folders/How Obsidian stores data.md
  answer: ['Application Support']
