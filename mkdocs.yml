site_name: Earmark
strict: true
use_directory_urls: false # The site then also works when it is opened from disk.
exclude_docs: /tools/
hooks: [docs/tools/hooks.py]

theme:
  name: readthedocs
  highlightjs: false # It would be fetched from another site.

validation:
  omitted_files: warn
  absolute_links: warn
  unrecognized_links: warn
  anchors: warn

nav:
  - Getting started: index.md
  - Guides:
      - guides/transcribing.md
      - guides/lists.md
      - guides/publishing.md
      - guides/styles.md
      - guides/editor.md
      - guides/live.md
      - guides/serving.md
      - guides/deploying.md
      - guides/hardware.md
      - guides/benchmarking.md
      - guides/methods.md
      - guides/building.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/http.md
      - reference/systems.md
      - reference/list-files.md
      - reference/transcript-files.md
      - reference/benchmark-files.md
      - reference/scoring.md
      - reference/privacy.md
  - How it works:
      - how-it-works/pipeline.md
      - how-it-works/search.md
      - how-it-works/paper.md
  - Measurements:
      - figures.md
      - other-figures.md
  - developing.md
