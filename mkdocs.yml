site_name: tureen
site_description: Parse, search and edit HTML and XML with Beautiful Soup's API
use_directory_urls: false

theme:
  name: material
  font: false
  palette: {primary: brown, accent: deep orange}
  features: [navigation.sections, navigation.footer]

extra_css: [tables.css]

markdown_extensions:
  - admonition
  - pymdownx.highlight
  - pymdownx.superfences
  - toc: {permalink: true, toc_depth: 3}

plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          paths: [src]
          options:
            heading_level: 3
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            show_bases: false
            members_order: source
            merge_init_into_class: true
            filters: ["!^_"]
            docstring_section_style: list
            docstring_options: {warn_missing_types: false}

validation:
  anchors: warn
  omitted_files: warn

nav:
  - Home: index.md
  - Tutorial: tutorial.md
  - How to:
      - how-to/responses.md
      - how-to/search.md
      - how-to/selecting.md
      - how-to/xpath.md
      - how-to/text-and-markdown.md
      - how-to/tables.md
      - how-to/links.md
      - how-to/metadata-and-forms.md
      - how-to/embedded-data.md
      - how-to/dicts.md
      - how-to/chunks.md
      - how-to/edit.md
      - how-to/keep-source.md
      - how-to/output.md
      - how-to/build-xml.md
      - how-to/broken-xml.md
      - how-to/streaming.md
      - how-to/many-pages.md
      - how-to/command-line.md
      - how-to/write-a-builder.md
  - Coming from:
      - Beautiful Soup: switching.md
      - lxml, parsel and others: idioms.md
  - Reference:
      - parsers.md
      - encodings.md
      - limits.md
      - troubleshooting.md
      - api.md
  - Background:
      - performance.md
      - architecture.md
